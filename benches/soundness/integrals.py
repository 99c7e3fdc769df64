"""Definite integrals with a parameter, judged by quadrature at values of the parameter."""

import random
from collections.abc import Callable, Sequence

import mpmath as mp

from floats import close, function
from problem import Problem, Reply, Unjudged, Wrong

# isort: split
from mathexpr import OutsideDomain

PARAMETER_VALUES = (-2.5, -2, -1, -0.5, 0, 0.5, 1, 2)

# Each factor is smooth but at x = a and at x = 0, where the quadrature splits the range.
FACTORS = (
    "x", "x^2", "(x - a)", "(x + 1)", "exp(a*x)", "exp(-x)", "sin(a*x)", "cos(a*x)", "sin(x)",
    "cos(2*x)", "abs(x - a)", "abs(x)", "sign(x - a)", "Heaviside(x - a)", "max(x, a)",
    "min(x, a)", "1/(x^2 + 1)", "cosh(a*x)", "(a*x + 1)^2",
)  # fmt: skip

# Each is integrable or not as the parameter has it, and comes with what must be positive for that.
SINGULAR: tuple[tuple[str, str, str, Callable[[float], float]], ...] = (
    ("x^a", "0", "{c}", lambda a: a + 1),
    ("x^a", "{c}", "inf", lambda a: -a - 1),
    ("x^(2*a)*ln(x)", "0", "{c}", lambda a: 2 * a + 1),
    ("exp(a*x)*x", "0", "inf", lambda a: -a),
    ("exp(-a*x)*cos({c}*x)", "0", "inf", lambda a: a),
    ("exp(-a*x^2)", "{c}", "inf", lambda a: a),
    ("1/(x^2 + a)", "0", "inf", lambda a: a),
    ("1/(x + a)^2", "0", "{c}", lambda a: a),
    ("1/x^2", "a", "{c}", lambda a: a),
)


def gauss_legendre() -> list[tuple[float, float]]:
    """Twelve nodes on [-1, 1] with their weights."""
    rule = mp.calculus.quadrature.GaussLegendre(mp.mp)
    return [(float(node), float(weight)) for node, weight in rule.calc_nodes(3, 53)]


RULE = gauss_legendre()


def quadrature(f: Callable[[float], complex], low: float, high: float, corners: Sequence[float]) -> complex:
    """The integral of a function that is smooth between its corners, over panels of width 1 at most."""
    if high < low:
        return -quadrature(f, high, low, corners)
    inner = [point for point in (*corners, *range(int(low), int(high) + 1)) if low < point < high]
    ends = sorted({low, high, *inner})
    panels = [((left + right) / 2, (right - left) / 2) for left, right in zip(ends, ends[1:])]
    return sum(half * weight * f(middle + half * node) for middle, half in panels for node, weight in RULE)


def is_claimed(reply: Reply, point: dict[str, float]) -> bool:
    """Whether the conditions of the reply hold at the point."""
    try:
        return all(function(condition)(point) for condition in reply.get("conditions", []))
    except OutsideDomain:
        return False


def value_at(reply: Reply, point: dict[str, float]) -> complex:
    try:
        return function(reply["display"])(point)
    except OutsideDomain:
        raise Wrong(f"the answer has no value at {point}, and no condition says so") from None


def integrand(rng: random.Random) -> str:
    terms = ["*".join(rng.sample(FACTORS, rng.randint(1, 2))) for _ in range(rng.randint(1, 2))]
    return " + ".join(f"{rng.choice((-2, -1, 1, 3))}*{term}" for term in terms)


def proper_integral(rng: random.Random) -> tuple[str, Callable[[float], complex]]:
    """A problem in `a`, and its value as a function of `a`."""
    formula = integrand(rng)
    low, high = rng.sample(("-2", "-1", "0", "1/2", "1", "3", "a", "-a"), 2)

    def value(a: float) -> complex:
        f, ends = function(formula), [function(end)({"a": a}) for end in (low, high)]
        return quadrature(lambda x: f({"x": x, "a": a}), ends[0], ends[1], (0, a))

    return f"integrate({formula}, x, {low}, {high})", value


def parametric(rng: random.Random) -> Problem:
    problem, value = proper_integral(rng)
    values = (0, *rng.sample(PARAMETER_VALUES, 3))

    def judge(reply: Reply) -> None:
        claimed = [a for a in values if is_claimed(reply, {"a": a})]
        if not claimed:
            raise Unjudged("no value meets the conditions")
        for a in claimed:
            if not close(value_at(reply, {"a": a}), value(a)):
                raise Wrong(f"at a = {a} it is {value(a)}")

    return Problem({"problem": problem}, judge)


def substituted(rng: random.Random) -> Problem:
    """The parameter gets its value after the integral is found."""
    problem, value = proper_integral(rng)
    a = rng.choice(PARAMETER_VALUES)

    def judge(reply: Reply) -> None:
        if not close(value_at(reply, {}), value(a)):
            raise Wrong(f"it is {value(a)}")

    form = rng.choice(("subst({}, a = {}/2)", "F := {}; subst(F, a = {}/2)"))
    return Problem({"problem": form.format(problem, int(2 * a))}, judge)


def improper(rng: random.Random) -> Problem:
    *texts, margin = rng.choice(SINGULAR)
    formula, low, high = (text.format(c=c) for c in [rng.choice((3, 4, 5))] for text in texts)
    formula = f"{rng.choice((-3, -1, 2, 5))}*{formula}"
    a = rng.choice(PARAMETER_VALUES)

    def judge(reply: Reply) -> None:
        if not is_claimed(reply, {"a": a}):
            return
        found = value_at(reply, {"a": a})
        if margin(a) <= 0:
            if abs(found) != mp.inf:
                raise Wrong(f"at a = {a} it diverges")
            return
        f, ends = function(formula), [function(end)({"a": a}) for end in (low, high)]
        # With x = t^4 the powers at either end are tame enough for doubles.
        wanted = mp.fp.quad(lambda t: 4 * t**3 * f({"x": t**4, "a": a}), _fourth_roots(ends))
        if not close(found, wanted, 1e-4):
            raise Wrong(f"at a = {a} it is {wanted}")

    return Problem({"problem": f"integrate({formula}, x, {low}, {high})"}, judge)


def _fourth_roots(ends: list[float]) -> list[float]:
    low, high = (end**0.25 for end in ends)
    return [low, low + 1, low + 2, high] if high == mp.inf else [low, high]


FAMILIES = {"parametric": parametric, "substituted": substituted, "improper": improper}
