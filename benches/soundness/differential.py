"""Differential equations that need special functions or numbers, judged by mpmath."""

import random

import mpmath as mp

from floats import close, function, real
from initial_values import FORCINGS, runge_kutta
from integrals import is_claimed
from problem import Problem, Reply, Unjudged, Wrong

# isort: split
from mathexpr import OutsideDomain, evaluate, parse

PARAMETERS = ("-2", "-1", "0", "1", "2", "3", "1/2", "-1/2", "3/2", "1/3", "-2/3", "1/4")

# The coefficients of y'', y' and y, for the equations of Gauss, Legendre, Kummer, Whittaker, Weber
# and Bessel, and for some that a change of variable takes to them.
LINEAR = (
    ("x*(1 - x)", "C - (A + B + 1)*x", "-A*B"),
    ("1 - x^2", "-2*x", "A*(A + 1) - B^2/(1 - x^2)"),
    ("1 + x^2", "A*x", "B"),
    ("x*(x + 2)*(x - 3)", "A*x^2 + B", "0"),
    ("x^2*(x + 1)", "A*x^2 + B*x", "C"),
    ("x*(x^2 + 1)", "A*x^2 + B", "C*x"),
    ("x", "B - x", "-A"),
    ("x^2", "A*x", "B*x^2 + C*x - 1"),
    ("x^3", "A*x^2 + x", "B*x + C"),
    ("1", "A*x + B", "C*x + 1"),
    ("x^2", "A*x", "B*x^3 + C"),
    ("1", "0", "A*x^4 + B*x"),
    ("1", "A", "B*exp(x) + C*exp(2*x)"),
    ("1", "A*tan(x)", "B"),
    ("1", "0", "A/cosh(x)^2 + B"),
    ("1", "0", "A/sin(x)^2 + B/cos(x)^2 + C"),
)
RATES = (
    "y*z", "x - y", "sin(y)", "cos(x*z)", "exp(-y^2)", "1/(1 + z^2)", "sqrt(1 + y^2)", "-z", "atan(y + x)",
    "ln(2 + z^2)", "tanh(z)", "x^2*y/4", "erf(y)", "0", "1",
)  # fmt: skip
CURVES = ("sin(x) + 2", "exp(-x)", "1/(2 + x^2)", "x^3 - x + 3")


def filled(texts: tuple[str, ...], values: dict[str, str]) -> list[str]:
    return ["".join(f"({values[c]})" if c in values else c for c in text) for text in texts]


def linear_equation(coefficients: list[str]) -> str:
    return " + ".join(f"({c})*{y}" for c, y in zip(coefficients, ("y''", "y'", "y"))) + " = 0"


def require_digits(reply: Reply, wanted: list[mp.mpf]) -> None:
    got = evaluate(parse(reply["display"]), {})
    for own, right in zip(got if isinstance(got, list) else [got], wanted, strict=True):
        if abs(own - right) > 6e-10 * abs(right) + 1e-16:
            raise Wrong(f"it is {mp.nstr(right, 12)}")


def bases(rng: random.Random) -> Problem:
    """The general solution, with a parameter that is later given an awkward value."""
    values = {name: rng.choice(PARAMETERS) for name in "ABC"}
    free = rng.choice("ABCD")
    coefficients = filled(rng.choice(LINEAR), {**values, free: "a"})

    def judge(reply: Reply) -> None:
        solution, x = parse(reply["display"]), mp.mpf(3) / 8
        parameter = evaluate(parse(values.get(free, "0")), {})
        if not is_claimed(reply, {"a": float(parameter), "x": float(x)}):
            raise Unjudged("the conditions leave this value out")

        def jet(first: int) -> list[mp.mpf]:
            point = {"a": parameter, "c1": mp.mpf(first), "c2": mp.mpf(1 - first)}
            return list(mp.diffs(lambda t: evaluate(solution, {**point, "x": t}), x, 2))

        try:
            jets = [jet(0), jet(1)]
        except OutsideDomain as error:
            raise Wrong(f"there is no value at a = {parameter}") from error
        weights = [evaluate(parse(c), {"a": parameter, "x": x}) for c in reversed(coefficients)]
        if any(abs(mp.fdot(weights, y)) > 1e-9 * mp.norm(y) for y in jets):
            raise Wrong(f"it does not satisfy the equation at a = {parameter}")
        if not abs(jets[0][0] * jets[1][1] - jets[0][1] * jets[1][0]) > 1e-12 * mp.norm(jets[0]) * mp.norm(jets[1]):
            raise Wrong(f"the two solutions are one at a = {parameter}")

    return Problem({"problem": f"desolve({linear_equation(coefficients)}, x, y)"}, judge)


