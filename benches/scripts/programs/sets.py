"""Sets: Recamán's sequence, sums of two squares, and a flood fill."""

seen, a = {0}, 0
for n in range(1, 300000):
    a = a - n if a > n and a - n not in seen else a + n
    seen.add(a)
print(a, len(seen))

sums = {i * i + j * j for i in range(700) for j in range(i + 1)}
print(len(sums), len(sums & seen))

reached, frontier = {(0, 0)}, {(0, 0)}
for _ in range(200):
    frontier = {(x + dx, y + dy) for x, y in frontier for dx, dy in ((1, 2), (2, -1), (-1, -2), (-2, 1))} - reached
    reached |= frontier
print(len(reached))
