"""A generated problem, which carries its own oracle."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The reader of answers and the driver of the engine are the scoreboard's.
sys.path.append(str(Path(__file__).resolve().parents[1] / "scoreboard"))

Reply = dict[str, Any]


class Wrong(Exception):
    """The oracle contradicts the answer. The message says where and how."""


class Unjudged(Exception):
    """The oracle cannot tell whether the answer is right."""


@dataclass(frozen=True)
class Problem:
    """`request` is a line of `axiom batch`. `judge` is given every reply that is not a
    refusal, and raises `Wrong` or `Unjudged`, or returns if the answer is right."""

    request: dict[str, Any]
    judge: Callable[[Reply], None]


Family = Callable[[random.Random], Problem]
