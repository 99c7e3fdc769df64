"""An integer search: triangles with whole sides and an angle of 120 degrees."""

count = 0
for a in range(1, 260):
    for b in range(a, 260):
        for c in range(b, 260):
            if a * a + a * b + b * b == c * c:
                count += 1
print(count)
