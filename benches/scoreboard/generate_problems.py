#!/usr/bin/env python3
"""Writes random problems of many families as scoreboard cases, with mpmath's or SymPy's answers as the expected ones.

generate_problems.py [--count N] [--seed S] [FAMILY...]

A case that the scoreboard calls wrong is a disagreement, to be settled by hand: the peer may be the one at fault.
"""

import argparse
import json
import random
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import mpmath as mp
import sympy

from mathexpr import OutsideDomain, evaluate, parse

Case = tuple[str, dict[str, Any]]

SMOOTH = ("sin", "cos", "exp", "atan", "sinh", "cosh", "tanh")
BRANCHED = ("sqrt", "ln", "abs", "tan", "asin", "acos", "asinh", "acosh", "atanh", "sign", "floor", "cbrt")
SPECIAL = ("gamma", "erf", "erfi", "Si", "Ci", "Ei", "zeta", "digamma", "acot", "asec", "arg", "conj", "re")
CONSTANTS = (
    "2",
    "3",
    "(-2)",
    "(1/2)",
    "(-1/3)",
    "(7/4)",
    "pi",
    "(pi/3)",
    "(-pi/4)",
    "sqrt(2)",
    "i",
    "(1+i)",
    "(1-sqrt(3))",
)
VARIABLES = ("x", "x", "(2*x)", "(x+1)", "(x-2)", "(1-x)", "x^2", "(x^2+1)", "(-x)", "2", "3", "(1/2)")


def formula(draw: random.Random, leaves: tuple[str, ...], functions: tuple[str, ...], depth: int) -> str:
    if depth == 0:
        return draw.choice(leaves)
    first = formula(draw, leaves, functions, depth - 1)
    second = formula(draw, leaves, functions, draw.randrange(depth))
    powers = ("2", "3", "(-1)") + (("(1/2)", "(3/2)", "(1/3)") if "sqrt" in functions else ())
    forms = [f"({first}{operator}{second})" for operator in "+-*/"] + [f"({first})^{draw.choice(powers)}"]
    return draw.choice(forms + [f"{draw.choice(functions)}({first})" for _ in functions[:4]])


def polynomial(draw: random.Random, degree: int, name: str = "x") -> str:
    coefficients = [draw.randint(-6, 6) for _ in range(degree)] + [draw.randint(1, 3)]
    return "(" + "+".join(f"({coefficient})*{name}^{power}" for power, coefficient in enumerate(coefficients)) + ")"


def decimal(value: Any) -> str:
    """Rejects a value that the oracle's own rounding could have made."""
    if not mp.isfinite(value) or not 1e-12 < abs(value) < 1e30:
        raise OutsideDomain
    return f"({mp.nstr(mp.re(value), 25)})+({mp.nstr(mp.im(value), 25)})*i"


def number(value: Any) -> dict[str, Any]:
    return {"value": decimal(value), "digits": 9}


def function_of(text: str, name: str = "x", real: bool = True) -> Callable[[Any], Any]:
    tree = parse(text)
    return lambda point: evaluate(tree, {name: point}, real)


def constants(draw: random.Random) -> Case:
    text = formula(draw, CONSTANTS, SMOOTH + BRANCHED[:9] + SPECIAL, draw.randint(1, 3))
    return f"{draw.choice(('evalf', 'simplify'))}({text})", number(evaluate(parse(text), {}))


def rewriting(draw: random.Random) -> Case:
    text = formula(draw, VARIABLES, SMOOTH + BRANCHED, draw.randint(2, 3))
    point = Fraction(draw.randint(-300, 300), 97)
    verb = draw.choice(("simplify", "simplify", "expand", "factor", "normal", "texpand", "tlin", "lncollect"))
    return f"F := {verb}({text}); evalf(subst(F, x={point}))", number(
        function_of(text)(mp.mpf(point.numerator) / point.denominator)
    )


def derivatives(draw: random.Random) -> Case:
    text, top = formula(draw, VARIABLES, SMOOTH + BRANCHED, draw.randint(1, 3)), draw.randint(-300, 300) * 2 + 1
    order = draw.randint(1, 2)
    return f"F := diff({text}, x, {order}); evalf(subst(F, x={top}/194))", number(
        mp.diff(function_of(text), mp.mpf(top) / 194, order)
    )


def definite_integrals(draw: random.Random) -> Case:
    text = formula(draw, VARIABLES, SMOOTH + BRANCHED[:4], draw.randint(1, 2))
    start = draw.randint(-4, 2)
    end = start + draw.randint(1, 6)
    with mp.workdps(18):
        value, error = mp.quad(
            function_of(text), mp.linspace(start, end, 2 * (end - start) + 1), error=True, maxdegree=4
        )
    if not error < 1e-13 * abs(value) or abs(value) > 1e9:
        raise OutsideDomain
    return f"evalf(integrate({text}, x, {start}, {end}))", number(value)


def limits(draw: random.Random) -> Case:
    text = formula(draw, VARIABLES, SMOOTH + BRANCHED, draw.randint(1, 3))
    place, side = draw.choice((("0", 1), ("0", -1), ("1", 1), ("1", -1), ("2", -1), ("inf", 0), ("-inf", 0)))
    if place != "0" and side == 0 and ("exp" in text or "h(" in text):
        raise OutsideDomain
    text = draw.choice((text, f"({text})/{formula(draw, VARIABLES, SMOOTH + BRANCHED[:2], 1)}"))
    with mp.workdps(250):
        gaps = [mp.mpf(10) ** -exponent * 1.37 for exponent in (40, 50, 60)]
        points = [int(place) + side * gap if side else (-1 if "-" in place else 1) / gap for gap in gaps]
        values = [function_of(text)(point) for point in points]
    if max(abs(value - values[0]) for value in values) > 1e-12 * abs(values[0]):
        raise OutsideDomain
    return f"evalf(limit({text}, x, {place}, {side}))", number(values[0])


