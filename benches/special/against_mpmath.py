#!/usr/bin/env python3
"""Compares the elliptic and hypergeometric functions with mpmath, at seeded points.

A variable is drawn from the whole plane, from the real line (so from the cuts), from just beside the real line, or
from near 1 and `exp(i*pi/3)`, where series are slowest. Parameters are often whole or half numbers, where formulas
degenerate. Each value is asked for at two precisions. A refusal is counted, and a wrong digit fails the run.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath as mp

PRECISIONS = (12, 30)


class Point(NamedTuple):
    re: Fraction
    im: Fraction = Fraction(0)

    def text(self) -> str:
        return f"({self.re}) + ({self.im})*i" if self.im else f"({self.re})"

    def value(self) -> Any:
        re, im = (mp.mpf(part.numerator) / part.denominator for part in self)
        return mp.mpc(re, im) if im else re


Draw = Callable[[random.Random], Point]


def real(draw: random.Random) -> Point:
    return Point(Fraction(draw.randint(-999, 999) * draw.choice([1, 1, 3, 30]), 997))


def variable(draw: random.Random) -> Point:
    tiny = Fraction(draw.choice([-1, 1]), 10**9)
    return draw.choice(
        [
            real(draw),
            real(draw),
            Point(real(draw).re, real(draw).re),
            Point(real(draw).re, tiny),
            Point(1 + Fraction(draw.choice([-3, 2]), 1000)),
            Point(Fraction(1, 2), Fraction(draw.choice([-13, 13]), 15)),
        ]
    )


def small(draw: random.Random) -> Point:
    return Point(Fraction(draw.randint(-50, 50), 101), Fraction(draw.choice([0, 0, 10]), 101))


def parameter(draw: random.Random) -> Point:
    im = Fraction(draw.randint(1, 5), 3) if draw.random() < 0.1 else Fraction(0)
    return Point(Fraction(draw.randint(-8, 12), draw.choice([1, 2, 2, 3, 4, 7])), im)


def lower(draw: random.Random) -> Point:
    """A parameter that is no pole of the gamma function."""
    point = parameter(draw)
    return Point(1 - point.re) if point.re.denominator == 1 and point.re <= 0 else point


def amplitude(draw: random.Random) -> Point:
    return Point(Fraction(draw.randint(-700, 700), 101), Fraction(draw.choice([0, 0, 0, -30, 70]), 101))


def order(draw: random.Random) -> Point:
    return Point(Fraction(draw.randint(0, 20), draw.choice([1, 2, 3])))


def count(draw: random.Random) -> Point:
    return Point(Fraction(draw.randint(1, 12)))


# Our call, mpmath's function, and how each argument is drawn.
FUNCTIONS: list[tuple[str, Callable[..., Any], list[Draw]]] = [
    ("elliptic_k({})", mp.ellipk, [variable]),
    ("elliptic_e({})", mp.ellipe, [variable]),
    ("elliptic_pi({}, {})", mp.ellippi, [variable, variable]),
    ("elliptic_f({}, {})", mp.ellipf, [amplitude, variable]),
    ("elliptic_e({}, {})", mp.ellipe, [amplitude, variable]),
    ("elliptic_pi({}, {}, {})", mp.ellippi, [real, amplitude, real]),
    ("hypergeom([], [{}], {})", mp.hyp0f1, [lower, variable]),
    ("hypergeom([{}], [{}], {})", mp.hyp1f1, [parameter, lower, variable]),
    ("hypergeom([{}, {}], [{}], {})", mp.hyp2f1, [parameter, parameter, lower, variable]),
    ("hypergeom([{}], [{}, {}], {})", mp.hyp1f2, [parameter, lower, lower, variable]),
    ("hypergeom([{}, {}, {}], [{}, {}], {})", mp.hyp3f2, [parameter, parameter, parameter, lower, lower, real]),
    ("hyperu({}, {}, {})", mp.hyperu, [parameter, parameter, variable]),
    ("whittakerm({}, {}, {})", mp.whitm, [parameter, order, variable]),
    ("whittakerw({}, {}, {})", mp.whitw, [parameter, parameter, variable]),
    ("appellf1({}, {}, {}, {}, {}, {})", mp.appellf1, [parameter, parameter, parameter, lower, small, variable]),
    ("expint({}, {})", mp.expint, [parameter, variable]),
    ("assoc_legendre({}, {}, {})", mp.legenp, [parameter, parameter, variable]),
    ("legenq({}, {}, {})", mp.legenq, [order, order, variable]),
    ("assoc_laguerre({}, {}, {})", mp.laguerre, [order, order, variable]),
    ("besseljzero({}, {})", lambda v, k: mp.besseljzero(v, int(k)), [order, count]),
    ("besselyzero({}, {})", lambda v, k: mp.besselyzero(v, int(k)), [order, count]),
    (
        "spherical_harmonic({}, {} - 6, acos({}), {})",
        lambda n, m, z, phi: mp.spherharm(n, m - 6, mp.acos(z), phi),
        [count, count, lambda draw: Point(small(draw).re), real],
    ),
]


def number(text: str) -> Any:
    """A decimal as `display` writes it."""
    return mp.mpmathify(text.replace("*i", "j").replace(" ", ""))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--count", type=int, default=20, help="points for each function")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    mp.mp.dps = 45
    draw = random.Random(options.seed)

    cases = []
    for call, oracle, draws in FUNCTIONS:
        for _ in range(options.count):
            points = [each(draw) for each in draws]
            try:
                wanted = oracle(*(point.value() for point in points))
            except (ValueError, ZeroDivisionError, mp.libmp.NoConvergence):
                continue
            if mp.isfinite(wanted):
                text = call.format(*(point.text() for point in points))
                cases += [(f"evalf({text}, {digits})", digits, wanted) for digits in PRECISIONS]

    requests = "".join(json.dumps({"problem": problem}) + "\n" for problem, _, _ in cases)
    run = subprocess.run([options.binary, "batch"], input=requests, capture_output=True, text=True, check=True)
    outcomes: Counter[str] = Counter()
    for (problem, digits, wanted), line in zip(cases, run.stdout.splitlines(), strict=True):
        reply = json.loads(line)
        if not reply["success"]:
            outcome = "refused"
        elif abs(number(reply["display"]) - wanted) <= mp.mpf(10) ** (1 - digits) * abs(wanted) + mp.mpf(10) ** -42:
            outcome = "right"
        else:
            outcome = "wrong"
        outcomes[outcome] += 1
        if outcome != "right":
            print(f"{outcome}: {problem} -> {reply['display']}; mpmath has {mp.nstr(wanted, digits)}")

    print(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("right", "refused", "wrong")))
    return int(outcomes["wrong"] > 0 or outcomes["refused"] * 20 > len(cases))


if __name__ == "__main__":
    sys.exit(main())