def fitted(rng: random.Random) -> Problem:
    """The same equations from a start, on either side of their singular points."""
    coefficients = filled(rng.choice(LINEAR), {name: rng.choice(PARAMETERS) for name in "ABC"})
    start, slope = rng.choice((-1.5, -0.5, 0, 0.5, 2.5)), rng.randint(-1, 1)
    conditions = f"y({2 * start:.0f}/2) = 1, y'({2 * start:.0f}/2) = {slope}"

    def judge(reply: Reply) -> None:
        top, middle, bottom = (function(text, is_real=True) for text in coefficients)

        def field(x: float, y: list[float]) -> list[float]:
            return [y[1], -real((middle({"x": x}) * y[1] + bottom({"x": x}) * y[0]) / top({"x": x}))]

        if abs(top({"x": start})) < 1e-9:
            raise Unjudged("the start is singular")

        # Every start is farther than this from a singular point.
        for reach in (1 / 32, -1 / 32):
            state = [1.0, slope]
            for count in range(32):
                state = runge_kutta(field, start + count * reach / 32, state, reach / 32)
            if not close(complex(evaluate(parse(reply["display"]), {"x": mp.mpf(start + reach)})), state[0]):
                raise Wrong(f"at x = {start + reach} it is {state[0]}")

    return Problem({"problem": f"desolve([{linear_equation(coefficients)}, {conditions}], x, y)"}, judge)


def systems(rng: random.Random) -> Problem:
    """Two nonlinear equations, forwards or backwards, against mpmath's Taylor method."""
    rates = [f"{rng.choice(RATES)} - {rng.choice(RATES)}" for _ in range(2)]
    start, side, values = rng.randint(-1, 1), rng.choice((-1, 1)), [rng.randint(-1, 2) for _ in range(2)]
    equations = f"y' = {rates[0]}, z' = {rates[1]}, y({start}) = {values[0]}, z({start}) = {values[1]}"

    def judge(reply: Reply) -> None:
        trees = [parse(rate) for rate in rates]

        def field(t: mp.mpf, state: list[mp.mpf]) -> list[mp.mpf]:
            return [side * evaluate(tree, {"x": start + side * t, "y": state[0], "z": state[1]}) for tree in trees]

        with mp.workdps(16):
            require_digits(reply, mp.odefun(field, 0, values)(0.5))

    return Problem({"problem": f"ndsolve([{equations}], x, [y, z], at={start} + {side}/2)"}, judge)


def planted(rng: random.Random) -> Problem:
    """A stiff problem or a boundary problem, whose solution is a known curve."""
    curve, end = rng.choice(CURVES), rng.randint(1, 3)
    at = [f"subst({curve}, x = {x})" for x in (0, end)]
    if rng.random() < 0.5:
        pull = f"{10 ** rng.randint(0, 7)}*(y^3 + y - ({curve})^3 - ({curve}))"
        equations = f"y' = diff({curve}, x) - {pull}, y(0) = {at[0]}"
    else:
        pull = f"{rng.choice((0, 1, 9))}*(y - ({curve})) + {rng.randint(0, 1)}*(atan(y) - atan({curve}))"
        equations = f"y'' = diff({curve}, x, 2) + {pull}, y(0) = {at[0]}, y({end}) = {at[1]}"

    def judge(reply: Reply) -> None:
        require_digits(reply, [evaluate(parse(curve), {"x": mp.mpf(2 * end) / 3})])

    return Problem({"problem": f"ndsolve([{equations}], x, y, at={2 * end}/3)"}, judge)


def switched(rng: random.Random) -> Problem:
    """A forcing term with corners or jumps, against quadrature between them."""
    forcing, rate, end = rng.choice(FORCINGS), rng.randint(-2, 1), rng.choice((-9, -5, 3, 7, 11))

    def judge(reply: Reply) -> None:
        tree, x = parse(forcing), mp.mpf(end) / 4
        corners = [mp.mpf(k) / 2 * mp.sign(x) for k in range(int(2 * abs(x)) + 1)]
        gain = mp.quad(lambda t: mp.exp(-rate * t) * evaluate(tree, {"x": t}), [*corners, x])
        require_digits(reply, [mp.exp(rate * x) * (mp.pi + gain)])

    return Problem({"problem": f"ndsolve([y' = {rate}*y + {forcing}, y(0) = pi], x, y, at={end}/4)"}, judge)


FAMILIES = {"bases": bases, "fitted": fitted, "systems": systems, "planted": planted, "switched": switched}
