"""Limits, series, sums and transforms, judged by values near the point, by adding terms, and by
quadrature. Each parameter is given negative, zero and boundary values."""

import cmath
import random
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, product
from typing import Any

import mpmath as mp

from floats import close, function
from problem import Problem, Reply, Unjudged, Wrong

# isort: split
from mathexpr import OutsideDomain, evaluate, parse

PARAMETERS = (-2, -1, -0.5, 0, 0.5, 1, 2, 3)


def holds(reply: Reply, point: Mapping[str, float]) -> bool:
    """Whether the conditions of the reply are met."""
    for condition in reply.get("conditions", []):
        try:
            if condition.endswith(" in Z"):
                if function(condition.removesuffix(" in Z"))(point) % 1:
                    return False
            elif not function(condition)(point):
                return False
        except OutsideDomain:
            return False
    return True


def values_of_a(formula: str) -> tuple[float, ...]:
    return PARAMETERS if "(a)" in formula else (1,)


def require(verdicts: Iterator[bool]) -> None:
    """Runs every comparison, of which at least one must have been possible."""
    if not any(list(verdicts)):
        raise Unjudged("no point could be compared")


def coefficient(rng: random.Random, has_parameter: bool = True) -> str:
    choices = ["1", "1", "2", "3", "-1", "-2", "1/2"] + ["a", "a"] * has_parameter
    return f"({rng.choice(choices)})"


# Limits and series

COMMON = "sin cos tan exp ln sqrt atan asinh abs sinh erf asin".split()
RARE = "gamma digamma floor ceil sign acos acosh atanh acot tanh Ei Si Ci erfc LambertW".split()


def smooth(rng: random.Random, small: str, depth: int) -> str:
    """A function of a small quantity, which may have a pole, a corner or a cut there."""
    c = coefficient(rng)
    if depth == 0:
        power = rng.choice([1, 1, 2, 3])
        return rng.choice([small, f"{c}*{small}^{power}", f"({c} + {small})", f"({c}/{small})"])
    u, v = smooth(rng, small, depth - 1), smooth(rng, small, rng.randrange(depth))
    name = rng.choice(COMMON if rng.random() < 0.7 else RARE)
    return rng.choice(
        [
            *[f"{name}({u})"] * 3,
            f"({u} - {v})",
            f"({u})*({v})",
            f"({u})/({v})",
            f"ln(1 + {u})",
            f"(exp({u}) - 1)",
            f"({u})^({v})",
            f"(1 + {u})^({c}/{small})",
        ]
    )


def beside_cut(rng: random.Random, small: str) -> str:
    name = rng.choice("ln sqrt asin acos atan asinh acosh atanh Ei Ci LambertW".split())
    unit, across = ("i", "1") if name in ("atan", "asinh") else ("1", "i")
    along = rng.choice(["0", small, f"sin({small})", f"-{small}^2"])
    off = f"{coefficient(rng, False)}*{across}*{small}^{rng.choice([1, 2, 3, 7])}"
    return f"{name}(({rng.choice([-3, -2, 2])} + {along})*{unit} + {off})"


def precisely(formula: str, point: Mapping[str, Any]) -> Any:
    return evaluate(parse(formula), {name: mp.mpmathify(z) for name, z in point.items()})


def limits(rng: random.Random) -> Problem:
    where, side = rng.choice([("0, +", 1), ("0, -", -1), ("inf", 1), ("-inf", -1)])
    is_far = "inf" in where
    small = "(1/x)" if is_far else "x"
    f = beside_cut(rng, small) if rng.random() < 0.2 else smooth(rng, small, rng.randint(1, 3))

    def compare(reply: Reply, a: float) -> bool:
        if not holds(reply, {"a": a}):
            return False
        try:
            claimed = precisely(reply["display"], {"a": a})
            near, nearer = (
                precisely(f, {"a": a, "x": side * mp.mpf(10) ** (digits if is_far else -digits)}) for digits in (8, 16)
            )
        except OutsideDomain:
            return False
        has_settled = abs(near - nearer) < 1e-5 * (1 + abs(nearer))
        explodes = abs(nearer) > 1e3 * abs(near) > 1e6
        if mp.isinf(claimed) or mp.isnan(claimed):
            is_opposite = claimed in (mp.inf, -mp.inf) and mp.re(nearer) * claimed < 0
            is_wrong = has_settled or explodes and is_opposite
        else:
            is_wrong = explodes or has_settled and abs(nearer - claimed) > 1e-3 * (1 + abs(nearer))
        if is_wrong:
            raise Wrong(f"at a = {a} the values are {mp.nstr(near, 8)} and {mp.nstr(nearer, 8)}")
        return bool(has_settled or explodes)

    def judge(reply: Reply) -> None:
        with mp.workdps(200):
            require(compare(reply, a) for a in values_of_a(f))

    return Problem({"problem": f"limit({f}, x, {where})"}, judge)


