"""SymPy behind the batch protocol. The common verbs are mapped to the calls that a SymPy user would make."""

import json
import re
import sys
from typing import Any

import sympy as sp
from sympy.printing.str import StrPrinter

from judge_values import Record
from mathexpr import Tree, parse

Symbolic = Any  # SymPy has no type information.

NAMES = {"pi": sp.pi, "e": sp.E, "i": sp.I, "inf": sp.oo}
PLAIN: dict[str, Any] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "neg": lambda a: -a,
    "list": lambda *a: list(a),
    "=": lambda a, b: sp.Eq(a, b, evaluate=False),
    "<": sp.Lt,
    "<=": sp.Le,
    ">": sp.Gt,
    ">=": sp.Ge,
    "abs": sp.Abs,
    "ceil": sp.ceiling,
    "C": sp.binomial,
    "comb": sp.binomial,
    "partfrac": sp.apart,
    "det": lambda m: sp.Matrix(m).det(),
    "inv": lambda m: sp.Matrix(m).inv().tolist(),
    "cbrt": lambda a: sp.real_root(a, 3),
    "sum": lambda f, k, a, b: sp.summation(f, (k, a, b)),
    "product": lambda f, k, a, b: sp.product(f, (k, a, b)),
    "integrate": lambda f, x, *ends: sp.integrate(f, (x, *ends)),
    "limit": lambda f, x, a, side=0: sp.limit(f, x, a, {1: "+", -1: "-", 0: "+-"}[side]),
    "taylor": lambda f, at, n: taylor(f, at.lhs, at.rhs, n),
    "laplace": lambda *a: sp.laplace_transform(*a, noconds=True),
    "ilaplace": sp.inverse_laplace_transform,
}


class Display(StrPrinter):
    def _print_Exp1(self, _: Symbolic) -> str:
        return "exp(1)"

    def _print_ImaginaryUnit(self, _: Symbolic) -> str:
        return "i"

    def _print_Piecewise(self, e: Symbolic) -> str:
        return "piecewise(" + ",".join(f"{self._print(c)},{self._print(v)}" for v, c in e.args) + ")"

    def _print_Relational(self, e: Symbolic) -> str:
        return f"({self._print(e.lhs)} {e.rel_op} {self._print(e.rhs)})"

    def _print_And(self, e: Symbolic) -> str:
        return "(" + " and ".join(map(self._print, e.args)) + ")"

    def _print_Or(self, e: Symbolic) -> str:
        return "(" + " or ".join(map(self._print, e.args)) + ")"

    def _print_RootSum(self, e: Symbolic) -> str:
        t = sp.Symbol("t0")
        return f"rootsum({self._print(e.poly.as_expr(t))},t0,{self._print(e.fun(t))})"

    def _print_ComplexRootOf(self, e: Symbolic) -> str:
        return self._print(e.evalf(15))

    def _print_Dummy(self, e: Symbolic) -> str:
        return e.name


def taylor(f: Symbolic, x: Symbolic, centre: Symbolic, order: Symbolic) -> Symbolic:
    found = sp.series(f, x, centre, order + 1).removeO()
    return sp.Add(*(term for term in sp.Add.make_args(found) if centre != 0 or term.as_coeff_exponent(x)[1] <= order))


def solve(equation: Symbolic, unknown: Symbolic, periodic: bool) -> Symbolic:
    if periodic:
        found = sp.solveset(equation, unknown, sp.S.Reals)
        return [part.lamda.expr for part in (found.args if found.is_Union else [found])]
    if isinstance(unknown, list):
        return [[found.get(u, u) for u in unknown] for found in sp.solve(equation, unknown, dict=True)]
    return sp.solve(equation, unknown)


def answer(case: Record) -> str:
    problem = case["problem"]
    positive = re.findall(r"assume\((\w+)\s*>\s*0\)", problem)
    tree = parse(re.sub(r"assume\([^;]*;", "", problem))
    indefinite, is_ode = "antiderivative" in case.get("expect", {}), tree[0] == "desolve"
    x, y = sp.Symbol("x"), sp.Function("y")

    def build(node: Tree) -> Symbolic:
        head = node[0]
        if head == "num":
            return sp.Rational(node[1])
        word = node[1] if head == "name" else head
        if is_ode and re.fullmatch("y'*", word):
            derivative = y(x).diff(x, len(word) - 1)
            return derivative if head == "name" else derivative.subs(x, build(node[1]))
        if head == "name":
            if word in NAMES:
                return NAMES[word]
            if word in positive or (indefinite and word != "x"):
                return sp.Symbol(word, positive=True)
            return sp.Symbol(word, real=True) if tree[0] in ("solve", "simplify", "diff") else sp.Symbol(word)
        args = [build(child) for child in node[1:]]
        if head == "solve":
            return solve(args[0], args[1], "periodic" in case["expect"])
        if head == "desolve":
            ode, *starts = args[0] if isinstance(args[0], list) else [args[0]]
            found = sp.dsolve(ode, y(x), ics={start.lhs: start.rhs for start in starts} or None)
            return (
                [branch.rhs for branch in found]
                if isinstance(found, list)
                else found.rhs
                if found.lhs == y(x)
                else found
            )
        return (PLAIN.get(head) or getattr(sp, head))(*args)

    return Display().doprint(build(tree))


for line in sys.stdin:
    try:
        text = answer(json.loads(line))
        reply = {"success": not re.search(r"\b(nan|zoo|AccumBounds)\b", text), "display": text}
    except Exception as error:  # A peer's every failure counts as a refusal.
        reply = {
            "success": False,
            "display": repr(error),
            "error": {"code": "undefined" if "not exist" in str(error) else "unsolved"},
        }
    print(json.dumps(reply), flush=True)
