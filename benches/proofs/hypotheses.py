"""Families of claims with hypotheses. Each gives two: one meant to hold, and one that just fails."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from z3_peer import decide

Pair = tuple[str, str]
BISECTIONS = 12
SECONDS_FOR_A_BOUND = 0.1


def claim(hypotheses: list[str], conclusion: str) -> str:
    return "; ".join([*(f"assume({hypothesis})" for hypothesis in hypotheses), conclusion])


def coefficient(random: Random) -> int:
    return random.choice([-3, -2, -1, -1, 1, 1, 2, 3, 5])


def polynomial(random: Random, names: list[str], degree: int, count: int, least: int = 0) -> str:
    def term() -> str:
        return "*".join([f"({coefficient(random)})", *random.choices(names, k=random.randint(least, degree))])

    return f"({' + '.join([f'({coefficient(random)})*{random.choice(names)}', *(term() for _ in range(count - 1))])})"


def margin(random: Random) -> str:
    return f"1/10^{random.choice([3, 6, 9])}"


def shifted_variables(random: Random) -> list[str]:
    """Each is zero at a coordinate that is no small integer, and may be irrational."""
    names = "xyz"[: random.choice([1, 2, 2, 2, 3, 3])]
    centres = [f"({Fraction(random.randint(-20, 20), random.choice([3, 7, 11]))})" for _ in names]
    return [f"({name}^2 - 2)" if random.random() < 0.1 else f"({name} - {at})" for name, at in zip(names, centres)]


def tight_at_a_point(random: Random) -> Pair:
    """Squares and multiples of the hypotheses, which are all zero at one point."""
    names = shifted_variables(random)

    def vanishing() -> str:
        return polynomial(random, names, random.choice([1, 1, 2]), 2, least=1)

    hypotheses, terms = [], [f"{vanishing()}^2" for _ in range(random.randint(1, 2))]
    for relation in random.choices([">=", ">=", ">", "="], k=random.randint(1, 2)):
        side = vanishing()
        hypotheses.append(f"{side} {relation} 0")
        terms.append(f"{vanishing() if relation == '=' else random.randint(1, 4)}*{side}")
    total = " + ".join(terms)
    spoiled = [f"{total} >= {margin(random)}", f"{total} + {margin(random)}*{vanishing()} >= 0", f"{total} > 0"]
    return claim(hypotheses, f"{total} >= 0"), claim(hypotheses, random.choice(spoiled))


def from_equations(random: Random) -> Pair:
    """A combination of the hypotheses, one of which is given as a power or a product."""
    names = shifted_variables(random)
    sides = [polynomial(random, names, 2, 3, least=1) for _ in range(random.randint(1, min(2, len(names))))]
    total = " + ".join(f"{polynomial(random, names, 1, 2)}*{side}" for side in sides)
    disguise = random.choice(["{0} = 0", "{0}^2 = 0", "{0}*({1}^2 + 1) = 0", "abs({0}) <= 0"])
    hypotheses = [disguise.format(sides[0], names[0]), *(f"{side} = 0" for side in sides[1:])]
    error = random.choice([margin(random), f"{margin(random)}*{names[-1]}"])
    return claim(hypotheses, f"{total} = 0"), claim(hypotheses, f"{total} = {error}")


def composed(random: Random, names: list[str]) -> str:
    first, second = (polynomial(random, names, random.choice([1, 2]), 2) for _ in range(2))
    shapes = ["{0}*{1}", "abs({0}) + {1}", "sqrt({0}) - {1}", "{1} - 2*sqrt({0})", "max({0}, {1})", "min({0}, {1})"]
    return random.choice([*shapes, "{0}/{1}", "{0}/({1}^2 + 1)", "{0}*abs({1})", "sqrt(abs({0})) + {1}"]).format(
        first, second
    )


def beside_the_minimum(random: Random) -> Pair:
    """Bounds on each side of a function's infimum, which Z3 finds by bisection."""
    names = list("xy"[: random.choice([1, 2, 2])])
    hypotheses = [
        f"{' + '.join(f'{name}^2' for name in names)} {random.choice(['<=', '<', '='])} {random.randint(1, 6)}"
    ]
    if random.random() < 0.7:
        relation = random.choice([">= 0", "> 0", "<= 1", "!= 0"])
        hypotheses.append(f"{random.choice([composed(random, names), polynomial(random, names, 2, 2)])} {relation}")
    function = composed(random, names)

    low, high = Fraction(-64), Fraction(64)
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        holds = decide(claim(hypotheses, f"{function} >= {middle}"), SECONDS_FOR_A_BOUND)
        if holds is None:
            break
        low, high = (middle, high) if holds else (low, middle)
    return claim(hypotheses, f"{function} >= {low}"), claim(hypotheses, f"{function} >= {high}")


def residues(random: Random) -> Pair:
    """The remainders that a polynomial takes on a class, and the same without one of them."""
    modulus, step = random.choice([3, 4, 5, 6, 8, 9, 12]), random.choice([2, 3, 4, 6])
    start, coefficients = random.randrange(step), [random.randint(-6, 6) for _ in range(random.choice([2, 2, 3]))]
    formula = " + ".join(f"({c})*n^{k}" for k, c in enumerate(coefficients, 1))
    values = (sum(c * n**k for k, c in enumerate(coefficients, 1)) for n in range(start, start + step * modulus, step))
    taken = sorted({value % modulus for value in values})
    hypotheses = ["n, integer", f"mod(n, {step}) = {start}", *random.choice([[], ["n > 1000"], ["n < -7"]])]

    def among(remainders: list[int]) -> str:
        return claim(hypotheses, " or ".join(f"mod({formula}, {modulus}) = {r}" for r in remainders))

    return among(taken), among(random.sample(taken, len(taken) - 1) or [modulus])


def lattice_points(random: Random) -> Pair:
    """The exact minimum of a polynomial on the integer points of a disc or a curve, and one more."""
    terms = [(coefficient(random), random.randint(0, 2), random.randint(0, 1)) for _ in range(3)]
    formula = " + ".join(f"({c})" + "*m" * i + "*n" * j for c, i, j in terms)
    size = random.randint(2, 40)
    region, has = random.choice(
        [
            (f"m^2 + 2*n^2 <= {size}", lambda m, n: m * m + 2 * n * n <= size),
            (f"m*n = {size}", lambda m, n: m * n == size),
            (f"abs(2*m - 1) + abs(3*n) < {size}", lambda m, n: abs(2 * m - 1) + abs(3 * n) < size),
        ]
    )
    points = (point for point in product(range(-size, size + 1), repeat=2) if has(*point))
    least = min(sum(prod((c, m**i, n**j)) for c, i, j in terms) for m, n in points)
    hypotheses = ["m, integer", "n, integer", region]
    return claim(hypotheses, f"{formula} >= {least}"), claim(hypotheses, f"{formula} > {least}")


FAMILIES: list[Callable[[Random], Pair]] = [
    tight_at_a_point,
    from_equations,
    beside_the_minimum,
    residues,
    lattice_points,
]
