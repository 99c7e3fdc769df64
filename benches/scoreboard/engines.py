"""The engines that the scoreboard can drive. Each is one warm process, asked a line at a time over a pipe."""

import json
import os
import re
import resource
import select
import signal
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge_values import Record

MEMORY_CAP = 4 << 30
UNSOLVED = {"success": False, "error": {"code": "unsolved"}}
REFUSED = {"success": False, "error": {"code": "undefined"}}


class Engine(ABC):
    """`answer` matches a whole reply, its first group being the result. `hello` is a request that warms the process."""

    answer = rb"(.*)\n"
    hello: str

    def __init__(self, command: list[str], seconds: float) -> None:
        self.command, self.seconds = command, seconds
        self.process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def request(self, case: Record) -> str | None:
        """The line to send, or None where the case cannot be put to this engine."""

    @abstractmethod
    def envelope(self, raw: str, case: Record) -> Record:
        """The reply in the shape of Axiom's."""

    def ready(self) -> None:
        if self.process is None:
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={**os.environ, "AXIOM_EVAL_TIMEOUT_MS": str(int(self.seconds * 1000))},
                start_new_session=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
            )
            if self.ask(self.hello, 60) is None:
                sys.exit(f"{self.command[0]} did not answer its first request")

    def ask(self, request: str, seconds: float | None = None) -> str | None:
        """The raw reply, or None where the engine died or overran its limit by a second."""
        assert self.process and self.process.stdin and self.process.stdout
        deadline, heard = time.monotonic() + (seconds or self.seconds + 1), b""
        unsent = (request + "\n").encode(errors="replace")
        try:
            while unsent:
                unsent = unsent[self.process.stdin.write(unsent) :]
        except BrokenPipeError:
            self.stop()
            return None
        while not (found := re.match(self.answer, heard)):
            waiting = select.select([self.process.stdout], [], [], max(0, deadline - time.monotonic()))[0]
            if not waiting or not (chunk := self.process.stdout.read(1 << 20)) or len(heard) > 1 << 22:
                self.stop()
                return None
            heard += chunk
        return found[1].decode(errors="replace")

    def stop(self) -> None:
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.process = None


class Axiom(Engine):
    hello = '{"problem": "1+1"}'

    def request(self, case: Record) -> str | None:
        return json.dumps({key: case[key] for key in ("problem", "claim") if key in case} | case.get("options", {}))

    def envelope(self, raw: str, case: Record) -> Record:
        return json.loads(raw)


class SymPy(Axiom):
    def request(self, case: Record) -> str | None:
        return json.dumps(case) if "problem" in case and "fields" not in case["expect"] else None


class Giac(Engine):
    """The problem goes in as typed, as axiom-math passes it on."""

    hello, answer = "1+1", rb"(?s)(?:Welcome.*?0>> |(?!Welcome))[^\n]*\n(.*)\n\d+>> $"
    fresh = "restart:; all_trig_solutions:=1:; with_sqrt(0):; 0"

    def ready(self) -> None:
        super().ready()
        self.ask(self.fresh)
        super().ready()

    def request(self, case: Record) -> str | None:
        if "problem" not in case or "fields" in case["expect"]:
            return None
        text = re.sub(r"\bC\(", "comb(", re.sub(r"[\x00-\x1f]", " ", case["problem"].replace("\n", ";")))
        text = text.replace("digamma(", "Psi(").replace("gamma(", "Gamma(").replace("zeta(", "Zeta(")
        return "[" + re.sub(r";\s*", ",", text) + "][-1]" if text.startswith("assume(") else text or " "

    def envelope(self, raw: str, case: Record) -> Record:
        raw = raw.split("\n")[-1]
        if ";" in case["problem"]:
            raw = split_items(raw)[-1]
        if re.search(r'^"|^Done$|undef|Error|bounded_function', raw):
            return REFUSED if "undef" in raw or "bounded" in raw else UNSOLVED
        text = re.sub(r"\bW\(", "LambertW(", raw.replace("list[", "[").replace("matrix[", "[").replace("√", "sqrt"))
        text = re.sub(r"\+(?:[^+]*\*)?order_size\([^()]*\)(?:/[^+]*)?$", "", text)
        if residue := re.fullmatch(r"\(?(-?\d+)\)? % (\d+)", text):
            text = str(int(residue[1]) % int(residue[2]))
        if "region" in case["expect"] and text.startswith("["):
            text = {"[]": "false", "[x]": "true"}.get(text) or " or ".join(
                item if re.search("[<>]", item) else "x=" + item for item in split_items(text[1:-1])
            )
        if text.startswith("[") and re.search("desolve|rsolve", case["problem"]) and len(split_items(text[1:-1])) == 1:
            text = text[1:-1]
        if text == "[]" and "desolve" in case["problem"]:
            return UNSOLVED
        if text == "infinity" and case["expect"].get("value") != "inf":
            return REFUSED
        if case["expect"].get("value") in ("true", "false"):
            text = {"0": "false", "1": "true"}.get(text, text)
        return {"success": True, "display": text}


class Integrator(Engine):
    """A peer that is given the indefinite integrals only."""

    template: str

    def request(self, case: Record) -> str | None:
        integrand = case["expect"].get("antiderivative")
        return integrand and self.template % re.sub(r"\bpi\b", "%pi", integrand.replace("ln(", "log("))

    def envelope(self, raw: str, case: Record) -> Record:
        text = re.sub(r"::[\w()]+|\s|%(?=pi\b|e\b|i\b)", "", raw).replace("pi()", "pi")
        text = re.sub(r"complex\((-?\d+),(-?\d+)\)", r"(\1+\2*i)", text).replace("expintegral_ei", "Ei")
        if re.search(r"integra|failed|^$", text):
            return UNSOLVED
        return {"success": True, "display": split_items(text[1:-1])[0] if text.startswith("[") else text}


class Maxima(Integrator):
    hello = 'display2d:false$ linel:1000000$ assume_pos:true$ assume_pos_pred:lambda([s],symbolp(s) and s#x)$ print("<<",1,">>")$'
    template = 'print("<<",block([r:errcatch(integrate(%s,x))],if r=[] then failed else r[1]),">>")$'
    answer = rb"(?s).*?<<(.*?)>>"


class FriCAS(Integrator):
    hello = ')set messages type off\n)set messages autoload off\nintegrate(1/(x^3+1),x);\nPRINC("<<1>>"::Symbol)$Lisp;TERPRI()$Lisp;'
    template = (
        'r:="failed";\nr:=unparse(integrate(%s,x)::InputForm);\nPRINC(concat(["<","<",r,">",">"]))$Lisp;TERPRI()$Lisp;'
    )
    answer = rb"(?s).*?<<(.*?)>>"


def split_items(text: str) -> list[str]:
    items, depth = [""], 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if letter == "," and depth == 0:
            items.append("")
        else:
            items[-1] += letter
    return items


@contextmanager
def open_engine(name: str, seconds: float) -> Iterator[Engine]:
    peers: dict[str, tuple[Callable[[list[str], float], Engine], list[str]]] = {
        "giac": (Giac, ["giac"]),
        "maxima": (Maxima, ["maxima", "--very-quiet"]),
        "fricas": (FriCAS, ["fricas", "-nosman"]),
        "sympy": (SymPy, [sys.executable, str(Path(__file__).with_name("sympy_peer.py"))]),
    }
    kind, command = peers.get(name, (Axiom, [name, "batch"]))
    engine = kind(command, seconds)
    try:
        yield engine
    finally:
        engine.stop()
