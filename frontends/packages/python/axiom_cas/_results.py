"""Typed views of the envelopes that the binary sends."""

import base64
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, cast

Envelope = dict[str, Any]


class AxiomError(Exception):
    """There is no answer. `code` is that of the envelope: `syntax`, `unsolved`, `timeout`, `limit` and so on."""

    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        # All three go to the base class, so that the error can be pickled on its way out of a process pool.
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message


@dataclass(frozen=True, repr=False)
class _Result:
    envelope: Envelope
    """The whole reply, as `--json` prints it."""

    @property
    def conditions(self) -> list[str]:
        """What the result takes for granted, such as `n != -1`."""
        return list(self.envelope.get("conditions", []))

    @property
    def warnings(self) -> list[str]:
        return list(self.envelope.get("warnings", []))


class Answer(_Result):
    """The result of `compute`."""

    @property
    def display(self) -> str:
        """The result as text that parses back as input."""
        return str(self.envelope["display"])

    @property
    def latex(self) -> str | None:
        return self.envelope.get("latex")

    @property
    def decimal(self) -> str | None:
        """The digits of an exact number."""
        return self.envelope.get("decimal")

    @property
    def printed(self) -> str:
        """What a script printed."""
        return str(self.envelope.get("printed", ""))

    @property
    def data(self) -> dict[str, Any]:
        """The parts of the result, such as the `solutions` of an equation or the figures of a report."""
        return dict(self.envelope.get("data") or {})

    def __str__(self) -> str:
        return self.display

    def __repr__(self) -> str:
        conditions = f", conditions={self.conditions}" if self.conditions else ""
        return f"Answer({self.display!r}{conditions})"


class Verdict(_Result):
    """The result of `verify`. It is true if the claim holds, and false if it is refuted."""

    @property
    def verified(self) -> bool:
        return bool(self.envelope["verified"])

    @property
    def proof(self) -> Literal["exact", "interval", "sampled"]:
        """`sampled` is agreement at many points, which is not a proof."""
        return cast(Literal["exact", "interval", "sampled"], self.envelope["proof"])

    @property
    def explanation(self) -> str:
        return str(self.envelope["explanation"])

    @property
    def counterexample(self) -> dict[str, str] | None:
        """The values of the variables at which the claim fails."""
        return self.envelope.get("counterexample")

    def __bool__(self) -> bool:
        return self.verified

    def __repr__(self) -> str:
        return f"Verdict({self.verified}, proof={self.proof!r})"


class Picture(_Result):
    """The result of `plot`. A Jupyter notebook shows it."""

    @property
    def caption(self) -> str:
        return str(self.envelope["display"])

    @property
    def image_format(self) -> Literal["png", "svg"]:
        return "png" if "png" in self.envelope else "svg"

    @property
    def image(self) -> bytes:
        """The contents of a file of that format."""
        text: str = self.envelope[self.image_format]
        return base64.b64decode(text) if self.image_format == "png" else text.encode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the image to a file, whose name must not promise the other format."""
        suffix = Path(path).suffix.lower()[1:]
        if suffix in ("png", "svg") and suffix != self.image_format:
            raise ValueError(f"this picture is {self.image_format}: plot it with image_format={suffix!r}")
        Path(path).write_bytes(self.image)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        media_type = "image/png" if self.image_format == "png" else "image/svg+xml"
        return {media_type: self.envelope[self.image_format]}

    def __repr__(self) -> str:
        return f"Picture({self.caption.splitlines()[0]!r})"


@dataclass(frozen=True, repr=False)
class Grade:
    """The result of `grade`. It is true if the answer was shown to equal the gold."""

    envelope: Envelope

    @property
    def correct(self) -> bool:
        return bool(self.envelope["correct"])

    @property
    def answer(self) -> str | None:
        """The final answer, unless the reply has none."""
        return self.envelope.get("answer")

    @property
    def stage(self) -> str | None:
        """How the two were found to agree, such as `same text` or `value`."""
        return self.envelope.get("stage")

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"Grade({self.correct}, answer={self.answer!r})"
