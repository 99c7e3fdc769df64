"""Counting with itertools."""

from itertools import combinations, permutations, product

print(sum(1 for p in permutations(range(8)) if all(p[i] != i for i in range(8))))
print(sum(1 for c in combinations(range(1, 33), 5) if sum(c) % 7 == 0))
print(sum(1 for roll in product(range(1, 7), repeat=7) if max(roll) - min(roll) == 4))
