"""Equations with parameters, and optima with corners, judged on a grid of doubles."""

import math
import random
import re
from collections.abc import Callable, Iterator
from itertools import pairwise, product

from floats import close, function
from mathexpr import OutsideDomain
from problem import Problem, Reply, Unjudged, Wrong

Values = dict[str, float]
Curve = Callable[[float], float | None]

# Holds the integers and the quarters, where corners and multiple roots tend to lie.
GRID = [k / 16 for k in range(-96, 97)]
PARAMETERS = [-3, -2, -1, -0.5, 0, 0.25, 1, 2, 4]
TURNS = range(-45, 46)


def curve(formula: str, values: Values | None = None) -> Curve:
    """The formula as a function of x, with `None` where a part of it is not real."""
    compiled = function(formula, is_real=True)

    def height(x: float) -> float | None:
        try:
            return float(compiled({**(values or {}), "x": x}))
        except OutsideDomain:
            return None

    return height


def holds(condition: str, values: Values) -> bool:
    try:
        if condition.endswith(" in Z"):
            value = function(condition.removesuffix(" in Z"), is_real=True)(values)
            return close(value, round(value))
        return bool(function(condition, is_real=True)(values))
    except OutsideDomain:
        return False


def visible_zeros(f: Curve) -> Iterator[float]:
    """The zeros on the grid, and those that a change of sign shows. Poles and jumps are not."""
    heights = [(x, f(x)) for x in GRID]
    yield from (x for x, height in heights if height == 0)
    for (low, before), (high, after) in pairwise(heights):
        if not before or not after or (before < 0) == (after < 0):
            continue
        for _ in range(45):
            middle = (low + high) / 2
            height = f(middle)
            if height is None:
                break
            low, high = (middle, high) if (height < 0) == (before < 0) else (low, middle)
        if height is not None and abs(height) < 1e-9:
            yield middle


def is_near_zero(f: Curve, x: float) -> bool:
    """Whether f vanishes within the ten digits that x was printed with."""
    step = 1e-9 * (1 + abs(x))
    heights = [h for h in map(f, (x - step, x, x + step)) if h is not None]
    return bool(heights) and (min(map(abs, heights)) < 1e-4 or min(heights) < 0 < max(heights))


def is_same_formula(first: str, second: str) -> bool:
    point = {"a": 0.37 + 0.11j, "b": 1.21 + 0.23j, "n": 3}
    try:
        return first == second or close(function(first)(point), function(second)(point))
    except OutsideDomain:
        raise Unjudged from None


def members(reply: Reply, values: Values) -> list[float] | None:
    """The solutions that a reply lists at these parameters, or `None` if its conditions fail."""
    conditions = [c for c in reply.get("conditions", []) if c != "n in Z"]
    if any("varies" in c or "multiple root" in c for c in conditions):
        raise Unjudged
    shared = [c for c in conditions if " for x = " not in c]
    on_index = [c for c in shared if re.search(r"\bn\b", c)]
    if not all(holds(c, values) for c in shared if c not in on_index):
        return None

    found, needs = [], [c.partition(" for x = ") for c in conditions]
    for solution in reply["data"]["solutions"]:
        own = [need for need, _, named in needs if named and is_same_formula(named, solution)]
        formula = function(solution)
        for n in TURNS if re.search(r"\bn\b", solution) else [0]:
            point = {**values, "n": n}
            if not all(holds(c, point) for c in on_index + own):
                continue
            try:
                value = complex(formula(point))
            except OutsideDomain:
                raise Wrong(f"{solution} has no value at {values}") from None
            if abs(value.imag) > 1e-6:
                raise Wrong(f"{solution} is not real at {values}")
            found.append(value.real)
    return found


