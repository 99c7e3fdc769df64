"""Compares two formulas by their values at seeded points."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import mpmath as mp

from mathexpr import OutsideDomain, Point, Tree, Unreadable, Value, evaluate, rational, variables, walk

Record = dict[str, Any]
Outcome = tuple[str, str]

RIGHT, DECLINED, WRONG = "right", "declined", "wrong"


def sample_points(names: set[str], expect: Record, signed: set[str] | None = None, count: int = 64) -> Iterator[Point]:
    """Seeded sample points, of alternating sign and varied size. `signed` limits the variables that may be negative."""
    draw = random.Random(7)
    for index in range(count if names else 1):
        point, turn = {}, index
        for name in sorted(names):
            if name in expect.get("integers", ()) or re.fullmatch(r"n_\d+", name):
                point[name] = mp.mpf(draw.randint(3, 12))
            elif signed is None or name in signed:
                sign = -1 if turn % 2 and not expect.get("positive") else 1
                point[name] = sign * (1, 9, 3)[index // 2 % 3] * mp.mpf(draw.randint(50, 990)) / 997
                turn = turn // 2 if index < 8 else draw.randrange(2)
            else:
                point[name] = 3 * mp.mpf(draw.randint(50, 990)) / 997
        yield point


def sampled_values(tree: Tree, points: Iterable[Point], wanted: int = 24) -> list[tuple[Point, Value]]:
    """(point, value) where `tree` is real all through; failing that, wherever it has a value."""
    points = list(points)
    for real in (True, False):
        found = []
        for point in points:
            try:
                value = evaluate(tree, point, real)
            except OutsideDomain:
                continue
            if isinstance(value, bool) or not point or mp.isfinite(value):
                found.append((point, value))
            if len(found) == wanted:
                break
        if found:
            return found
    raise Unreadable("the expected value is defined at no sample point")


def is_close(a: Value, b: Value, digits: int) -> bool:
    if isinstance(a, bool) or isinstance(b, bool):
        return a is b
    if not (mp.isfinite(a) and mp.isfinite(b)):
        return a == b
    # An expected value as small as the working precision is a zero with rounding noise.
    zero = a == 0 or (mp.mp.dps >= 400 and abs(mp.log10(abs(a)) + mp.mp.dps) < 15)
    return abs(a - b) <= mp.mpf(10) ** (1 - digits) * (1 if zero else abs(a))


def judge_value(want: Tree, got: Tree, expect: Record) -> Outcome:
    if want[0] == "set":
        return _same_members(want[1:], got[1:] if got[0] in ("set", "list") else (got,), expect)
    if want[0] == "list" or got[0] in ("list", "set"):
        if want[0] != "list" or got[0] not in ("list", "set") or len(want) != len(got):
            return DECLINED, "another shape"
        outcomes = [judge_value(a, b, expect) for a, b in zip(want[1:], got[1:])]
        return max(outcomes, key=lambda found: (RIGHT, DECLINED, WRONG).index(found[0]), default=(RIGHT, ""))
    exact = rational(want), rational(got)
    decimal = any(node[0] == "num" and not node[1].isdigit() for node in walk(got))
    if None not in exact and "digits" not in expect and (exact[0] == exact[1] or not decimal):
        return (RIGHT, "") if exact[0] == exact[1] else (WRONG, "another value")
    outcome = RIGHT, ""
    for point, value in sampled_values(want, sample_points(variables(want) | variables(got), expect)):
        try:
            mine = evaluate(got, point)
        except OutsideDomain:
            return WRONG, "undefined where the expected value is not"
        if not is_close(value, mine, expect.get("digits", 40)):
            if not (decimal and is_close(value, mine, _digits_shown(got))):
                return WRONG, "another value" + "".join(f" at {k}={mp.nstr(v, 4)}" for k, v in point.items())
            outcome = DECLINED, "too few digits"
    return outcome


def _digits_shown(tree: Tree) -> int:
    """How many digits a rounded answer vouches for: all that a lone number prints, six in a formula."""
    numbers = [node[1] for node in walk(tree) if node[0] in ("num", "name")]
    return max(2, len(re.sub(r"^[0.]*|\.|[eE].*", "", numbers[0]))) if len(numbers) == 1 else 6


def _same_members(wanted: Sequence[Tree], members: Sequence[Tree], expect: Record) -> Outcome:
    table = [[judge_value(a, b, expect)[0] for b in members] for a in wanted]
    if any(all(cell == WRONG for cell in row) for row in table):
        return WRONG, "a solution is missing"
    if any(all(row[k] == WRONG for row in table) for k in range(len(members))):
        return WRONG, "a solution too many"
    return (RIGHT, "") if all(RIGHT in row for row in table) else (DECLINED, "too few digits, or another shape")
