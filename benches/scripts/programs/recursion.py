"""Recursion: Fibonacci numbers with no memory, and queens by backtracking."""


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def queens(size: int, placed: list[int]) -> int:
    row = len(placed)
    if row == size:
        return 1
    total = 0
    for column in range(size):
        for r, c in enumerate(placed):
            if c == column or abs(c - column) == row - r:
                break
        else:
            total += queens(size, placed + [column])
    return total


print(fibonacci(30), queens(9, []))