def series(draw: random.Random) -> Case:
    text, order = formula(draw, VARIABLES, SMOOTH + BRANCHED[:2], draw.randint(1, 3)), draw.randint(1, 5)
    function = function_of(text)
    if abs(function(mp.mpf(1) / 3)) > 1e6:
        raise OutsideDomain
    value = mp.polyval(mp.taylor(function, mp.mpf(1) / 3, order)[::-1], mp.mpf(2) / 3)
    return f"T := taylor({text}, x=1/3, {order}); evalf(subst(T, x=1))", number(value)


def sums(draw: random.Random) -> Case:
    factors = (
        "2^k",
        "(-1)^k",
        "(1/3)^k",
        "binomial(n,k)",
        "1/(k+1)",
        "1/((k+1)*(k+3))",
        "factorial(k)",
        "sin(k)",
        "(n-k)",
    )
    text = "*".join([polynomial(draw, draw.randint(0, 2), "k"), *draw.sample(factors, draw.randint(1, 2))])
    start, end, tree = draw.randint(0, 2), draw.randint(9, 15), parse(text)
    value = mp.fsum(evaluate(tree, {"k": mp.mpf(k), "n": mp.mpf(end)}) for k in range(start, end + 1))
    return f"S := sum({text}, k, {start}, n); evalf(subst(S, n={end}))", number(value)


def infinite_series(draw: random.Random) -> Case:
    decays = (
        "1/2^k",
        "(-1/3)^k",
        "1/factorial(k)",
        "(-4)^k/factorial(2*k)",
        "1/binomial(2*k,k)",
        "binomial(2*k,k)/9^k",
    )
    text = f"{polynomial(draw, draw.randint(0, 2), 'k')}*{draw.choice(decays)}/{draw.choice(('1', '1', '(k+2)', '(2*k+1)', '(k+1)^2'))}"
    start, term = draw.randint(0, 3), function_of(text, "k")
    return f"evalf(sum({text}, k, {start}, inf))", number(mp.fsum(term(mp.mpf(k)) for k in range(start, 110)))


def polynomial_roots(draw: random.Random) -> Case:
    text = "*".join(polynomial(draw, draw.randint(1, 4)) for _ in range(draw.randint(1, 2)))
    roots = sympy.Poly(sympy.sympify(text), sympy.Symbol("x")).sqf_part().real_roots()
    return f"solve(expand({text})=0, x)", {"set": [str(root.evalf(20)) for root in roots], "digits": 9}


def matrices(draw: random.Random) -> Case:
    size = draw.randint(2, 5)
    rows = [[draw.choice((0, 1, draw.randint(-9, 9))) for _ in range(size)] for _ in range(size)]
    matrix = sympy.Matrix(rows)
    verb = draw.choice(("det", "rank", "rref", "inv"))
    value = matrix.rref()[0] if verb == "rref" else getattr(matrix, verb)()
    return f"{verb}({rows})", {"value": str(value.tolist() if verb in ("rref", "inv") else value)}


def integers(draw: random.Random) -> Case:
    a, b, m = draw.randint(2, 10 ** draw.randint(2, 14)), draw.randint(2, 10**6), draw.randint(2, 10**9)
    problem, value = draw.choice(
        (
            (f"euler({a})", lambda: sympy.totient(a)),
            (f"nextprime({a})", lambda: sympy.nextprime(a)),
            (f"{a}^{b} mod {m}", lambda: pow(a, b, m)),
            (f"sum(divisors({a}))", lambda: sympy.divisor_sigma(a)),
            (f"jacobi_symbol({a}, {2 * m + 1})", lambda: sympy.jacobi_symbol(a, 2 * m + 1)),
            (f"multiplicative_order({a}, {b})", lambda: sympy.n_order(a, b)),
        )
    )
    return problem, {"value": str(value())}


def distributions(draw: random.Random) -> Case:
    a, b, x = (Fraction(draw.randint(1, 300), 10) for _ in range(3))
    alpha, beta, point = (mp.mpf(part.numerator) / part.denominator for part in (a, b, x))
    problem, value = draw.choice(
        (
            (f"sf(normal({a}, {b}), {x})", lambda: mp.ncdf((alpha - point) / beta)),
            (f"cdf(chi_square({a}), {x})", lambda: mp.gammainc(alpha / 2, 0, point / 2, regularized=True)),
            (f"cdf(beta({a}, {b}), {x}/31)", lambda: mp.betainc(alpha, beta, 0, point / 31, regularized=True)),
            (f"sf(student_t({a}), {x})", lambda: mp.betainc(alpha / 2, 0.5, 0, alpha / (alpha + point**2), True) / 2),
        )
    )
    return f"evalf({problem})", number(value())


FAMILIES: dict[str, Callable[[random.Random], Case]] = {
    family.__name__: family
    for family in (
        constants,
        rewriting,
        derivatives,
        definite_integrals,
        limits,
        series,
        sums,
        infinite_series,
        polynomial_roots,
        matrices,
        integers,
        distributions,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=100, help="for each family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    args = parser.parse_args()
    mp.mp.dps = 40
    for name in args.families:
        draw, written = random.Random(f"{name} {args.seed}"), 0
        while written < args.count:
            try:
                problem, expect = FAMILIES[name](draw)
            except (OutsideDomain, ArithmeticError, ValueError):
                continue
            case = {"id": f"{name}-{written}", "problem": problem, "expect": expect, "origin": "model"}
            print(json.dumps(case | {"source": "generated; the value is mpmath's or SymPy's"}))
            written += 1


if __name__ == "__main__":
    main()
