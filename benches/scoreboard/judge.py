"""Decides whether a reply meets a case's `expect`: right, declined or wrong. See README.md."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import mpmath as mp

from mathexpr import (
    RELATIONS,
    OutsideDomain,
    Point,
    Tree,
    Unreadable,
    Value,
    evaluate,
    leaves,
    parse,
    rational,
    unknown_functions,
    variables,
    walk,
)

Record = dict[str, Any]
Outcome = tuple[str, str]

RIGHT, DECLINED, WRONG = "right", "declined", "wrong"
KINDS = (
    "value",
    "set",
    "periodic",
    "region",
    "antiderivative",
    "ode",
    "fields",
    "prints",
    "verdict",
    "refuse",
    "survive",
)
MODIFIERS = (
    "digits",
    "positive",
    "integers",
    "max_leaves",
    "factors",
    "expanded",
    "or_refuse",
    "constants",
    "best_leaves",
    "split",
)
FLOAT = re.compile(r"(?<![\w.])(\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+)")
PRINTED_DIGITS = 8


def judge(expect: Record, reply: Record | None, problem: str = "") -> Outcome:
    """Returns (outcome, reason). `reply` is the engine's envelope, or None where it hung or died."""
    if reply is None:
        return DECLINED, "HUNG OR DIED"
    code = (reply.get("error") or {}).get("code")
    if code == "internal":
        return DECLINED, "internal error"
    if "success" not in reply and "evaluated" not in reply:
        return DECLINED, "not an envelope"
    if "survive" in expect:
        return RIGHT, ""
    if not reply.get("evaluated", reply.get("success")):
        clear = code not in ("timeout", "unsolved")
        return (
            (RIGHT, "")
            if clear and ("refuse" in expect or expect.get("or_refuse"))
            else (DECLINED, code or "undecided")
        )
    if "refuse" in expect:
        echoed = re.search(r"(?i)\b(sum|product|limit|integra\w+)\(", reply.get("display", ""))
        return (DECLINED, "unevaluated") if echoed else (WRONG, "should have been refused")
    if "verdict" in expect:
        return (RIGHT, "") if reply.get("verified") == expect["verdict"] else (WRONG, "opposite verdict")
    # A mismatch can be cancellation in this judge, so it must persist at a far higher precision.
    for precision in (60 + expect.get("digits", 0), 400 + expect.get("digits", 0)):
        try:
            with mp.workdps(precision):
                outcome = _answer(expect, reply, problem)
        except (Unreadable, OutsideDomain, ArithmeticError, RecursionError, TypeError, KeyError, ValueError) as error:
            return DECLINED, f"unreadable: {error!r}"
        if outcome[0] != WRONG:
            break
    return outcome


def is_tidy(expect: Record, reply: Record) -> bool:
    """A right antiderivative at most twice the size of the best known one, and free of `i`."""
    tree = parse(reply["display"])
    return leaves(tree) <= 2 * expect["best_leaves"] + 2 and ("name", "i") not in walk(tree)


def _read(text: object) -> Tree:
    tree = parse(str(text))
    if unknown := unknown_functions(tree):
        raise Unreadable(", ".join(sorted(unknown)))
    return tree


def _answer(expect: Record, reply: Record, problem: str) -> Outcome:
    if "fields" in expect:
        return _fields(expect, reply.get("data") or {})
    if "prints" in expect:
        return _prints(expect["prints"], reply["printed"]) if "printed" in reply else (DECLINED, "not run as a script")
    got = _read(reply["display"])
    if "antiderivative" in expect:
        return _antiderivative(parse(expect["antiderivative"]), got)
    if "ode" in expect:
        return _ode(expect, got)
    if "region" in expect:
        return _region(parse(expect["region"]), got)
    if "periodic" in expect:
        return _periodic([parse(text) for text in expect["periodic"]], got)
    want = parse(expect["value"]) if "value" in expect else ("set", *map(parse, expect["set"]))
    outcome = _equal(want, got, expect)
    if outcome[0] == RIGHT and _unevaluated(want, got, expect, problem):
        return DECLINED, "not evaluated"
    return _form(got, expect) if outcome[0] == RIGHT else outcome


def _is_number(tree: Tree) -> bool:
    """A whole number, a decimal or a reduced fraction, written out."""
    parts = [node for node in walk(tree) if node[0] != "neg"]
    if [node[0] for node in parts] == ["/", "num", "num"]:
        return (value := rational(tree)) is not None and str(value.denominator) == parts[1][1]
    return len(parts) == 1 and parts[0][0] == "num"


