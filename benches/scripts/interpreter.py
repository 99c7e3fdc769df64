"""Puts a script to the engine."""

import json

from engines import Engine
from judge_values import Record


def run(engine: Engine, source: str, language: str | None = "python", seconds: float | None = None) -> Record | None:
    """The reply, or None where the process died or hung. The next call then starts another."""
    engine.ready()
    raw = engine.ask(json.dumps({"problem": source} | ({"language": language} if language else {})), seconds)
    return None if raw is None else json.loads(raw)
