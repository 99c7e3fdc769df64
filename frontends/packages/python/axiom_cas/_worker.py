"""One process of `axiom batch`, which keeps the limits of time and memory, and outlives a crash of the engine."""

import functools
import os
import socket
import subprocess

from ._results import AxiomError

# The process answers by itself just after its time limit. After this many seconds more, it is taken to be stuck.
GRACE = 2.0


@functools.cache
def installed_binary() -> str:
    """Where the wheel's installer has put the binary, which need not be on the PATH."""
    # `pip install --target` puts it beside the module, and records another place.
    beside = os.path.realpath(os.path.join(os.path.dirname(__file__), "../bin/axiom"))
    if os.path.exists(beside):
        return beside

    # This import takes longer than all the others.
    from importlib import metadata

    for distribution in metadata.distributions(name="axiom-cas"):
        for file in distribution.files or []:
            if file.name == "axiom":
                return os.path.realpath(file.locate())
    raise AxiomError("internal", "the binary of axiom-cas is not installed", "set AXIOM_BINARY to its path")


class Worker:
    """Serves one request at a time, under the time limit with which it was started."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        binary = os.environ.get("AXIOM_BINARY") or installed_binary()
        # Unlike a pipe, a socket has time-outs.
        self._socket, other_end = socket.socketpair()
        with other_end:
            other_end.setblocking(True)
            try:
                self._process = subprocess.Popen(
                    [binary, "batch", "--timeout-seconds", str(timeout)],
                    stdin=other_end.fileno(),
                    stdout=other_end.fileno(),
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    # Ctrl-C in a terminal is for Python to handle.
                    start_new_session=True,
                )
            except OSError as error:
                self._socket.close()
                raise AxiomError("internal", f"could not start {binary}: {error.strerror}") from error
        self._socket.settimeout(timeout + GRACE)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, line: bytes) -> bytes:
        """The line that answers this one. After any exception, the worker must be killed."""
        try:
            self._socket.sendall(line)
            chunks = []
            while chunk := self._socket.recv(1 << 16):
                chunks.append(chunk)
                if chunk.endswith(b"\n"):
                    return b"".join(chunks)
        except TimeoutError:
            raise AxiomError("timeout", f"no answer within the time limit of {self.timeout:g} s") from None
        except ConnectionError:
            pass
        complaint = self._process.communicate()[1].decode(errors="replace").strip().removeprefix("Error: ")
        raise AxiomError("internal", complaint or f"the process ended with the status {self._process.returncode}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self.release()

    def release(self) -> None:
        """Closes our handles. In a forked child, that leaves the process to the parent."""
        self._socket.close()
        if self._process.stderr:
            self._process.stderr.close()
        # In a forked child this finds that the process is not ours, and `Popen` stops minding it.
        self._process.poll()
