"""The wheel's Python module, over the built binary."""

import doctest
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest

import axiom_cas
from axiom_cas import AxiomError, _pool, _worker, compute, grade, grade_answer, plot, verify
from support import AXIOM, ROOT, SLOW, eventually


@pytest.fixture(autouse=True)
def binary(clean_environment, monkeypatch):
    monkeypatch.setenv("AXIOM_BINARY", str(AXIOM))
    yield
    axiom_cas.close()


def process_ids():
    return {worker._process.pid for worker in set(_pool._POOL._workers)}


def square(number):
    return int(compute(f"({number})^2").display)


def code_of(call, *arguments, **options):
    with pytest.raises(AxiomError) as caught:
        call(*arguments, **options)
    return caught.value.code


def test_the_manual_and_the_docstring_are_true():
    examples = "\n".join(re.findall(r"(?ms)^```pycon\n(.*?)^```", (ROOT / "docs/python.md").read_text()))
    test = doctest.DocTestParser().get_doctest(axiom_cas.__doc__ + examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert not failed and attempted > 10


def test_every_argument_reaches_its_tool():
    assert compute("pi", domain="numeric", precision=4).display == "3.142"
    assert compute("print(2^3)", language="python").printed == "1\n"
    assert compute("diff(x*sin(x), x)", steps=True).envelope["steps"]
    assert compute("sum(t.a)", data={"t": "a\n1\n2"}).display == "3"
    assert compute("2x² − √4").latex and compute("1/4").decimal == "0.25"
    assert verify("sum(t.a) = 3", data={"t": "a\n1\n2"})
    assert verify("sin(x)^2 + cos(x)^2 = 1", method="numeric").proof == "sampled"
    assert plot("x", x_min=-0.5, x_max="2*2", title=None).caption.startswith("Plot of f(x) = x over [-0.5, 4]")


def test_a_picture_is_saved_only_in_its_own_format():
    picture = plot("sin(x)")
    picture.save("a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG") and "image/png" in picture._repr_mimebundle_()
    assert b"<svg" in plot("sin(x)", image_format="svg").image
    with pytest.raises(ValueError, match="image_format='svg'"):
        picture.save("a.svg")


def test_bad_input_is_an_error_and_costs_no_process():
    compute("1")
    first = process_ids()
    assert code_of(compute, "1 +") == "syntax"
    assert code_of(compute, "1", domain="quaternion") == "bad_argument"
    assert code_of(compute, "\ud800") == "bad_argument"
    assert code_of(compute, "1" * 7_000_000) == "limit"
    assert code_of(verify, "0/0 = 1") == "undefined"
    assert code_of(verify, "pi ≈ 3.1415") == "ambiguous"
    assert code_of(plot, "x", colour="red") == code_of(plot, "x", claim="1 = 1") == "bad_argument"
    assert code_of(grade_answer, gold=" ", answer="") == code_of(grade, gold="1", reply=None) == "bad_argument"
    assert code_of(grade_answer, gold=0.5, answer="1/2") == "bad_argument"
    assert code_of(grade, gold="1", reply="1" * 2_000_000) == "limit"
    for timeout in (0, -1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="timeout"):
            compute("1", timeout=timeout)
    assert square(3) == 9 and process_ids() == first


def test_grades_tell_right_from_wrong_and_from_late():
    assert grade(gold=18, reply="She has **18** eggs after 3 days").answer == "18"
    assert not grade(gold="1/2", reply=r"\boxed{\frac{1}{3}}")
    assert grade(gold="1", reply="I do not know.").answer is None
    assert not grade_answer(gold="x^2", answer="x^2 + C") and grade_answer(gold="x^2", answer="x^2 + C", lenient=True)
    assert code_of(grade_answer, gold="1", answer="isprime(2^99991 - 1)", timeout=0.05) == "timeout"
    assert grade_answer(gold="2", answer="1 + 1")


def test_integers_of_any_size_and_type_keep_their_value():
    assert grade_answer(gold=-(10**5000), answer="-1" + "0" * 5000)
    assert not grade_answer(gold=10**5000, answer=10**5000 + 1)
    assert grade(gold=numpy.int64(2**62 + 1), reply=r"\boxed{2^{62} + 1}")
    assert grade_answer(gold=True, answer="True") and not grade_answer(gold=True, answer=1)
    assert compute("pi", domain="numeric", precision=numpy.int64(4)).display == "3.142"
    with pytest.raises(TypeError, match="float32"):
        plot("x", x_max=numpy.float32(2.5))


def test_a_time_out_or_a_dead_process_costs_at_most_one_request():
    assert code_of(compute, SLOW, timeout=0.2) == "timeout"
    axiom_cas.close()
    assert square(4) == 16
    (worker,) = _pool._POOL._workers
    os.kill(worker._process.pid, signal.SIGKILL)
    eventually(lambda: not worker.is_alive())
    assert square(5) == 25


def test_a_stuck_process_is_killed(monkeypatch):
    monkeypatch.setattr(_worker, "GRACE", 0.1)
    Path("stuck").write_text("#!/bin/sh\nexec sleep 60\n")
    Path("stuck").chmod(0o755)
    monkeypatch.setenv("AXIOM_BINARY", "./stuck")
    assert code_of(compute, "1", timeout=0.1) == "timeout" and not process_ids()


def test_a_failure_to_start_names_its_cause(monkeypatch):
    monkeypatch.setenv("AXIOM_MAX_NESTING", "deep")
    with pytest.raises(AxiomError, match="AXIOM_MAX_NESTING must be a number"):
        compute("1")
    monkeypatch.setenv("AXIOM_BINARY", "./absent")
    with pytest.raises(AxiomError, match="could not start ./absent"):
        compute("1")


def test_an_interrupted_call_does_not_answer_the_next():
    threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGUSR1]).start()
    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            compute(SLOW)
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert square(6) == 36


def test_threads_get_their_own_answers_from_few_processes():
    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(square, range(-200, 200))) == [n * n for n in range(-200, 200)]
    assert len(process_ids()) <= os.cpu_count()
    for count in range(2 * os.cpu_count() + 3):
        compute("1", timeout=20 + count)
    assert len(process_ids()) == 2 * os.cpu_count()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_while_every_worker_is_busy_leaves_both_sides_working():
    count = os.cpu_count()
    with ThreadPoolExecutor(count) as threads:
        slow = [threads.submit(code_of, compute, SLOW, timeout=1) for _ in range(count)]
        eventually(lambda: len(process_ids()) == count)
        with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as children:
            assert list(children.map(square, range(50), timeout=60)) == [n * n for n in range(50)]
            assert children.submit(verify, "1 = 2").result().verified is False
            assert code_of(children.submit(compute, "1 +").result) == "syntax"
        assert {call.result() for call in slow} == {"timeout"}
    assert square(7) == 49


def test_a_child_that_exits_leaves_the_parent_its_process_and_nothing_warns():
    program = """if True:
        import os, sys
        from axiom_cas import compute, _pool
        compute("1")
        before = set(_pool._POOL._workers)
        if not os.fork():
            sys.exit(compute("2 + 2").display != "4")
        assert os.wait()[1] == 0 and compute("3 + 3").display == "6" and _pool._POOL._workers == before
    """
    folder = ROOT / "frontends/packages/python"
    done = subprocess.run([sys.executable, "-Xdev", "-c", program], cwd=folder, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
