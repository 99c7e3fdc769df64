#!/usr/bin/env python3
"""Times `svd`, `expm` and `eigenvects` of a 30 by 30 matrix against mpmath, and compares the values.

matrices.py [PATH_OF_AXIOM]

Our time is a whole request through `axiom batch`, to 10 certified digits, and is the least of three runs. mpmath is
timed once at its default 15 digits, of which it certifies none.
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import mpmath

SIDE = 30
TOLERANCE = 2e-9
Pairs = Iterator[tuple[Any, Any]]


def read(display: str) -> Any:
    """A list of decimals, which may be complex."""
    return eval(display.replace("^", "**"), {"__builtins__": {}, "i": 1j})


def exponential_pairs(ours: Any, theirs: Any) -> Pairs:
    for row in range(SIDE):
        for column in range(SIDE):
            yield ours[row][column], theirs[row, column]


def singular_pairs(ours: Any, theirs: Any) -> Pairs:
    (u, values, v), (peer_u, peer_values, peer_rows) = ours, theirs
    for column in range(SIDE):
        yield values[column], peer_values[column]
        # A pair of singular vectors is fixed only up to one sign.
        sign = mpmath.sign(v[-1][column] * peer_rows[column, SIDE - 1])
        for row in range(SIDE):
            yield u[row][column], sign * peer_u[row, column]
            yield v[row][column], sign * peer_rows[column, row]


def eigen_pairs(ours: Any, theirs: Any) -> Pairs:
    # Our vectors are in columns, and each ends in 1.
    _, vectors = theirs
    unmatched = [vectors[:, k] / vectors[SIDE - 1, k] for k in range(SIDE)]
    for column in range(SIDE):
        nearest = min(range(len(unmatched)), key=lambda k: abs(unmatched[k][0] - ours[0][column]))
        yield from zip((row[column] for row in ours), unmatched.pop(nearest))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def main() -> None:
    command = [sys.argv[1] if len(sys.argv) > 1 else "target/release/axiom", "batch"]
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    source = random.Random(1)
    rows = [[source.randint(-9, 9) for _ in range(SIDE)] for _ in range(SIDE)]

    for verb, peer, pairs in [
        ("svd", mpmath.svd_r, singular_pairs),
        ("expm", mpmath.expm, exponential_pairs),
        ("eigenvects", mpmath.eig, eigen_pairs),
    ]:

        def ask() -> str:
            assert engine.stdin and engine.stdout
            print(json.dumps({"problem": f"{verb}({rows})"}), file=engine.stdin)
            return engine.stdout.readline()

        own, line = min(timed(ask) for _ in range(3))
        reply = json.loads(line)
        if not reply["success"]:
            sys.exit(f"no answer to {verb}: {reply['display']}")
        other, expected = timed(lambda: peer(mpmath.matrix(rows)))
        error = max(float(abs(a - b) / abs(b)) for a, b in pairs(read(reply["display"]), expected))
        print(
            f"{verb:11} {1000 * own:8.1f} ms  mpmath {1000 * other:8.1f} ms  {other / own:6.1f} times as fast"
            f"  values within {error:.1e}"
        )
        if error > TOLERANCE:
            sys.exit(f"the values of {verb} differ")


if __name__ == "__main__":
    main()
