"""The warm workers, which all threads share. A forked child starts its own."""

import atexit
import json
import operator
import os
import threading
from collections.abc import Mapping

from ._results import AxiomError, Envelope
from ._worker import Worker

# The range of `--timeout-seconds`.
SHORTEST_TIMEOUT, LONGEST_TIMEOUT = 0.001, 2_000_000


class Pool:
    """At most `size` calls run at once, since more would only use up each other's time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._reset()
        # A fork in the middle of a start would give the child a pipe that `Popen` waits to see closed.
        os.register_at_fork(
            before=lambda: self._lock.acquire(),
            after_in_parent=lambda: self._lock.release(),
            after_in_child=self._leave_to_parent,
        )

    def _reset(self) -> None:
        self._lock = threading.RLock()
        self._turns = threading.Semaphore(self._size)
        self._workers: set[Worker] = set()
        # The last is the most recently used.
        self._idle: list[Worker] = []

    def _leave_to_parent(self) -> None:
        for worker in self._workers:
            worker.release()
        self._reset()

    def exchange(self, line: bytes, timeout: float) -> bytes:
        with self._turns:
            worker = self._take(timeout)
            try:
                reply = worker.exchange(line)
            except BaseException:
                # After Ctrl-C too: the reply that is still to come must not answer the next request.
                self._discard(worker)
                raise
            self._keep(worker)
            return reply

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._discard(self._idle.pop())

    def _take(self, timeout: float) -> Worker:
        with self._lock:
            for worker in self._idle[::-1]:
                if worker.timeout == timeout:
                    self._idle.remove(worker)
                    if worker.is_alive():
                        return worker
                    self._discard(worker)
            worker = Worker(timeout)
            self._workers.add(worker)
            return worker

    def _keep(self, worker: Worker) -> None:
        with self._lock:
            self._idle.append(worker)
            # There is room for a second time limit, so that calls which alternate between two stay warm.
            if len(self._idle) > 2 * self._size:
                self._discard(self._idle.pop(0))

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            self._workers.discard(worker)
            worker.kill()


_POOL = Pool(os.cpu_count() or 1)


def ask(request: Mapping[str, object], timeout: float) -> Envelope:
    """The envelope of an answer to a line of `axiom batch`, in which `None` counts as not given."""
    if not SHORTEST_TIMEOUT <= timeout <= LONGEST_TIMEOUT:
        raise ValueError(f"timeout must be from {SHORTEST_TIMEOUT} to {LONGEST_TIMEOUT} seconds, but is {timeout}")
    # NumPy's integers are not of the type `int`.
    line = json.dumps(request, allow_nan=False, default=operator.index).encode() + b"\n"
    envelope: Envelope = json.loads(_POOL.exchange(line, float(timeout)))
    if error := envelope.get("error"):
        raise AxiomError(error["code"], error["message"], error.get("hint"))
    return envelope


@atexit.register
def close() -> None:
    """Ends the processes that are idle. The next call starts a new one."""
    _POOL.close()
