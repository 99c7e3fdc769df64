"""Reads `display` syntax into a tree and evaluates it with mpmath, independently of the engine.

A tree is a tuple: ("num", text), ("name", text), or (head, *children) for an operator, a call, "list" or "set".
"""

import re
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import mpmath as mp

Tree = tuple[Any, ...]
Value = Any  # An mpmath number, a truth value or a list of them; mpmath has no type information.
Point = dict[str, Value]

sys.set_int_max_str_digits(0)
sys.setrecursionlimit(20000)


class Unreadable(Exception):
    """The text is not in `display` syntax, or uses a function that is not known here."""


class OutsideDomain(Exception):
    """The expression has no value (or no real one, when that was asked) at this point."""


TOKEN = re.compile(r"\s*(?:((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|([A-Za-z_][A-Za-z_0-9]*'*)|(\*\*|<=|>=|!=|==|\S))")
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
BINDING = {"or": 1, "and": 2, **dict.fromkeys(RELATIONS, 3), "+": 4, "-": 4, "*": 5, "/": 5, "^": 7}
SPELLINGS = {
    "**": "^",
    "==": "=",
    "log": "ln",
    "Abs": "abs",
    "oo": "inf",
    "infinity": "inf",
    "True": "true",
    "False": "false",
    "arctan": "atan",
    "arcsin": "asin",
    "arccos": "acos",
    "Gamma": "gamma",
    "Zeta": "zeta",
    "lambertw": "LambertW",
    "ceiling": "ceil",
    "EulerGamma": "euler_gamma",
    "Catalan": "catalan",
    "Psi": "digamma",
}


def parse(text: str) -> Tree:
    tokens = [
        ("num", n) if n else ("name", SPELLINGS.get(w, w)) if w else ("op", SPELLINGS.get(o, o))
        for n, w, o in TOKEN.findall(text)
    ]
    tokens = [("end", "")] + tokens[::-1]

    def take(symbol: str) -> bool:
        return tokens[-1] == ("op", symbol) and bool(tokens.pop())

    def items(close: str) -> list[Tree]:
        found: list[Tree] = []
        while not take(close):
            if found and not take(","):
                raise Unreadable(f"expected , or {close}")
            found.append(expression(0))
        return found

    def operand() -> Tree:
        if tokens[-1][0] == "end":
            raise Unreadable("ends early")
        kind, word = tokens.pop()
        if kind == "num":
            return kind, word
        if kind == "name":
            return (word, *items(")")) if take("(") else (kind, word)
        if word in "+-":
            inner = expression(6)
            return ("neg", inner) if word == "-" else inner
        if word == "(":
            parts = items(")")
            return parts[0] if len(parts) == 1 else ("list", *parts)
        if word in "[{":
            return ("list", *items("]")) if word == "[" else ("set", *items("}"))
        raise Unreadable(f"unexpected {word}")

    def expression(floor: int) -> Tree:
        left = operand()
        while take("!"):
            left = ("factorial", left)
        while BINDING.get(tokens[-1][1], 0) > floor:
            op = tokens.pop()[1]
            right = expression(6 if op == "^" else BINDING[op])
            chained = op in RELATIONS and left[0] in RELATIONS
            left = ("and", left, (op, left[2], right)) if chained else (op, left, right)
        return left

    tree = expression(0)
    if len(tokens) > 1:
        raise Unreadable(f"unexpected {tokens[-1][1]}")
    return tree


def walk(tree: Tree) -> Iterator[Tree]:
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        if node[0] not in ("num", "name"):
            stack.extend(node[1:])


def leaves(tree: Tree) -> int:
    return sum(node[0] in ("num", "name") for node in walk(tree))


def variables(tree: Tree) -> set[str]:
    bound = {node[2][1] for node in walk(tree) if node[0] in ("rootsum", "rootof") and len(node) == 4}
    return {node[1] for node in walk(tree) if node[0] == "name"} - set(CONSTANTS) - bound


def rational(tree: Tree) -> Fraction | None:
    """The exact value of a tree of numbers and arithmetic, else None."""
    head = tree[0]
    if head == "num":
        return None if re.search(r"[eE][+-]?\d{6}", tree[1]) else Fraction(tree[1])
    if head not in ("neg", "+", "-", "*", "/", "^"):
        return None
    args: list[Any] = [rational(child) for child in tree[1:]]
    if None in args or (head == "/" and args[1] == 0):
        return None
    if head == "^" and (args[1].denominator != 1 or abs(args[1]) > 10**5 or args[0] == 0):
        return None
    return FUNCTIONS[head](*args)


def _real(z: Value) -> Value:
    if abs(mp.im(z)) > mp.eps**0.5 * (1 + abs(z)):
        raise OutsideDomain
    return mp.re(z)


def _compare(test: Callable[[Value], bool]) -> Callable[[Value, Value], bool]:
    def relation(a: Value, b: Value) -> bool:
        a, b = _real(a), _real(b)
        return test(0 if a == b or abs(a - b) < mp.eps**0.6 else a - b)

    return relation


def _surd(z: Value, n: Value) -> Value:
    return -mp.root(-mp.re(z), int(n)) if mp.im(z) == 0 and mp.re(z) < 0 and int(n) % 2 else z ** (1 / n)


