"""Strings: the look-and-say sequence, palindromes and digits."""


def say(text: str) -> str:
    pieces, i = [], 0
    while i < len(text):
        j = i
        while j < len(text) and text[j] == text[i]:
            j += 1
        pieces.append(f"{j - i}{text[i]}")
        i = j
    return "".join(pieces)


term = "1"
for _ in range(42):
    term = say(term)
print(len(term), term.count("13"))
print(sum(n for n in range(300000) if str(n) == str(n)[::-1] and bin(n)[2:] == bin(n)[:1:-1]))
print(sum("7" in str(n).replace("77", "") for n in range(300000)))