def series(rng: random.Random) -> Problem:
    f = beside_cut(rng, "x") if rng.random() < 0.15 else smooth(rng, "x", rng.randint(1, 2))
    order, side = rng.randint(0, 3), rng.choice([1, -1])

    def compare(reply: Reply, a: float) -> bool:
        if not holds(reply, {"a": a, "x": side * 1e-8}):
            return False
        remainder = f"(({f}) - ({reply['display']}))/x^{order}"
        try:
            near, nearer = (
                abs(precisely(remainder, {"a": a, "x": side * mp.mpf(10) ** -digits})) for digits in (8, 16)
            )
        except OutsideDomain:
            return False
        if nearer > 1e-6 and nearer > 0.9 * near:
            raise Wrong(f"at a = {a} the remainder over x^{order} is {mp.nstr(nearer, 8)}")
        return True

    def judge(reply: Reply) -> None:
        with mp.workdps(200):
            require(compare(reply, a) for a in values_of_a(f))

    relation = ">" if side > 0 else "<"
    return Problem({"problem": f"assume(x {relation} 0); taylor({f}, x, 0, {order})"}, judge)


# Sums


def finite_term(rng: random.Random) -> str:
    c, m = coefficient(rng), rng.randint(1, 13)
    shape = rng.choice(["1/(K + C)", "1/(sqrt(K) - M)", "C^K*K", "atan(K - M)", "1/(K^2 + C)"])
    shape = shape.replace("C", c).replace("M", str(rng.randint(1, 5)))
    return rng.choice(
        [
            f"{shape.replace('K', 'k')} - {shape.replace('K', '(k + 1)')}",
            f"(k + {coefficient(rng)})^{rng.randint(0, 3)}*{c}^k",
            f"1/((k + {c})*(k + {c} + {rng.randint(1, 3)}))",
            f"{rng.choice(['sin', 'cos'])}({m}*pi*k/{rng.choice(['n', '3', '(n + 1)'])} + {c})",
            f"sin({c}*k)^{rng.randint(1, 2)}",
            f"{c}^k*binomial(n, k)*binomial(k, {m})",
            f"{c}^k*binomial(n, k)*(k - {m})^{rng.randint(0, 2)}",
            f"(-1)^k*binomial({c} + {m}, k)",
            f"binomial(n, k)*binomial({m}, k)",
            f"{c}^(k - n)*(n - {m} - k)",
        ]
    )


def finite_sums(rng: random.Random) -> Problem:
    term = finite_term(rng)
    # Conventions differ on a binomial of two negative integers.
    start = rng.choice([0, 1, 1, 2] if "binomial" in term else [0, 1, 1, 2, -2])
    end = rng.choice(["n", "n", "n", "n + 2", "2*n", "n - 1"])
    ends = [-2, -1, 0, 1, 2, *rng.sample(range(3, 27), 5)]
    term_at, end_at = function(term), function(end)

    def compare(reply: Reply, claim: Callable[..., Any], a: float, n: int) -> bool:
        point = {"a": a, "n": n}
        if not holds(reply, point):
            return False
        try:
            terms = [term_at({**point, "k": k}) for k in range(start, round(end_at(point)) + 1)]
            claimed = claim(point)
        except OutsideDomain:
            return False
        if abs(claimed - sum(terms)) > 1e-7 * (1 + sum(map(abs, terms))):
            raise Wrong(f"at {point} the sum is {sum(terms)}, not {claimed}")
        return True

    def judge(reply: Reply) -> None:
        claim = function(reply["display"])
        require(compare(reply, claim, a, n) for a, n in product(values_of_a(term), ends))

    return Problem({"problem": f"sum({term}, k, {start}, {end})"}, judge)


