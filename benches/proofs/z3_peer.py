"""Puts a claim with hypotheses to Z3, which is asked for a point where it fails."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

Term = Any

ARITHMETIC: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
RELATIONS: dict[type, Callable[[Term, Term], Term]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Unsupported(Exception):
    """The claim has a function that Z3's arithmetic lacks."""


def as_python(text: str) -> ast.expr:
    text = re.sub(r"(?<![<>!])=", "==", text).replace("^", "**")
    try:
        return ast.parse(re.sub(r"\bmod\b(?!\()", "%", text).strip(), mode="eval").body
    except SyntaxError as error:
        raise Unsupported(text) from error


def as_real(term: Term) -> Term:
    return z3.ToReal(term) if z3.is_int(term) else term


def as_fraction(term: Term) -> Fraction | None:
    value = z3.simplify(as_real(term))
    return value.as_fraction() if z3.is_rational_value(value) else None


class Translation:
    """`needs` says that every part is defined and real, which is where Axiom judges a claim."""

    def __init__(self) -> None:
        self.integers: set[str] = set()
        self.needs: list[Term] = []

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int(value)):
                return z3.IntVal(value)
            case ast.Name(name) if name not in ("pi", "e"):
                return z3.Int(name) if name in self.integers else z3.Real(name)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.term(operand)
            case ast.BinOp(left, op, right):
                return self.binary(op, self.term(left), self.term(right))
            case ast.BoolOp(op, values):
                return (z3.And if isinstance(op, ast.And) else z3.Or)([self.term(value) for value in values])
            case ast.Compare(first, ops, rest):
                sides = [self.term(side) for side in (first, *rest)]
                return z3.And([RELATIONS[type(op)](a, b) for op, a, b in zip(ops, sides, sides[1:])])
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, [self.term(argument) for argument in arguments])
        raise Unsupported(ast.unparse(node))

    def binary(self, op: ast.operator, left: Term, right: Term) -> Term:
        if type(op) in ARITHMETIC:
            return ARITHMETIC[type(op)](left, right)
        if isinstance(op, ast.Pow):
            return self.power(left, right)
        self.needs.append(right != 0)
        if isinstance(op, ast.Div):
            return as_real(left) / as_real(right)
        if not (z3.is_int(left) and z3.is_int(right)):
            raise Unsupported("a remainder of real numbers")
        # Z3's remainder is never negative, and Axiom's has the sign of the modulus.
        return z3.If(z3.Or(right > 0, left % right == 0), left % right, left % right + right)

    def power(self, base: Term, exponent: Term) -> Term:
        value = as_fraction(exponent)
        if value is None:
            return base**exponent
        if value.denominator > 1:
            root = z3.FreshReal()
            self.needs += [root >= 0, z3.Product([root] * value.denominator) == base]
            base = root
        whole = z3.Product([base] * abs(value.numerator)) if value else z3.IntVal(1)
        return whole if value >= 0 else self.binary(ast.Div(), z3.IntVal(1), whole)

    def call(self, name: str, arguments: list[Term]) -> Term:
        match name, arguments:
            case "sqrt", [u]:
                return self.power(u, z3.Q(1, 2))
            case "abs", [u]:
                return z3.If(u >= 0, u, -u)
            case "floor", [u]:
                return z3.ToInt(as_real(u))
            case "mod", [u, modulus]:
                return self.binary(ast.Mod(), u, modulus)
            case "max" | "min", _:
                beats = operator.ge if name == "max" else operator.le
                return reduce(lambda a, b: z3.If(beats(a, b), a, b), map(as_real, arguments))
        raise Unsupported(name)


def decide(claim: str, seconds: float) -> bool | None:
    """Whether the last statement follows from the `assume`s before it. `None` if Z3 cannot tell."""
    *hypotheses, conclusion = claim.split(";")
    translation, stated = Translation(), []
    try:
        for hypothesis in hypotheses:
            inside = hypothesis.strip().removeprefix("assume(").removesuffix(")")
            if declared := re.fullmatch(r"(\w+), integer", inside):
                translation.integers.add(declared[1])
            else:
                stated.append(translation.term(as_python(inside)))
        stated.append(z3.Not(translation.term(as_python(conclusion))))
    except Unsupported:
        return None

    solver = z3.Solver()
    solver.set(timeout=round(1000 * seconds))
    solver.add(*stated, *translation.needs)
    return {"unsat": True, "sat": False}.get(str(solver.check()))
