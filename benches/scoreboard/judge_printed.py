"""Judges what a script printed."""

import re

import mpmath as mp

from judge_values import RIGHT, WRONG, Outcome, judge_value
from mathexpr import RELATIONS, Tree, Unreadable, parse, unknown_functions, walk

FLOAT = re.compile(r"(?<![\w.])(\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+)")
PRINTED_DIGITS = 8


def judge_printed(wanted: str, printed: str) -> Outcome:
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
    return judge_value(want, got, {"digits": PRINTED_DIGITS + 1} if has_float else {})[0] == RIGHT
