"""Floats: an orbit by the semi-implicit Euler method, and a midpoint sum."""

import math

x, y, vx, vy, dt = 1.0, 0.0, 0.0, 1.1, 0.0001
for _ in range(400000):
    r = math.sqrt(x * x + y * y)
    vx -= dt * x / r**3
    vy -= dt * y / r**3
    x += dt * vx
    y += dt * vy
print(f"{x:.5f} {y:.5f}")

n, total = 300000, 0.0
for k in range(n):
    t = (k + 0.5) / n
    total += math.exp(-t * t) * math.cos(t)
print(f"{total / n:.8f}")
