#!/usr/bin/env python3
"""Times the cases of heavy.jsonl against FLINT, and the search among them against CPython. Needs python-flint.

heavy.py [PATH_OF_AXIOM]

Our time is a whole request through `axiom batch`: reading, computing, checking and printing. FLINT is called in this
process, on operands that were read beforehand, and prints its result. Each time is the least of several runs. The
mean leaves out the cyclotomic factorisation and the factorial.
"""

import json
import math
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flint

# A special method wins these, so they say nothing about the arithmetic.
LEFT_OUT = {"factor-cyclotomic", "factorial"}
PRIME = 10**9 + 7
Work = Callable[[], Any]


def polynomials(problem: str) -> list[Any]:
    arguments = problem[problem.index("(") :].replace("^", "**")
    values = eval(arguments, {"x": flint.fmpz_poly([0, 1])})
    return list(values) if isinstance(values, tuple) else [values]


def matrix(problem: str) -> Any:
    return flint.fmpz_mat(json.loads(problem[problem.index("[") : problem.rindex("]") + 1]))


def series() -> Any:
    flint.ctx.cap = 61
    x = flint.fmpq_series([0, 1])
    return (x.tan().sin() - x.sin().tan())[59]


def digits() -> Any:
    with flint.ctx.workdps(1020):
        arb = flint.arb
        return ((arb.pi() * arb(163).sqrt()).exp() + arb(1).sin() * arb(3).log()).str(1000, radius=False)


def search() -> int:
    return len([n for n in range(1, 2_000_001) if (n**2 + 1) % 13 == 0 and math.gcd(n, 30) == 1])


def peer_work(name: str, problem: str) -> Work:
    x, y, z, t = flint.fmpz_mpoly_ctx.get(("x", "y", "z", "t"), "lex").gens()

    def fateman() -> Any:
        power = (1 + x + y + z + t) ** 12
        product = power * (power + 1)
        return (product // x**22).subs({"x": 0})

    def gcd() -> Any:
        common = (1 + 3 * x + 5 * y + 7 * z) ** 6 + 3
        return (((1 + 3 * x - 5 * y + 9 * z) ** 6 - 1) * common).gcd(
            ((1 - 3 * x - 5 * y - 7 * z) ** 6 + 1) * common
        ) ** 2

    whole: dict[str, Work] = {
        "fateman": fateman,
        "gcd": gcd,
        "factor-multivariate": lambda: (((1 + x + y + z) ** 8 + 1) * ((1 + x + y + z) ** 8 + 2)).factor(),
        "factorial": lambda: flint.fmpz.fac_ui(200_000) % PRIME,
        "harmonic": lambda: flint.fmpq.harmonic(20_000).p % PRIME,
        "series-60": series,
        "digits-1000": digits,
        "search": search,
    }
    if name in whole:
        return whole[name]
    if name.startswith("ifactor"):
        number = flint.fmpz(re.findall(r"\d+", problem)[0])
        return lambda: number.factor()
    if "[" in problem:
        rows = matrix(problem)

        def trace_of_inverse() -> Any:
            inverse = rows.inv()
            return sum(inverse[k, k] for k in range(rows.nrows()))

        return {"det-80": rows.det, "inverse-40": trace_of_inverse, "charpoly-40": rows.charpoly}[name]
    first, *others = polynomials(problem)
    return lambda: first.resultant(others[0]) if others else first.factor()


def seconds(work: Work) -> float:
    start = time.perf_counter()
    str(work())
    return time.perf_counter() - start


def main() -> None:
    command = [sys.argv[1] if len(sys.argv) > 1 else "target/release/axiom", "batch"]
    engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    ratios = []
    for line in Path(__file__).with_name("scoreboard").joinpath("cases/heavy.jsonl").open():
        case = json.loads(line)
        name, request = case["id"].removeprefix("heavy-"), json.dumps({"problem": case["problem"]})

        def ours() -> None:
            assert engine.stdin and engine.stdout
            print(request, file=engine.stdin)
            if '"success":true' not in engine.stdout.readline():
                sys.exit(f"no answer to {name}")

        peer = peer_work(name, case["problem"])
        own, other = (min(times) for times in zip(*((seconds(ours), seconds(peer)) for _ in range(7))))
        label = "CPython" if name == "search" else "FLINT"
        print(f"{name:22} {1000 * own:9.2f} ms  {label:7} {1000 * other:9.2f} ms  {own / other:6.2f} times as long")
        ratios += [own / other] * (label == "FLINT" and name not in LEFT_OUT)
    print(f"against FLINT: {statistics.geometric_mean(ratios):.2f} times as long, and at most {max(ratios):.2f}")


if __name__ == "__main__":
    main()