CONSTANTS = {
    "pi": mp.pi,
    "e": mp.e,
    "i": mp.j,
    "inf": mp.inf,
    "euler_gamma": mp.euler,
    "catalan": mp.catalan,
    "true": True,
    "false": False,
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{
        name: getattr(mp, name)
        for name in (
            "sin cos tan cot sec csc asin acos atan acot asec acsc sinh cosh tanh coth sech csch asinh acosh atanh acoth "
            "asech acsch sqrt exp sign floor ceil re im arg conj erf erfc erfi zeta factorial binomial polylog digamma "
            "besselj bessely besseli besselk fresnels fresnelc airyai airybi beta harmonic li"
        ).split()
    },
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "neg": lambda a: -a,
    "abs": abs,
    "ln": mp.log,
    "log10": mp.log10,
    "log2": lambda z: mp.log(z, 2),
    "cbrt": lambda z: _surd(z, mp.mpf(3)),
    "surd": _surd,
    "gamma": lambda a, z=None: mp.gamma(a) if z is None else mp.gammainc(a, z),
    "atan2": lambda y, x: mp.atan2(_real(y), _real(x)),
    "LambertW": lambda z, k=0: mp.lambertw(z, int(k)),
    "Ei": mp.ei,
    "Si": mp.si,
    "Ci": mp.ci,
    "Shi": mp.shi,
    "Chi": mp.chi,
    "comb": mp.binomial,
    "hypergeom": mp.hyper,
    "elliptic_f": mp.ellipf,
    "elliptic_e": mp.ellipe,
    "elliptic_k": mp.ellipk,
    "elliptic_pi": mp.ellippi,
    "appellf1": mp.appellf1,
    "hyperu": mp.hyperu,
    "whittakerm": mp.whitm,
    "whittakerw": mp.whitw,
    "expint": mp.expint,
    "polygamma": lambda n, z: mp.psi(int(n), z),
    "loggamma": mp.loggamma,
    "airyaiprime": lambda z: mp.airyai(z, 1),
    "airybiprime": lambda z: mp.airybi(z, 1),
    "not": lambda a: not a,
    "Heaviside": lambda z: mp.mpf(_real(z) > 0),
    "min": lambda *a: min(map(_real, a)),
    "max": lambda *a: max(map(_real, a)),
    "list": lambda *a: list(a),
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "=": _compare(lambda d: d == 0),
    "!=": _compare(lambda d: d != 0),
    "<": _compare(lambda d: d < 0),
    "<=": _compare(lambda d: d <= 0),
    ">": _compare(lambda d: d > 0),
    ">=": _compare(lambda d: d >= 0),
}


def unknown_functions(tree: Tree) -> set[str]:
    return {node[0] for node in walk(tree)} - set(FUNCTIONS) - {"num", "name", "set", "piecewise", "rootsum", "rootof"}


def evaluate(tree: Tree, point: Point, real: bool = False) -> Value:
    """The value at `point`. With `real`, every subexpression must be real."""
    head = tree[0]
    if head == "num":
        return mp.mpf(tree[1])
    if head == "name":
        value = point[tree[1]] if tree[1] in point else CONSTANTS[tree[1]]
        return value if isinstance(value, bool) else +value
    if head == "piecewise":
        for condition, branch in zip(tree[1::2], tree[2::2]):
            if evaluate(condition, point):
                return evaluate(branch, point, real)
        if len(tree) % 2:
            raise OutsideDomain
        return evaluate(tree[-1], point, real)
    if head == "rootsum":
        _, polynomial, (_, name), term = tree
        return mp.fsum(evaluate(term, {**point, name: root}) for root in _roots(polynomial, name, point))
    if head == "rootof":
        _, polynomial, (_, name), (_, index) = tree
        roots = sorted(mp.re(root) for root in _roots(polynomial, name, point) if abs(mp.im(root)) < mp.eps**0.3)
        if not 1 <= int(index) <= len(roots):
            raise OutsideDomain
        return roots[int(index) - 1]
    if head in ("and", "or"):
        # A guard protects what follows it, as in `a > 0 and x < sqrt(a)`.
        first = evaluate(tree[1], point, real)
        return evaluate(tree[2], point, real) if bool(first) == (head == "and") else first
    if head not in FUNCTIONS:
        raise Unreadable(f"unknown function {head}")
    args = [evaluate(child, point, real) for child in tree[1:]]
    if head in ("^", "exp", "sinh", "cosh", "gamma", "factorial") and mp.isfinite(args[-1]) and abs(args[-1]) > 10**9:
        raise OutsideDomain
    try:
        value = FUNCTIONS[head](*args)
    except (ZeroDivisionError, ValueError, OverflowError, mp.libmp.NoConvergence) as error:
        raise OutsideDomain from error
    except TypeError as error:
        raise Unreadable(f"bad arguments of {head}") from error
    if isinstance(value, mp.mpc):
        return _real(value) if real or value.imag == 0 else value
    return value


def _degree(tree: Tree, name: str) -> int:
    if name not in variables(tree) or tree[0] == "name":
        return int(tree == ("name", name))
    if tree[0] == "^":
        return _degree(tree[1], name) * int(rational(tree[2]) or 0)
    degrees = [_degree(child, name) for child in tree[1:]]
    return sum(degrees) if tree[0] == "*" else max(degrees)


def _roots(polynomial: Tree, name: str, point: Point) -> Value:
    coefficients = mp.taylor(lambda t: evaluate(polynomial, {**point, name: t}), 0, _degree(polynomial, name))
    try:
        return mp.polyroots(coefficients[::-1], maxsteps=500, extraprec=mp.mp.prec)
    except mp.libmp.NoConvergence as error:
        raise OutsideDomain from error
