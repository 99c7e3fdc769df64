"""Initial-value problems with kinks, poles and roots, judged by the Runge-Kutta method."""

import random
from collections.abc import Callable

from floats import close, function, real
from integrals import is_claimed, value_at
from problem import Problem, Reply, Unjudged, Wrong

# isort: split
from mathexpr import OutsideDomain

State = list[float]
Field = Callable[[float, State], State]

# The corners of these lie on multiples of 1/2, where a step of the method ends, or are mild.
FORCINGS = (
    "abs(x)", "abs(x - 1)", "abs(2*x + 1)", "sign(x - 1/2)", "Heaviside(x - 1)", "x*Heaviside(-x)",
    "max(x, 0)", "min(x, 1)", "abs(sin(pi*x))", "abs(cos(pi*x))", "x*abs(x)", "abs(x^2 - 1)",
    "floor(x)", "1", "x", "exp(x)", "sin(x)",
)  # fmt: skip
NONLINEAR = (
    "y^2", "y^3", "sqrt(y)", "y^2 + 1", "1/y", "exp(y)", "exp(-y)", "sqrt(4 - y^2)", "y*(1 - y)",
    "abs(y)", "y^(3/2)", "y^(1/3)",
)  # fmt: skip
STEP = 1 / 32


def runge_kutta(field: Field, x: float, state: State, step: float) -> State:
    """One step of the classical method. The field is read just inside it, to stay off a jump."""

    def rate(fraction: float, slopes: State) -> State:
        inside = x + step * min(max(fraction, 1e-8), 1 - 1e-8)
        return field(inside, [value + fraction * step * slope for value, slope in zip(state, slopes)])

    first = rate(0, state)
    second = rate(0.5, first)
    third = rate(0.5, second)
    fourth = rate(1, third)
    return [y + step * (a + 2 * b + 2 * c + d) / 6 for y, a, b, c, d in zip(state, first, second, third, fourth)]


def trajectory(field: Field, x: float, state: State, step: float) -> dict[float, float]:
    """The solution at multiples of 1/4 for two units, or for as long as it is tame."""
    values = {}
    for _ in range(round(2 / abs(step))):
        try:
            before, state = field(x + step / 2, state), runge_kutta(field, x, state, step)
            after = field(x + step / 2, state)
        except OutsideDomain:
            break
        # Where the slope changes this fast with the state, a singularity is near.
        if len(state) == 1 and abs(after[0] - before[0]) > 0.15 * abs(before[0]) + 0.001:
            break
        x += step
        if (4 * x).is_integer():
            values[x] = state[0]
    return values


def initial_value_problem(highest: str, start: float, values: State) -> Problem:
    """`highest` is the highest derivative in terms of `x`, `y` and `y'`."""
    names = ["y", "y'", "y''"]
    conditions = ", ".join(f"{name}({int(2 * start)}/2) = {value}" for name, value in zip(names, values))
    problem = f"desolve([{names[len(values)]} = {highest}, {conditions}], x, y)"

    def judge(reply: Reply) -> None:
        if "=" in reply["display"].replace("<=", "").replace("!=", "") or reply["display"].startswith("{"):
            raise Unjudged("not one explicit solution")
        rate = function(highest, is_real=True)

        def field(x: float, state: State) -> State:
            return [*state[1:], real(rate({"x": x, **dict(zip(names, state))}))]

        wanted = trajectory(field, start, values, STEP) | trajectory(field, start, values, -STEP)
        claimed = [x for x in wanted if is_claimed(reply, {"x": x})]
        if not claimed:
            raise Unjudged("no point to compare")
        for x in claimed:
            if not close(value_at(reply, {"x": x}), wanted[x], 1e-3):
                raise Wrong(f"at x = {x} it is {wanted[x]}")

    return Problem({"problem": problem}, judge)


def forced(rng: random.Random) -> Problem:
    """A linear equation of the first or second order."""
    order = rng.choice((1, 1, 2))
    terms = [f"{rng.choice((-2, -1, 0, 1))}*{name}" for name in ("y", "y'")[:order]]
    terms += [f"{rng.choice((-1, 1, 2))}*{forcing}" for forcing in rng.sample(FORCINGS, rng.choice((1, 1, 2)))]
    start = rng.choice((-1, -0.5, 0, 0, 1))
    return initial_value_problem(" + ".join(terms), start, [rng.randint(-2, 2) for _ in range(order)])


def separable(rng: random.Random) -> Problem:
    """The solution may blow up, or reach a value where the equation is singular."""
    factor = rng.choice(("1", "-1", "-2", "x", "-x", "abs(x)", "cos(x)", "(x - 1)", "sign(x)"))
    start = rng.choice((-1, 0, 0.5, 1))
    return initial_value_problem(f"{factor}*({rng.choice(NONLINEAR)})", start, [rng.choice((-1, 1, 1, 3))])


FAMILIES = {"forced": forced, "separable": separable}
