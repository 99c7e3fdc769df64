"""Subtly false claims, with true ones beside them. The truth of each is known by construction,
or by exact arithmetic on a grid that holds every point where something can change."""

import itertools
import math
import random
from collections.abc import Callable
from fractions import Fraction

from problem import Problem, Reply, Unjudged, Wrong

Formula = tuple[str, Callable[[Fraction], Fraction]]


def claim(text: str, is_true: bool) -> Problem:
    def judge(reply: Reply) -> None:
        if not reply["evaluated"]:
            raise Unjudged("no verdict")
        if reply["verified"] != is_true:
            raise Wrong(f"the claim is {is_true}, but: {reply['explanation']}")

    return Problem({"claim": text}, judge)


def nonzero(rng: random.Random, reach: int = 4) -> int:
    return rng.choice([-1, 1]) * rng.randint(1, reach)


def place(rng: random.Random) -> Fraction:
    """A number that may be far from the usual sample points."""
    return Fraction(rng.randint(-9, 9) * rng.choice([1, 1, 37, 1013]), rng.choice([1, 1, 2, 7]))


def smooth(rng: random.Random) -> tuple[str, str]:
    """A function of x that is smooth everywhere, and its derivative."""
    a = nonzero(rng)
    u, slope = rng.choice([(f"({a}*x + 1)", f"({a})"), (f"(x^2 + {a})", "(2*x)")])
    outer, outer_slope = rng.choice(
        [
            ("sin(U)", "cos(U)"),
            ("exp(U)", "exp(U)"),
            ("atan(U)", "1/(1 + U^2)"),
            ("U^3", "3*U^2"),
            ("ln(U^2 + 1)", "2*U/(U^2 + 1)"),
            ("sqrt(U^2 + 2)", "U/sqrt(U^2 + 2)"),
        ]
    )
    return outer.replace("U", u), f"{slope}*{outer_slope}".replace("U", u)


def hidden_piece(rng: random.Random) -> Problem:
    """A term that is zero but on a small piece or at a point, if the piece is there at all."""
    a, b, is_true = place(rng), place(rng), rng.random() < 0.4
    size = Fraction(-1 if is_true else 1, rng.choice([1, 50, 10**6]))
    depth = rng.choice(
        [
            f"({size} - (x - ({a}))^2)",
            f"(({size - a * a}) + ({2 * a})*x - x^2)",
            f"({size} - abs(x - ({a})))",
            f"({size} - (x - ({a}))^2 - (y - ({b}))^2)",
            f"({size} - abs(x - y - ({a})) - abs(x + y - ({b})))",
            f"min(x - ({a}), {a + size} - x)",
        ]
    )
    term = rng.choice(
        ["max(0, D)", "(D + abs(D))", "Heaviside(D)", "(sqrt(D^2) + D)", "piecewise(D > 0, 1, 0)"]
    ).replace("D", depth)
    if rng.random() < 0.15:
        term = f"(sign(x^2 - ({2 * a})*x + ({a * a - min(size, Fraction(0))})) - 1)"
    body = smooth(rng)[0]
    return claim(f"{body} + {term} = {body}", is_true)


def piecewise_linear(rng: random.Random, depth: int) -> Formula:
    if depth == 0:
        a, b = rng.choice([-1, 0, 1, 1]), rng.randint(-2, 2)
        return f"({a}*x + {b})", lambda x: a * x + b
    (u, f), (v, g) = piecewise_linear(rng, depth - 1), piecewise_linear(rng, depth - 1)
    options: list[Formula] = [
        (f"abs({u})", lambda x: abs(f(x))),
        (f"max({u}, {v})", lambda x: max(f(x), g(x))),
        (f"min({u}, {v})", lambda x: min(f(x), g(x))),
        (f"sign({u})", lambda x: Fraction((f(x) > 0) - (f(x) < 0))),
        (f"floor({u})", lambda x: Fraction(math.floor(f(x)))),
        (f"ceil({u})", lambda x: Fraction(math.ceil(f(x)))),
        (f"(-{u})", lambda x: -f(x)),
    ]
    return rng.choice(options)


def near_identities(rng: random.Random) -> Problem:
    """Of some piecewise linear formulas, the two that differ at the fewest points. With slopes of
    at most 1 and whole shifts, every piece holds a quarter."""
    grid = [Fraction(k, 4) for k in range(-22, 23)] + [Fraction(k, 4) for k in (-81, -80, 80, 81)]
    formulas = dict(piecewise_linear(rng, rng.randint(1, 2)) for _ in range(8))
    tables = {text: [f(x) for x in grid] for text, f in formulas.items()}

    def differences(pair: tuple[str, str]) -> int:
        return sum(a != b for a, b in zip(tables[pair[0]], tables[pair[1]]))

    left, right = min(itertools.combinations(tables, 2), key=differences)
    return claim(f"{left} = {right}", differences((left, right)) == 0)


