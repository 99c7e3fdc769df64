"""Dicts: Collatz lengths, and a walk counted by its end point."""

from collections import defaultdict

lengths = {1: 1}
for start in range(2, 100000):
    n, path = start, []
    while n not in lengths:
        path.append(n)
        n = 3 * n + 1 if n % 2 else n // 2
    for steps, m in enumerate(reversed(path), lengths[n] + 1):
        lengths[m] = steps
print(max(lengths, key=lambda k: lengths[k]), len(lengths))

walks = {(0, 0): 1}
for _ in range(60):
    following: dict[tuple[int, int], int] = defaultdict(int)
    for (x, y), count in walks.items():
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            following[x + dx, y + dy] += count
    walks = following
print(walks[0, 0])