def _unevaluated(want: Tree, got: Tree, expect: Record, problem: str) -> bool:
    """Equal in value is not enough where the answer is the question again, or a number is left as a formula."""

    def labels(tree: Tree) -> Counter[object]:
        return Counter(node if node[0] in ("num", "name") else node[0] for node in walk(tree))

    number_asked = "digits" not in expect or re.match(r"(evalf|approx|N|to_decimal)\(", problem)
    if _is_number(want) and "factors" not in expect and number_asked and not _is_number(got):
        return True
    try:
        asked = parse(problem.split(";")[-1])
    except (Unreadable, RecursionError):
        return False
    return got in asked[1:2] + (asked,) and labels(got) != labels(want) and not _is_number(got)


def _fields(expect: Record, data: Record) -> Outcome:
    outcomes = []
    for name, wanted in expect["fields"].items():
        if name not in data:
            outcomes.append((DECLINED, f"no data.{name}"))
            continue
        wanted, got = (re.sub("['\"]", "", str(value)) for value in (wanted, data[name]))
        outcome, reason = (RIGHT, "") if wanted == got else _equal(parse(wanted), _read(got), expect)
        outcomes.append((outcome, f"data.{name} = {got}: {reason}" if reason else ""))
    return max(outcomes, key=lambda found: (RIGHT, DECLINED, WRONG).index(found[0]))


def _prints(wanted: str, printed: str) -> Outcome:
    """Each line must be the same text, or have the same values in the same places."""
    want_lines, got_lines = wanted.rstrip().splitlines(), printed.rstrip().splitlines()
    if len(want_lines) != len(got_lines):
        return WRONG, f"{len(got_lines)} lines for {len(want_lines)}"
    for want, got in zip(want_lines, got_lines):
        if _same_text(want, got):
            continue
        want_items, got_items = _printed_items(want), _printed_items(got)
        if len(want_items) != len(got_items) or not all(map(_same_item, want_items, got_items)):
            return WRONG, f"printed {got!r} for {want!r}"
    return RIGHT, ""


def _same_text(want: str, got: str) -> bool:
    """Equal but for the last digits of floats."""
    want_parts, got_parts = FLOAT.split(want.rstrip()), FLOAT.split(got.rstrip())
    floats = zip(map(mp.mpf, want_parts[1::2]), map(mp.mpf, got_parts[1::2]))
    return want_parts[::2] == got_parts[::2] and all(
        abs(a - b) <= abs(a) * mp.mpf(10) ** -PRINTED_DIGITS for a, b in floats
    )


def _printed_items(line: str) -> list[str]:
    """The words and values of a line: it is cut at spaces that are outside brackets and not beside an operator."""
    items: list[str] = []
    depth, continues = 0, False
    for word in line.split():
        is_operator = word in ("+", "-", "*", "/", "<", "<=", ">", ">=", "&", "|")
        if items and (depth > 0 or continues or is_operator):
            items[-1] += " " + word
        else:
            items.append(word)
        depth += sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
        continues = is_operator
    return items


def _same_item(want: str, got: str) -> bool:
    def read(text: str) -> Tree:
        # A dict is read as a set of equations.
        text = text.rstrip(",:").replace(":", "=").replace(",)", ")").replace("&", "and").replace("|", "or")
        return parse(re.sub(r"\b[IE]\b", lambda constant: constant[0].lower(), text))

    try:
        return _same_text(want, got) or _same_value(read(want), read(got))
    except Unreadable:
        return False


def _same_value(want: Tree, got: Tree) -> bool:
    """Containers, relations and unknown functions are compared part by part, and formulas by value."""
    if want == got:
        return True
    if want[0] == got[0] and want[0] not in ("num", "name") and len(want) == len(got):
        if want[0] in ("set", "and", "or"):
            table = [[_same_value(a, b) for b in got[1:]] for a in want[1:]]
            return all(map(any, table)) and all(map(any, zip(*table)))
        if all(map(_same_value, want[1:], got[1:])):
            return True
    if {want[0], got[0]} & {"list", "set", "and", "or", *RELATIONS}:
        return False
    if unknown_functions(want) or unknown_functions(got):
        return False
    has_float = any(node[0] == "num" and not node[1].isdigit() for node in walk(want))
    return _equal(want, got, {"digits": PRINTED_DIGITS + 1} if has_float else {})[0] == RIGHT


def _points(names: set[str], expect: Record, signed: set[str] | None = None, count: int = 64) -> Iterator[Point]:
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


def _values(tree: Tree, points: Iterable[Point], wanted: int = 24) -> list[tuple[Point, Value]]:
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


def _close(a: Value, b: Value, digits: int) -> bool:
    if isinstance(a, bool) or isinstance(b, bool):
        return a is b
    if not (mp.isfinite(a) and mp.isfinite(b)):
        return a == b
    # An expected value as small as the working precision is a zero with rounding noise.
    zero = a == 0 or (mp.mp.dps >= 400 and abs(mp.log10(abs(a)) + mp.mp.dps) < 15)
    return abs(a - b) <= mp.mpf(10) ** (1 - digits) * (1 if zero else abs(a))