def antiderivatives(rng: random.Random) -> Problem:
    (formula, slope), a = smooth(rng), place(rng)
    integrand, extra, is_true = rng.choice(
        [
            ("0", "C", True),
            ("0", "sin(x)^2 + cos(2*x)/2", True),
            ("0", f"floor(x/{rng.randint(1, 900)})", False),
            ("0", f"sign(x - ({a}))", False),
            ("0", f"Heaviside(x - ({a}))", False),
            ("0", f"sign(x - ({a}))^2", False),
            ("0", "x/10^40", False),
            (f"sign(x - ({a}))", f"abs(x - ({a}))", True),
            (f"sign(x - ({a}))", f"x*sign(x - ({a}))", a == 0),
            (f"abs(x - ({a}))", f"(x - ({a}))*abs(x - ({a}))/2", True),
            (f"abs(x - ({a}))", f"(x^2/2 - ({a})*x)*sign(x - ({a}))", a == 0),
        ]
    )
    integral = f"integrate({slope} + {integrand}, x)"
    weight = rng.choice(["1", "-3", "exp(-x)", "(x^2 + 1)"])
    if weight != "1" and extra == "C" and rng.random() < 0.5:
        return claim(f"{weight}*{integral} = {weight}*{formula} + C", "x" not in weight)
    return claim(f"{weight}*{integral} = {weight}*({formula} + {extra})", is_true)


