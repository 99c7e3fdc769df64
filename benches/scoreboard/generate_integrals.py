#!/usr/bin/env python3
"""Writes fresh integration cases for the scoreboard, as JSON Lines on standard output.

generate_integrals.py derivatives [--count N] [--seed S] [--engine PATH]   simplified derivatives of random expressions
generate_integrals.py special [--count N] [--seed S]                       elliptic and hypergeometric answers
generate_integrals.py grid                                                 families with symbolic coefficients
"""

import argparse
import itertools
import json
import random
import subprocess
from collections.abc import Iterator
from fractions import Fraction

FUNCTIONS = ("sin", "cos", "tan", "exp", "ln", "sqrt", "atan", "asin", "sinh", "cosh")
WHOLE = tuple(map(Fraction, range(-3, 4)))
HALVES = tuple(Fraction(top, 2) for top in (-3, -1, 1, 3))

# Each family with the exponents m and n for which it has an antiderivative in the functions that the judge reads.
FAMILIES = (
    ("(a+b*x)^m*(c+d*x)^n", WHOLE + HALVES, WHOLE + HALVES),
    ("x^m*(a+b*x^2)^n", WHOLE, WHOLE + HALVES),
    ("x^m*(a+b*x^3)^n", WHOLE, WHOLE),
    ("(d+f*x)^m*(a+b*x+c*x^2)^n", WHOLE, WHOLE[1:-1] + HALVES),
    ("(a+b*x^2)^m*(c+d*x^2)^n", WHOLE[1:-1], WHOLE[1:-1] + HALVES),
    ("sin(c+d*x)^m*cos(c+d*x)^n", WHOLE, WHOLE),
    ("sin(c+d*x)^m*(a+b*cos(c+d*x))^n", WHOLE, WHOLE),
    ("sin(c+d*x)^m*(a+b*cos(c+d*x))^n", WHOLE[::2], HALVES),
    ("sin(c+d*x)^m*(a+a*cos(c+d*x))^n", WHOLE, HALVES),
    ("tan(c+d*x)^m*(a+b*tan(c+d*x))^n", WHOLE, WHOLE + HALVES[1:3]),
    ("sinh(c+d*x)^m*(a+b*cosh(c+d*x))^n", WHOLE, WHOLE[1:-1]),
    ("(c+d*x)^m*sin(a+b*x)^n", WHOLE + HALVES, WHOLE[4:]),
    ("(c+d*x)^m*exp(a+b*x)^n", WHOLE + HALVES, WHOLE[4:5]),
    ("exp(x)^m*(a+b*exp(x))^n", WHOLE, WHOLE + HALVES),
    ("x^m*(a+b*ln(c*x))^n", WHOLE + HALVES, WHOLE + HALVES),
    ("x^m*(a+b*asin(c*x))^n", WHOLE, WHOLE[4:6]),
    ("x^m*(a+b*atan(c*x))^n", WHOLE, WHOLE[4:6]),
)


# Families whose antiderivatives need special functions. A, B, C and D are small numbers of either sign, H and J are
# halves, T is any fraction, and K and L are whole.
SPECIAL_FAMILIES = (
    "x^K*(A+B*x)^H*(C+D*x)^J*(1+x)^(1/2)",
    "x^K*(A+B*x^2)^H*(C+D*x^2)^J",
    "(x+A)^L*(B+C*x^2+D*x^4)^H",
    "(A+B*x)^J*(C+D*x+x^2)^H",
    "x^K*(A+B*x^3)^T",
    "x^T*(A+B*x^2)^H",
    "(A+B*x)^T*(C+D*x)^H",
    "x^m*(A+B*x)^K",
    "cos(x)^K*(A+B*cos(x))^H",
    "sin(C*x)^H*cos(C*x)^L",
    "sec(x)^H*(A+B*cos(x))^L",
    "cos(x)^J*(A+B*cos(x))^H",
    "tan(x)^K*(A+B*sin(x)^2)^H",
    "sin(x)^T*cos(x)^K",
    "sinh(x)^K*(A+B*cosh(x))^H",
    "exp(T*x)*(A+B*exp(x))^H",
)


def random_expression(draw: random.Random, depth: int) -> str:
    if depth == 0:
        slope, offset = draw.randint(1, 4), draw.randint(1, 5)
        return draw.choice(("x", "x", "x", f"({slope}*x+{offset})", f"({offset}-x)", "x^2", f"(x^2+{offset})"))
    first, second = random_expression(draw, depth - 1), random_expression(draw, draw.randrange(depth))
    return draw.choice(
        [f"({first}+{second})", f"({first}*{second})", f"({first}/{second})", f"({first})^{draw.randint(2, 3)}"]
        + [f"{draw.choice(FUNCTIONS)}({first})"] * 4
    )


def derivatives(count: int, seed: int, engine: str) -> Iterator[str]:
    draw = random.Random(seed)
    found: set[str] = set()
    for _ in range(count // 10 + 1):
        if len(found) == count:
            return
        problems = [f"simplify(diff({random_expression(draw, draw.randint(2, 3))}, x))" for _ in range(100)]
        requests = "".join(json.dumps({"problem": problem}) + "\n" for problem in problems)
        replies = subprocess.run([engine, "batch"], input=requests, capture_output=True, text=True, check=True).stdout
        for reply in map(json.loads, replies.splitlines()):
            if reply["success"] and "x" in reply["display"] and reply["display"] not in found and len(found) < count:
                found.add(reply["display"])
                yield reply["display"]


def grid() -> Iterator[str]:
    for family, first, second in FAMILIES:
        for m, n in itertools.product(first, second):
            if n != 0:
                yield family.replace("^m", f"^({m})").replace("^n", f"^({n})")


def special(count: int, seed: int) -> Iterator[str]:
    draw = random.Random(seed)
    fractions = [Fraction(top, bottom) for bottom in (3, 4, 5) for top in (-7, -1, 1, 2 * bottom - 1)]
    values = {
        **dict.fromkeys("ABCD", [Fraction(number) for number in (-3, -2, -1, 1, 1, 2, 3, 5)]),
        **dict.fromkeys("HJ", list(HALVES)),
        **dict.fromkeys("KL", list(WHOLE[1:])),
        "T": fractions,
    }
    for family in itertools.islice(itertools.cycle(SPECIAL_FAMILIES), count):
        yield family.translate({ord(name): f"({draw.choice(choices)})" for name, choices in values.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=("derivatives", "special", "grid"))
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", default="target/release/axiom")
    args = parser.parse_args()
    integrands = {
        "derivatives": derivatives(args.count, args.seed, args.engine),
        "special": special(args.count, args.seed),
        "grid": grid(),
    }[args.kind]
    for number, integrand in enumerate(integrands):
        problem, expect = f"integrate({integrand},x)", {"antiderivative": integrand}
        source = "generated; the judge differentiates the answer"
        case = {
            "id": f"{args.kind}-{number}",
            "problem": problem,
            "expect": expect,
            "origin": "model",
            "source": source,
        }
        print(json.dumps(case))


if __name__ == "__main__":
    main()
