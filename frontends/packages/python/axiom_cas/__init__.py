"""Exact mathematics: an answer is right, or it is not given.

>>> import axiom_cas
>>> axiom_cas.compute("diff(x^3, x)").display
'3*x^2'

Each call goes to a warm process of the `axiom` binary, and may come from any thread or from a forked child.
Where there is no answer, `AxiomError` says why. `timeout` is in seconds.
"""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral
from typing import Literal

from ._pool import ask, close
from ._results import Answer, AxiomError, Grade, Picture, Verdict

__all__ = [
    "Answer",
    "AxiomError",
    "Grade",
    "Picture",
    "Verdict",
    "close",
    "compute",
    "grade",
    "grade_answer",
    "plot",
    "verify",
]

_TIMEOUT = 10.0


def compute(
    problem: str,
    *,
    domain: Literal["real", "complex", "numeric", "exact"] | None = None,
    language: Literal["auto", "formula", "python", "wolfram"] | None = None,
    precision: int | None = None,
    steps: bool = False,
    data: Mapping[str, str] | None = None,
    timeout: float = _TIMEOUT,
) -> Answer:
    """Solves a problem, or runs a script. `data` maps names to tables as CSV text."""
    options = {"domain": domain, "language": language, "precision": precision, "steps": steps}
    return Answer(ask({"problem": problem, "data": _tables(data), **options}, timeout))


def verify(
    claim: str,
    *,
    method: Literal["numeric", "symbolic", "both"] | None = None,
    data: Mapping[str, str] | None = None,
    timeout: float = _TIMEOUT,
) -> Verdict:
    """Proves or refutes a claim. One that is not decided raises `AxiomError`, so that it never passes for false."""
    return Verdict(ask({"claim": claim, "method": method, "data": _tables(data)}, timeout))


def plot(
    expression: str,
    *,
    image_format: Literal["png", "svg"] = "png",
    data: Mapping[str, str] | None = None,
    timeout: float = _TIMEOUT,
    **options: str | float | None,
) -> Picture:
    """Draws functions, curves or data. The options are the tool's: `x_min`, `kind`, `title` and so on."""
    # These keys would make the line another kind of request, or would not reach the tool.
    for name in options.keys() & {"problem", "claim", "gold", "id"}:
        raise AxiomError("bad_argument", f"plot has no argument `{name}`")
    request = {"expression": expression, "image_format": image_format, "data": _tables(data), **options}
    return Picture(ask(request, timeout))


def grade(*, gold: str | int, reply: str, lenient: bool = False, timeout: float = _TIMEOUT) -> Grade:
    """Finds the final answer in a model's reply, and compares it with the gold answer, as the benchmark does.

    With `lenient`, a closing `+ C` or `O(…)` is dropped.
    """
    return Grade(ask({"gold": _text(gold), "reply": reply, "lenient": lenient}, timeout))


def grade_answer(*, gold: str | int, answer: str | int, lenient: bool = False, timeout: float = _TIMEOUT) -> Grade:
    """As `grade`, for a final answer that stands alone."""
    return Grade(ask({"gold": _text(gold), "answer": _text(answer), "lenient": lenient}, timeout))


def _tables(data: Mapping[str, str] | None) -> dict[str, str] | None:
    return None if data is None else dict(data)


def _text(answer: object) -> object:
    """An integer as text. Whatever else is not text is left for the binary to refuse."""
    if isinstance(answer, bool):
        return str(answer)
    # `str` refuses an integer of more than 4,300 digits.
    return str(Decimal(int(answer))) if isinstance(answer, Integral) else answer