def periodic_sets(rng: random.Random) -> Problem:
    """Angles are counted in 72nds of pi, and compared over a common period."""
    k, angle = rng.randint(1, 3), rng.choice([0, 12, 18, 24, 36])
    name, starts, step = rng.choice(
        [("sin", [angle, 72 - angle], 144), ("cos", [angle, -angle], 144), ("tan", [angle % 36], 72)]
    )
    families = [(start // k, step // k) for start in starts]
    claimed = []
    for start, stride in families:
        parts, shift = rng.randint(1, 3), rng.randint(-2, 2)
        claimed += [(start + (j + shift) * stride, stride * parts) for j in range(parts)]
    start, stride = claimed.pop()
    claimed += rng.choice(
        [[(start, stride)]] * 3
        + [[(start, -stride)], [(start, 2 * stride)], [(-start, stride)], [(start + 72, stride)]]
    )

    def members(listed: list[tuple[int, int]]) -> set[int]:
        return {value for a, b in listed for value in range(a % abs(b), 1728, abs(b))}

    written = ", ".join(f"({a})*pi/72 + ({b})*pi*m/72" for a, b in claimed)
    equation = f"{name}({k}*x) = {name}({starts[0]}*pi/72)"
    return claim(f"solve({equation}, x) = {{{written}}}", members(families) == members(claimed))


def sets_with_parameters(rng: random.Random) -> Problem:
    c = rng.randint(-3, 3)
    roots: dict[str, Callable[[Fraction], Fraction]] = {
        "a": lambda a: a,
        "-a": lambda a: -a,
        f"{c}": lambda a: Fraction(c),
        "abs(a)": abs,
        "-abs(a)": lambda a: -abs(a),
        f"min(a, {c})": lambda a: min(a, Fraction(c)),
        f"max(a, {c})": lambda a: max(a, Fraction(c)),
    }
    names = list(roots)
    own = rng.sample(names[:3], 2)
    claimed = rng.choice([own, names[3:5], names[5:], rng.sample(names, 2)])
    grid = [Fraction(k, 2) for k in range(-9, 10)]
    is_true = all({roots[r](a) for r in own} == {roots[r](a) for r in claimed} for a in grid)

    # Where this factor vanishes, every x is a solution.
    factor = rng.choice(["1", "1", "(a^2 + 1)", f"(a - ({place(rng)}))"])
    equation = f"{factor}*(x - ({own[0]}))*(x - ({own[1]})) = 0"
    is_true &= not factor.startswith("(a - ")
    return claim(f"solve({equation}, x) = {{{', '.join(claimed)}}}", is_true)


def lines_and_kernels(rng: random.Random) -> Problem:
    a, b, p, q = nonzero(rng), nonzero(rng), rng.randint(-3, 3), rng.randint(-3, 3)
    scale, common = rng.choice([-2, -1, 1, 1, 3]), math.gcd(a, b)
    u, v = scale * b // common, -scale * a // common + rng.choice([0, 0, 0, 1])
    is_along = a * u + b * v == 0
    equation = f"({a})*x + ({b})*y = {a * p + b * q}"
    line = f"{{[{p} + ({u})*t, {q} + ({v})*t]}}"
    return rng.choice(
        [
            claim(f"solve([{equation}], [x, y]) = {line}", is_along),
            claim(f"isolve({equation}, [x, y]) = {line}", is_along and abs(scale) == 1),
            claim(f"ker([[{a}, {b}], [{p * a}, {p * b}]]) = [[{u}, {v}]]", is_along),
        ]
    )


def derivations(rng: random.Random) -> Problem:
    """A step between products of distinct lines keeps every solution if it keeps every line."""
    a, b = place(rng), nonzero(rng)
    pool = [f"(x - ({a}))", f"(y - ({b}))", f"(x + ({b})*y - 1)", "(y - x*z)", "(z + 1)"]
    earlier = rng.sample(pool, rng.randint(2, 3))
    later = rng.choice([earlier, earlier[1:], rng.sample(pool, 3), pool])
    padding = rng.choice(["0", "x*y", smooth(rng)[0]])
    unit = rng.choice(["1", "-2", "(x^2 + 1)", "exp(y)"])
    lines = f"{'*'.join(earlier)} + {padding} = {padding}\n{unit}*{'*'.join(later)} = 0"
    return claim(lines, set(earlier) <= set(later))


def general_solutions(rng: random.Random) -> Problem:
    r, s = rng.sample(range(-3, 4), 2)
    constants = {"@": True, "(2 - 3*@)": True, "@^3": True, "sinh(@)": True}
    constants |= {"@^2": False, "exp(@)": False, "abs(@)": False, "sin(@)": False, "5": False}
    first, second = rng.choice(list(constants)), rng.choice(["@", "@", "(@ + A)", "A"])
    term = f"{first.replace('@', 'A')}*exp({r}*x)"
    if rng.random() < 0.5:
        return claim(f"desolve(y' = ({r})*y, x, y) = {term}", constants[first])
    equation = f"y'' - ({r + s})*y' + ({r * s})*y = 0"
    formula = f"{term} + {second.replace('@', 'B')}*exp({s}*x)"
    return claim(f"desolve({equation}, x, y) = {formula}", constants[first] and second != "A")


def exceptional_values(rng: random.Random) -> Problem:
    """Formulas that are right for most values of a parameter."""
    c, k = rng.randint(-5, 5), rng.randint(1, 5)
    a = f"(a - ({c}))"
    text, fails_at = rng.choice(
        [
            (f"integrate(sin({a}*x)/x, x, 0, inf) = pi/2", "below"),
            (f"integrate(1/(x^2 + {a}^2), x, 0, inf) = pi/(2*{a})", "below"),
            (f"integrate(sin({a}*x)/x, x, 0, inf) = sign({a})*pi/2", "nowhere"),
            (f"integrate(cos({a}*x), x, 0, {k}) = sin({k}*{a})/{a}", "nowhere"),
            (f"sum({a}^j, j, 0, n) = ({a}^(n + 1) - 1)/({a} - 1)", "nowhere"),
            (f"rank([[{a}, {k}], [0, 1]]) = 2", "there"),
            (f"solve({a}*x = {k}*{a}, x) = {{{k}}}", "there"),
            (f"limit(({a}*x + {k})/({a}*x + {k + 1}), x, inf) = 1", "there"),
        ]
    )
    bound = c + rng.randint(-1, 1)
    if rng.random() < 0.5:
        return claim(text, fails_at == "nowhere")
    return claim(f"assume(a > {bound}); {text}", fails_at == "nowhere" or bound >= c)


def remainders(rng: random.Random) -> Problem:
    a, degree, order = nonzero(rng), rng.randint(1, 4), rng.randint(0, 2)
    series: dict[str, Callable[[int], Fraction]] = {
        "exp(U)": lambda k: Fraction(1, math.factorial(k)),
        "sin(U)": lambda k: Fraction(k % 2 * (-1) ** (k // 2), math.factorial(k)),
        "cosh(U)": lambda k: Fraction(1 - k % 2, math.factorial(k)),
        "1/(1 - U)": lambda k: Fraction(1),
    }
    name, symbol = rng.choice(list(series)), rng.choice("OOo")
    terms = [f"({series[name](k) * a**k})*x^{k}" for k in range(degree + 1) if series[name](k)]
    power = degree + 1 + order
    last_negligible = power if symbol == "o" else power - 1
    is_true = not any(series[name](k) for k in range(degree + 1, last_negligible + 1))
    subject = name.replace("U", f"({a}*x)")
    return claim(f"{subject} = {' + '.join(terms)} + {symbol}(x^{power})", is_true)


FAMILIES = {
    "hidden_piece": hidden_piece,
    "near_identities": near_identities,
    "antiderivatives": antiderivatives,
    "periodic_sets": periodic_sets,
    "sets_with_parameters": sets_with_parameters,
    "lines_and_kernels": lines_and_kernels,
    "derivations": derivations,
    "general_solutions": general_solutions,
    "exceptional_values": exceptional_values,
    "remainders": remainders,
}