def infinite_sums(rng: random.Random) -> Problem:
    """Terms that decay geometrically, so that a few hundred of them are the sum."""
    c, late = coefficient(rng), rng.randint(5, 90)
    ratio = rng.choice(["(a)", "((a)/3)", "(1/2)", "(-2/3)", "(3/4)"])
    step = rng.randint(1, 6)
    weight = rng.choice(
        [
            f"(k + {c})^{rng.randint(0, 2)}",
            f"1/(k + {rng.randint(1, 4)}/{rng.randint(1, 2)})",
            f"1/factorial({step}*k + {rng.randint(0, step)})",
            f"cos({c}*k)",
            f"floor(k/{late})",
            f"abs(k/{late} - 1)",
            "binomial(2*k, k)/4^k",
        ]
    )
    peak = f" + exp(-(k/3 - {late // 3})^2)" if rng.random() < 0.1 else ""
    term, start = f"{weight}*{ratio}^k{peak}", rng.randint(0, 2)
    horizon = late + 15 if peak or "floor" in weight else 8
    term_at = function(term)

    def compare(reply: Reply, a: float) -> bool:
        if not holds(reply, {"a": a}):
            return False
        try:
            terms = []
            for k in range(start, 160):
                terms.append(term_at({"a": a, "k": k}))
                if k > horizon and not 1e-12 <= max(map(abs, terms[-4:])) < 1e6:
                    break
            claimed = function(reply["display"])({"a": a})
        except OutsideDomain:
            return False
        if not max(map(abs, terms[-4:])) < 1e-12:
            return False
        if not close(claimed, sum(terms), 1e-7):
            raise Wrong(f"at a = {a} the sum is {sum(terms)}, not {claimed}")
        return True

    def judge(reply: Reply) -> None:
        require(compare(reply, a) for a in rng.sample(PARAMETERS, 2 if "(a)" in term else 1))

    return Problem({"problem": f"sum({term}, k, {start}, inf)"}, judge)


# Transforms

GAUSS = [(float(node), float(weight)) for node, weight in zip(*mp.gauss_quadrature(7))]

# Every step lies at one of these times, and little is left of an integrand after the last.
CUTS = (0, 1 / 3, 0.5, 2 / 3, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 13)


def laplace_integral(f: str, a: float, s: float) -> complex:
    f_at, total = function(f), 0j
    for low, high in pairwise(CUTS):
        half = (high - low) / 2
        for node, weight in GAUSS:
            t = low + half * (node + 1)
            total += half * weight * f_at({"a": a, "t": t}) * cmath.exp(-s * t)
    return total


def judge_pair(reply: Reply, f: str, transformed: str, values: list[float], s: float) -> None:
    def compare(a: float) -> bool:
        if not holds(reply, {"a": a, "s": s}):
            return False
        try:
            wanted = function(transformed)({"a": a, "s": s})
            found = laplace_integral(f, a, s)
        except OutsideDomain:
            return False
        if abs(found - wanted) > 1e-4 * abs(wanted) + 1e-11:
            raise Wrong(f"at a = {a}, s = {s} the integral is {found}, not {wanted}")
        return True

    require(compare(a) for a in values)


def laplace(rng: random.Random) -> Problem:
    def piece() -> str:
        c, delay = coefficient(rng), rng.choice(["1", "2", "(a)", "(-1)"])
        wave = rng.choice(["1", "t", "t^2", f"sin({c}*t)", f"exp({c}*t/3)", f"cosh({c}*t/3)"])
        step = f"Heaviside({rng.choice([c, '1', '1'])}*t - {delay})"
        other = f"Heaviside({rng.randint(1, 3)} - t)"
        return f"{wave}*{rng.choice(['1', step, step, f'{step}*{other}', f'abs(t - {delay})'])}"

    f = " + ".join(piece() for _ in range(rng.randint(1, 2)))
    values = rng.sample([-2.0, -1, 0, 1, 2], 2 if "(a)" in f else 1)
    return Problem(
        {"problem": f"laplace({f}, t, s)"},
        lambda reply: judge_pair(reply, f, reply["display"], values, 3.5),
    )


def inverse_laplace(rng: random.Random) -> Problem:
    def delay() -> str:
        shift = f"exp(-{rng.choice(['1', '2', '(1/2)', '(a)'])}*s)"
        return rng.choice(["1", shift, f"(1 - {shift})", f"(2 + {shift})"])

    def divisor() -> str:
        c = coefficient(rng)
        return rng.choice(["s", f"(s + {c}/3)", f"(s^2 + {c}/3)", f"({c}*s + 1/3)"])

    transformed = f"{delay()}*{delay()}/({divisor()}*{divisor()})"
    values = rng.sample([-1.0, 0, 1, 2], 2 if "(a)" in transformed else 1)
    return Problem(
        {"problem": f"ilaplace({transformed}, s, t)"},
        lambda reply: judge_pair(reply, reply["display"], transformed, values, 3.5),
    )


FAMILIES = {
    "limits": limits,
    "series": series,
    "finite_sums": finite_sums,
    "infinite_sums": infinite_sums,
    "laplace": laplace,
    "inverse_laplace": inverse_laplace,
}