def judge_solutions(reply: Reply, formula: str, values: Values) -> bool:
    """Compares the solutions of `formula = 0`. False if the reply claims nothing here."""
    f = curve(formula, values)
    if "solutions" not in reply["data"]:
        if "n in Z" in reply.get("conditions", []):
            raise Unjudged
        if not all(holds(c, values) for c in reply.get("conditions", [])):
            return False
        for x in GRID[::4]:
            height = f(x)
            is_zero = height is not None and abs(height) < 1e-12
            if holds(reply["display"], {**values, "x": x}) != is_zero:
                raise Wrong(f"the region is wrong at x = {x}, {values}")
        return True

    listed = members(reply, values)
    if listed is None:
        return False
    listed = [x for x in listed if abs(x) < 7]
    for x in listed:
        if not is_near_zero(f, x):
            raise Wrong(f"{x} is no solution at {values}")
    for zero in visible_zeros(f):
        if not any(abs(zero - x) < 1e-3 for x in listed):
            raise Wrong(f"{zero} is missing at {values}")
    return True


def coefficient(rng: random.Random) -> str:
    return rng.choice(["a", "a", "b", "(-a)", "(a - 1)", "a^2", "a*b", "a^2*(a - 1)", "2", "(-1)"])


def parametric_equations(rng: random.Random) -> Problem:
    p, q = coefficient(rng), coefficient(rng)
    inner = rng.choice(["x", "x", "(x - 1)", "(x + b)", "(2*x)", "(x^2 - 1)", "(1/x)"])
    k = rng.randint(2, 6)
    outer = rng.choice(["abs", "sqrt", "cbrt", "exp", "ln", "atan", "asin", "cosh", "tanh"])
    formula = rng.choice(
        [
            f"{inner}^{k} - {p}",
            f"{p}*{inner}^{k} + {q}",
            f"x^{2 * (k // 2)} + {p}*x^{k // 2} + {q}",
            f"x^6 + {p}*x^3 + {q}",
            f"{outer}({inner}) - {p}",
            f"{p}*{outer}({inner}) + {q}",
            f"{outer}(x)^2 - {p}",
            f"sqrt(x + {p}) - x + {q}",
            f"abs(x - {p}) - {q}*x",
            f"abs(x - {p}) + abs(x) - {q}",
            f"(x^2 - {p})/(x - {q})",
            f"{p}/x + {q}/(x - 1) - 1",
            f"{p}*sin(x) + {q}*cos(x) - 1",
            f"{rng.choice(['sin', 'cos', 'tan'])}(x) - {p}",
            f"exp(2*x) + {p}*exp(x) + {q}",
        ]
    )
    if rng.random() < 0.3:
        formula = f"({formula})*({rng.choice(['x - 3', 'x - a', 'x^2 - b', 'sqrt(x)'])})"
    choices = [{"a": rng.choice(PARAMETERS), "b": rng.choice(PARAMETERS)} for _ in range(4)]

    def judge(reply: Reply) -> None:
        verdicts = [judge_solutions(reply, formula, values) for values in choices]
        if not any(verdicts):
            raise Unjudged

    return Problem({"problem": f"solve({formula} = 0, x)"}, judge)


def polynomial(rng: random.Random) -> str:
    c = rng.randint(-2, 2)
    return rng.choice(["x", f"(x + {c})", f"({c} - x)", f"(x^2 + {c})", "(1 - x^2)", "(x/2)"])


def bent(rng: random.Random) -> str:
    """A function that is likely to have a corner, a cusp or an edge to its domain."""
    u, v = polynomial(rng), polynomial(rng)
    return rng.choice(
        [
            f"abs({u})",
            f"abs(abs({u}) - 1)",
            f"sqrt(abs({u}))",
            f"sqrt({u})",
            f"cbrt({u})^2",
            f"{rng.choice(['min', 'max'])}({u}, {v})",
            f"{rng.choice(['asin', 'acos'])}(1 - {u}^2)",
            f"acosh(1 + {u}^2)",
            "asin(2*x/(1 + x^2))",
            f"{rng.choice(['asin(sin(x))', 'acos(cos(x))', 'abs(sin(x))', 'sin(x)', 'cos(2*x)'])}",
            f"{rng.choice(['exp', 'ln', 'atan'])}({u})",
            f"{u}/{v}",
            u,
        ]
    )


def combined(rng: random.Random) -> str:
    first = f"{rng.choice([1, 1, -1, 2])}*{bent(rng)}"
    if rng.random() < 0.35:
        return first
    return f"{first} {rng.choice('+-*')} {rng.choice([bent, polynomial])(rng)}"


