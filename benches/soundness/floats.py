"""Evaluates formulas in hardware floating point, which is a hundred times cheaper than mpmath."""

import cmath
import math
from collections.abc import Callable, Mapping
from typing import Any

import mpmath as mp

import mathexpr
from mathexpr import OutsideDomain, Tree, parse

Point = Mapping[str, complex]
Compiled = Callable[[Point], Any]

# Two numbers this close are equal, and a smaller imaginary part is rounding error.
ROUNDING = 1e-11


def real(z: complex) -> float:
    if abs(z.imag) > ROUNDING * (1 + abs(z)):
        raise OutsideDomain
    return z.real


def close(a: complex, b: complex, tolerance: float = 1e-6) -> bool:
    return a == b or abs(a - b) <= tolerance * (1 + min(abs(a), abs(b)))


def _sign_of_difference(a: complex, b: complex) -> float:
    return 0 if close(a, b, ROUNDING) else real(a) - real(b)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(cmath, name) for name in "sin cos tan atan sinh cosh tanh asinh sqrt exp".split()},
    **{name: mathexpr.FUNCTIONS[name] for name in "+ - * / ^ neg abs list and or".split()},
    "ln": cmath.log,
    "sign": lambda z: z and z / abs(z),
    "floor": lambda z: math.floor(real(z)),
    "ceil": lambda z: math.ceil(real(z)),
    "Heaviside": lambda z: float(real(z) > 0),
    "min": lambda *items: min(map(real, items)),
    "max": lambda *items: max(map(real, items)),
    "=": lambda a, b: close(a, b, ROUNDING),
    "!=": lambda a, b: not close(a, b, ROUNDING),
    "<": lambda a, b: _sign_of_difference(a, b) < 0,
    "<=": lambda a, b: _sign_of_difference(a, b) <= 0,
    ">": lambda a, b: _sign_of_difference(a, b) > 0,
    ">=": lambda a, b: _sign_of_difference(a, b) >= 0,
}


def function(formula: str | Tree, is_real: bool = False) -> Compiled:
    """The formula as a function of a point. It raises `OutsideDomain` where the formula has
    no value or, with `is_real`, where any part of it is not real."""
    inner = _compile(parse(formula) if isinstance(formula, str) else formula, is_real)

    def value_at(point: Point) -> Any:
        try:
            return inner(point)
        except (ZeroDivisionError, ValueError, OverflowError) as error:
            raise OutsideDomain from error

    return value_at


def _compile(tree: Tree, is_real: bool) -> Compiled:
    head = tree[0]
    if head == "name" and tree[1] not in mathexpr.CONSTANTS:
        return lambda point: point[tree[1]]
    if head in ("num", "name"):
        constant = _by_mpmath(tree, {}, is_real=False)
        return lambda _: constant
    if head == "piecewise":
        return _piecewise([_compile(child, is_real) for child in tree[1:]])
    if head not in _FUNCTIONS:
        return lambda point: _by_mpmath(tree, point, is_real)

    apply, arguments = _FUNCTIONS[head], [_compile(child, is_real) for child in tree[1:]]

    def value_at(point: Point) -> Any:
        value = apply(*[argument(point) for argument in arguments])
        # A negative zero as the imaginary part would choose the other side of a branch cut.
        is_complex = isinstance(value, complex)
        return real(value) if is_complex and (is_real or value.imag == 0) else value

    return value_at


def _piecewise(parts: list[Compiled]) -> Compiled:
    def value_at(point: Point) -> Any:
        for condition, branch in zip(parts[::2], parts[1::2]):
            if condition(point):
                return branch(point)
        if len(parts) % 2 == 0:
            raise OutsideDomain
        return parts[-1](point)

    return value_at


def _by_mpmath(tree: Tree, point: Point, is_real: bool) -> Any:
    value = mathexpr.evaluate(tree, {name: mp.mpmathify(z) for name, z in point.items()}, is_real)
    if isinstance(value, bool | list):
        return value
    return complex(value) if isinstance(value, mp.mpc) else float(value)
