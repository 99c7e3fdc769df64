"""Decides whether a reply meets a case's `expect`: right, declined or wrong. See README.md."""

import re
from collections import Counter

import mpmath as mp

from judge_calculus import judge_antiderivative, judge_ode
from judge_printed import judge_printed
from judge_sets import is_solved_for, judge_periodic, judge_region
from judge_values import DECLINED, RIGHT, WRONG, Outcome, Record, judge_value
from mathexpr import OutsideDomain, Tree, Unreadable, leaves, parse, rational, unknown_functions, variables, walk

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
    "solved_for",
)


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
        return (
            judge_printed(expect["prints"], reply["printed"])
            if "printed" in reply
            else (DECLINED, "not run as a script")
        )
    got = _read(reply["display"])
    if "antiderivative" in expect:
        return judge_antiderivative(parse(expect["antiderivative"]), got)
    if "ode" in expect:
        return judge_ode(expect, got)
    if "region" in expect:
        if "solved_for" in expect and not is_solved_for(expect["solved_for"], got):
            return DECLINED, "not solved for the variable"
        return judge_region(parse(expect["region"]), got)
    if "periodic" in expect:
        return judge_periodic([parse(text) for text in expect["periodic"]], got)
    want = parse(expect["value"]) if "value" in expect else ("set", *map(parse, expect["set"]))
    outcome = judge_value(want, got, expect)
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
        outcome, reason = (RIGHT, "") if wanted == got else judge_value(parse(wanted), _read(got), expect)
        outcomes.append((outcome, f"data.{name} = {got}: {reason}" if reason else ""))
    return max(outcomes, key=lambda found: (RIGHT, DECLINED, WRONG).index(found[0]))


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