def equations_with_corners(rng: random.Random) -> Problem:
    formula = f"{combined(rng)} - {rng.choice([0, 0, 1, 2, -1])}"

    def judge(reply: Reply) -> None:
        if not judge_solutions(reply, formula, {}):
            raise Unjudged

    return Problem({"problem": f"solve({formula} = 0, x)"}, judge)


def value_of(text: str) -> float:
    return float(text) if text in ("inf", "-inf") else float(function(text, is_real=True)({}))


def optima_with_corners(rng: random.Random) -> Problem:
    formula, sign = combined(rng), rng.choice([1, -1])
    low = rng.randint(-4, 4)
    high = low + rng.randint(0, 5)
    limits = rng.choice(
        ["true", f"x >= {low}", f"x < {high}", *[f"x >= {low} and x <= {high}"] * 3] + [f"x > {low - 1} and x < {high}"]
    )
    verb = "minimize" if sign == 1 else "maximize"
    text = f"{verb}({formula}, x)"
    if limits != "true":
        text = rng.choice([f"assume({limits}); {text}", f"{verb}({formula}, [{limits}], x)"])

    def judge(reply: Reply) -> None:
        f, best = curve(formula), value_of(reply["display"])
        is_feasible = function(limits)
        for x in GRID:
            height = f(x) if is_feasible({"x": x}) else None
            if height is not None and sign * height < sign * best - 1e-6 * (1 + abs(height)):
                raise Wrong(f"x = {x} gives {height}")

        for x in map(value_of, reply["data"]["at"]):
            near = [f(x + step) for step in (0, -1e-9, 1e-9)]
            if not is_feasible({"x": x}) or not any(
                height is not None and close(height, best, 1e-3) for height in near
            ):
                raise Wrong(f"the value is not attained at {x}")
        if not reply["data"]["at"]:
            # A bound that is only approached is all but reached near an end of the domain.
            ends = [end + step for end in GRID[::16] for step in (-1e-9, 1e-9)]
            ends += [far * side for far in (25, 1e9, 1e100) for side in (1, -1)]
            heights = [f(x) for x in ends if is_feasible({"x": x})]
            goal = sign * best + 1e-3 if math.isfinite(best) else -15
            if not any(height is not None and sign * height < goal for height in heights):
                raise Unjudged

    return Problem({"problem": text}, judge)


def optima_in_the_plane(rng: random.Random) -> Problem:
    def line() -> str:
        return f"{rng.randint(-2, 2)}*x + {rng.randint(-2, 2)}*y"

    formula = rng.choice([line(), line(), f"x*y + {line()}", f"x^2 + y^2 + {line()}", f"({line()})^2", "x^2 - y^2"])
    relations = ["<=", ">=", "<=", ">=", "<", ">", "="]
    limits = [f"{line()} {rng.choice(relations)} {rng.randint(-2, 2)}" for _ in range(2)]
    limits += rng.choice([[], ["x^2 + y^2 <= 4"], ["x >= 0", "y >= 0", "x + y <= 3"]])
    is_feasible, f = function(" and ".join(limits)), function(formula)

    def judge(reply: Reply) -> None:
        best = value_of(reply["display"])
        for x, y in product(GRID[32:-32:8], repeat=2):
            if is_feasible({"x": x, "y": y}) and f({"x": x, "y": y}) < best - 1e-6:
                raise Wrong(f"({x}, {y}) is better")
        for coordinates in reply["data"]["at"]:
            if re.search(r"\b(x|y|lambda)\b|\.", " ".join(coordinates)):
                raise Unjudged
            point = dict(zip("xy", map(value_of, coordinates), strict=True))
            if not is_feasible(point) or not close(f(point), best):
                raise Wrong(f"the value is not attained at {point}")
        if not reply["data"]["at"]:
            raise Unjudged

    return Problem({"problem": f"minimize({formula}, [{', '.join(limits)}], [x, y])"}, judge)


FAMILIES = {
    "parametric_equations": parametric_equations,
    "equations_with_corners": equations_with_corners,
    "optima_with_corners": optima_with_corners,
    "optima_in_the_plane": optima_in_the_plane,
}
