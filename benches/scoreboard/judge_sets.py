"""Judges regions and periodic families of solutions, by the points that they hold."""

import random
from collections.abc import Sequence
from itertools import chain, product

import mpmath as mp

from judge_values import DECLINED, RIGHT, WRONG, Outcome
from mathexpr import RELATIONS, OutsideDomain, Point, Tree, Unreadable, Value, evaluate, variables, walk


def is_solved_for(name: str, condition: Tree) -> bool:
    """Whether the unknown stands alone on its side of every relation."""
    sides = (side for node in walk(condition) if node[0] in RELATIONS for side in node[1:])
    return all(side == ("name", name) or name not in variables(side) for side in sides)


def judge_region(want: Tree, got: Tree) -> Outcome:
    names = variables(want) | variables(got)
    if len(names) > 1:
        return _region_on_a_grid(want, got, sorted(names))
    if any(side[0] != "name" and variables(side) for node in walk(got) if node[0] in RELATIONS for side in node[1:]):
        return DECLINED, "not solved for the variable"
    edges = [
        evaluate(side, {})
        for tree in (want, got)
        for node in walk(tree)
        if node[0] in RELATIONS
        for side in node[1:]
        if not variables(side)
    ]
    edges = [mp.re(edge) for edge in edges if mp.isfinite(edge)] + [mp.mpf(0)]
    inexact = any(
        node[0] == "num" and len(node[1]) > 8 and "." in node[1] for tree in (want, got) for node in walk(tree)
    )
    for x in [edge + mp.mpf(step) for edge in edges for step in ("-1e3", "-1e-6", "1e-6", "1e3", "0")[: 5 - inexact]]:
        point = dict.fromkeys(names, x)
        mine = evaluate(got, point)
        if not isinstance(mine, bool):
            raise Unreadable("not a condition")
        if evaluate(want, point) != mine:
            return WRONG, f"differs at {mp.nstr(x, 8)}"
    return RIGHT, ""


def _region_on_a_grid(want: Tree, got: Tree, names: list[str]) -> Outcome:
    """Several variables or parameters. The grid of halves lands on many boundaries, so strictness counts too."""

    def holds(tree: Tree, point: Point) -> Value:
        try:
            return evaluate(tree, point)
        except OutsideDomain:
            return False

    draw = random.Random(7)
    rows = [
        [draw.randint(-8, 8) / 2 if turn % 2 else draw.uniform(-1, 1) * (1, 5, 30)[turn % 3] for _ in names]
        for turn in range(1200)
    ]
    for row in chain(product(range(-2, 3), repeat=len(names)), rows):
        point = dict(zip(names, map(mp.mpf, row)))
        if not isinstance(mine := holds(got, point), bool):
            raise Unreadable("not a condition")
        if holds(want, point) != mine:
            return WRONG, "differs" + "".join(f" at {k}={mp.nstr(v, 4)}" for k, v in point.items())
    return RIGHT, ""


def judge_periodic(wanted: Sequence[Tree], got: Tree) -> Outcome:
    def points(families: Sequence[Tree]) -> set[int]:
        values = (evaluate(f, dict.fromkeys(variables(f), mp.mpf(n))) for f in families for n in range(-130, 131))
        return {int(mp.nint(mp.re(v) * 10**7 + 0.123)) for v in values if abs(v) < 20.123 and abs(mp.im(v)) < 1e-20}

    mine, theirs = points(got[1:] if got[0] in ("set", "list") else (got,)), points(wanted)
    if mine == theirs:
        return RIGHT, ""
    return (
        (DECLINED, "principal solutions only")
        if mine and mine < theirs and not variables(got)
        else (WRONG, "other points")
    )
