"""Judges antiderivatives and solutions of differential equations, by numerical derivatives."""

import re

import mpmath as mp

from judge_values import DECLINED, RIGHT, WRONG, Outcome, Record, is_close, sample_points, sampled_values
from mathexpr import OutsideDomain, Point, Tree, Unreadable, Value, evaluate, parse, variables


def _derivative(tree: Tree, point: Point, order: int = 1) -> Value:
    return mp.diff(lambda x: evaluate(tree, {**point, "x": x}), point["x"], order)


def judge_antiderivative(integrand: Tree, got: Tree) -> Outcome:
    """Parameters are positive and x takes both signs, wherever the integrand is real."""
    if got[0] == "list":
        raise Unreadable("a list")
    for point, value in sampled_values(
        integrand, sample_points(variables(integrand) | variables(got) | {"x"}, {}, {"x"}), 16
    ):
        try:
            if is_close(value, _derivative(got, point), 25):
                continue
        except OutsideDomain:
            pass
        return WRONG, f"derivative differs at x={mp.nstr(point['x'], 4)}"
    return RIGHT, ""


def judge_ode(expect: Record, got: Tree) -> Outcome:
    """Each branch must satisfy the equation somewhere (general solutions are local), and one must be general."""
    residual = parse(expect["ode"])
    orders = {name: int(name[1:] or 0) for name in variables(residual) if re.fullmatch(r"y\d?", name)}

    def satisfied(branch: Tree, point: Point) -> bool:
        try:
            state = {name: _derivative(branch, point, order) for name, order in orders.items()}
            return abs(evaluate(residual, {**point, **state})) <= 1e-25 * (1 + sum(map(abs, state.values())))
        except OutsideDomain:
            return False

    freedom = 0
    for branch in got[1:] if got[0] in ("set", "list") else (got,):
        if "y" in variables(branch):
            if not _satisfied_implicitly(residual, branch, expect):
                return WRONG, "does not satisfy the equation"
            freedom = max(freedom, 1)
            continue
        points = sample_points((variables(residual) | variables(branch) | {"x"}) - set(orders), expect, count=32)
        if not (point := next((point for point in points if satisfied(branch, point)), None)):
            return WRONG, "does not satisfy the equation"
        freedom = max(freedom, _freedom(branch, point, sorted(variables(branch) - variables(residual) - {"x"})))
    return (RIGHT, "") if freedom >= expect.get("constants", 0) else (DECLINED, "not the general solution")


def _satisfied_implicitly(residual: Tree, relation: Tree, expect: Record) -> bool:
    """A first-order equation against `F(x, y) = c1`: along a level curve, y' is -F_x/F_y."""
    constants = variables(relation) - variables(residual) - {"x", "y"}
    sides = [side for side in relation[1:] if relation[0] == "=" and not variables(side) & constants]
    is_level_curve = len(constants) == 1 and len(sides) == 1 and ("name", *constants) in relation[1:]
    if "y2" in variables(residual) or not is_level_curve:
        raise Unreadable("implicit, and not of the form F(x, y) = c1")

    def partial(point: Point, name: str) -> Value:
        return mp.diff(lambda t: evaluate(sides[0], {**point, name: t}), point[name])

    for point in sample_points((variables(residual) | {"x", "y"}) - {"y1"}, expect, count=32):
        try:
            slope = -partial(point, "x") / partial(point, "y")
            if abs(evaluate(residual, {**point, "y1": slope})) <= 1e-25 * (1 + abs(slope)):
                return True
        except (OutsideDomain, ZeroDivisionError):
            continue
    return False


def _freedom(solution: Tree, point: Point, constants: list[str]) -> int:
    """How many of the constants change the solution independently of each other."""
    if not constants:
        return 0
    slopes = mp.matrix(
        [
            [
                mp.diff(
                    lambda c: evaluate(solution, {**point, "x": point["x"] + mp.mpf(k) / 100, name: c}), point[name]
                )
                for name in constants
            ]
            for k in range(len(constants))
        ]
    )
    sizes = mp.svd(slopes, compute_uv=False)
    return sum(size > 1e-40 * max(1e-10, max(sizes)) for size in sizes)