def _equal(want: Tree, got: Tree, expect: Record) -> Outcome:
    if want[0] == "set":
        return _same_members(want[1:], got[1:] if got[0] in ("set", "list") else (got,), expect)
    if want[0] == "list" or got[0] in ("list", "set"):
        if want[0] != "list" or got[0] not in ("list", "set") or len(want) != len(got):
            return DECLINED, "another shape"
        outcomes = [_equal(a, b, expect) for a, b in zip(want[1:], got[1:])]
        return max(outcomes, key=lambda found: (RIGHT, DECLINED, WRONG).index(found[0]), default=(RIGHT, ""))
    exact = rational(want), rational(got)
    decimal = any(node[0] == "num" and not node[1].isdigit() for node in walk(got))
    if None not in exact and "digits" not in expect and (exact[0] == exact[1] or not decimal):
        return (RIGHT, "") if exact[0] == exact[1] else (WRONG, "another value")
    outcome = RIGHT, ""
    for point, value in _values(want, _points(variables(want) | variables(got), expect)):
        try:
            mine = evaluate(got, point)
        except OutsideDomain:
            return WRONG, "undefined where the expected value is not"
        if not _close(value, mine, expect.get("digits", 40)):
            if not (decimal and _close(value, mine, _digits_shown(got))):
                return WRONG, "another value" + "".join(f" at {k}={mp.nstr(v, 4)}" for k, v in point.items())
            outcome = DECLINED, "too few digits"
    return outcome


def _digits_shown(tree: Tree) -> int:
    """How many digits a rounded answer vouches for: all that a lone number prints, six in a formula."""
    numbers = [node[1] for node in walk(tree) if node[0] in ("num", "name")]
    return max(2, len(re.sub(r"^[0.]*|\.|[eE].*", "", numbers[0]))) if len(numbers) == 1 else 6


def _same_members(wanted: Sequence[Tree], members: Sequence[Tree], expect: Record) -> Outcome:
    table = [[_equal(a, b, expect)[0] for b in members] for a in wanted]
    if any(all(cell == WRONG for cell in row) for row in table):
        return WRONG, "a solution is missing"
    if any(all(row[k] == WRONG for row in table) for k in range(len(members))):
        return WRONG, "a solution too many"
    return (RIGHT, "") if all(RIGHT in row for row in table) else (DECLINED, "too few digits, or another shape")


def _factors(tree: Tree) -> list[Tree]:
    if tree[0] in ("*", "/", "neg"):
        return [factor for child in tree[1:] for factor in _factors(child)]
    return _factors(tree[1]) if tree[0] == "^" and rational(tree[2]) is not None else [tree]


def _form(got: Tree, expect: Record) -> Outcome:
    if leaves(got) > expect.get("max_leaves", mp.inf):
        return DECLINED, "not simplified"
    if expect.get("split") and got[0] not in ("+", "-"):
        return DECLINED, "not split into partial fractions"
    if "factors" in expect:
        found = {f for f in _factors(got) if (variables(f) if variables(got) else f != ("num", "1"))}
        if len(found) != expect["factors"]:
            return DECLINED, "not fully factored"
    inside = [child for node in walk(got) for child in {"*": node[1:], "^": node[1:2]}.get(node[0], ())]
    if expect.get("expanded") and any(child[0] in ("+", "-") and variables(child) for child in inside):
        return DECLINED, "not expanded"
    return RIGHT, ""


def _derivative(tree: Tree, point: Point, order: int = 1) -> Value:
    return mp.diff(lambda x: evaluate(tree, {**point, "x": x}), point["x"], order)


def _antiderivative(integrand: Tree, got: Tree) -> Outcome:
    """Parameters are positive and x takes both signs, wherever the integrand is real."""
    if got[0] == "list":
        raise Unreadable("a list")
    for point, value in _values(integrand, _points(variables(integrand) | variables(got) | {"x"}, {}, {"x"}), 16):
        try:
            if _close(value, _derivative(got, point), 25):
                continue
        except OutsideDomain:
            pass
        return WRONG, f"derivative differs at x={mp.nstr(point['x'], 4)}"
    return RIGHT, ""


def _ode(expect: Record, got: Tree) -> Outcome:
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
            raise Unreadable("implicit")
        points = _points((variables(residual) | variables(branch) | {"x"}) - set(orders), expect, count=32)
        if not (point := next((point for point in points if satisfied(branch, point)), None)):
            return WRONG, "does not satisfy the equation"
        freedom = max(freedom, _freedom(branch, point, sorted(variables(branch) - variables(residual) - {"x"})))
    return (RIGHT, "") if freedom >= expect.get("constants", 0) else (DECLINED, "not the general solution")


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


def _region(want: Tree, got: Tree) -> Outcome:
    names = variables(want) | variables(got)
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


def _periodic(wanted: Sequence[Tree], got: Tree) -> Outcome:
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
