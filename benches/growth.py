#!/usr/bin/env python3
"""Shows how the time and the peak memory of one command grow when its input is ten times as large. Needs GNU time.

growth.py [PATH_OF_AXIOM]
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable

draw = random.Random(1)


def numbers(count: int, largest: int = 999) -> str:
    return "[" + ",".join(str(draw.randint(0, largest)) for _ in range(count)) + "]"


def polynomial(degree: int) -> str:
    return "(" + "+".join(f"{draw.randint(1, 99)}*x^{power}" for power in range(degree + 1)) + ")"


def determinant(entries: int) -> str:
    side = round(entries**0.5)
    return "det([" + ",".join(numbers(side, 99) for _ in range(side)) + "]) mod 1009"


WORK: list[tuple[str, int, Callable[[int], str]]] = [
    ("a typed sum, terms", 10_000, lambda size: "+".join(f"{k % 97}*x^{k % 50}" for k in range(size))),
    ("a product of polynomials, degree", 100, lambda size: f"expand({polynomial(size)}*{polynomial(size)})"),
    ("a determinant, entries", 2_500, determinant),
    ("describe, values", 10_000, lambda size: f"describe({numbers(size)})"),
    ("a regression, pairs", 10_000, lambda size: f"linear_regression({numbers(size)},{numbers(size)})"),
]


def measure(axiom: str, problem: str) -> tuple[float, float]:
    """Milliseconds and megabytes."""
    command = ["time", "-f", "%M", axiom, "compute", "-q"]
    start = time.perf_counter()
    done = subprocess.run(command, input=problem, text=True, capture_output=True)
    elapsed = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    return 1000 * elapsed, int(done.stderr.split()[-1]) / 1024


def main() -> None:
    axiom = sys.argv[1] if len(sys.argv) > 1 else "target/release/axiom"
    for name, size, write in WORK:
        small, large = (min(measure(axiom, problem) for _ in range(5)) for problem in (write(size), write(10 * size)))
        print(
            f"{name:33} {size:6}: {small[0]:6.1f} ms {small[1]:5.1f} MB   {10 * size:7}: {large[0]:6.1f} ms "
            f"{large[1]:5.1f} MB   {large[0] / small[0]:4.1f} times as long"
        )


if __name__ == "__main__":
    main()
