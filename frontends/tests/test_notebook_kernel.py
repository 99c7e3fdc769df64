"""What a notebook's kernel holds, and which outputs are out of date."""

import json
import os
import signal
from pathlib import Path

import nbformat
import pytest

from notebook_support import code_cell, write_notebook
from support import SLOW, children, eventually, processor_seconds


@pytest.fixture
def person(server):
    server.person("create", title="Kernel")
    return server.person


def abort_a_cell(server):
    server.person("start_cells", cell_id=server.person.add(SLOW))
    eventually(lambda: server.kernel()["state"] == "busy")
    server.person("abort_evaluation")
    server.wait_until_idle()


def kill_the_kernel(server):
    pid = server.kernel()["pid"]
    os.kill(pid, signal.SIGKILL)
    # Its last thread has ended when only the first is left, as a zombie.
    process = Path(f"/proc/{pid}")
    eventually(lambda: "State:\tZ" in (status := (process / "status").read_text()) and "Threads:\t1\n" in status)


@pytest.mark.parametrize("mishap", [abort_a_cell, kill_the_kernel])
def test_definitions_of_every_kind_are_kept(server, person, mishap):
    for source in [
        "def twice(x): return 2*x",
        "L = [1, 2]\nprint(L)",
        "print(L.append(3))",
        "assume(p > 0)",
        "g[x_] := x + 1",
        "last() := ans",
        "40 + 2",
        "kept := last()",
        "b = 5; verify(b = 5)",
        "100",
    ]:
        assert not person.run(source)["messages"], source
    mishap(server)
    assert person.run("[ans, twice(4), len(L), abs(p), g(1), kept, b]")["outputs"][0].startswith(
        "[100, 8, 3, p, 2, 42, 5]"
    )


def test_a_slow_definition_does_not_use_up_the_time_of_later_cells(server, person):
    person.run("import math\nslow = sum(math.gcd(k, 6) for k in range(3000000))")
    kill_the_kernel(server)
    assert server.agent.run("slow > 0", timeout_sec=30)["outputs"] == ["true"]
    assert server.agent.run(SLOW, timeout_sec=0.01)["status"] == "timeout"
    assert server.agent.run("slow > 0", timeout_sec=30)["outputs"] == ["true"]


@pytest.mark.parametrize("is_aborted", [False, True])
def test_a_definition_that_cannot_be_restored_is_named(server, person, is_aborted):
    person.run("early := 1")
    person.run("import math\nslow = sum(math.gcd(k, 6) for k in range(30000000))")
    user = person.run("slow + 1")["cell_id"]
    first = server.kernel()["pid"]
    kill_the_kernel(server)

    # The second process is killed too, while it repeats the slow cell.
    probe = person.add("[early, slow]")
    person("start_cells", cell_id=person.add(SLOW) if is_aborted else probe)
    (worker,) = eventually(lambda: set(children(server.process.pid)) - {first})
    eventually(lambda: processor_seconds(worker) > 0.2)
    os.kill(worker, signal.SIGKILL)
    if is_aborted:
        eventually(lambda: set(children(server.process.pid)) - {first, worker})
        person("abort_evaluation")
        person("start_cells", cell_id=probe)
    server.wait_until_idle()

    reply = person("get_cell_output", cell_id=probe)
    assert reply["outputs"] == ["[1, slow]"] and "could not be restored: math, slow" in reply["messages"][0]
    assert "slow was lost" in person.notice(user)


def test_an_edited_claim_is_out_of_date_in_the_file_and_after_opening_it(server, person):
    edited, untouched = [person.run("verify(2+2 = 4)")["cell_id"] for _ in range(2)]
    person.rewrite(edited, "verify(2+2 = 5)")
    person("save", path="claims.ipynb")
    saved = nbformat.read("claims.ipynb", 4)
    nbformat.validate(saved)
    assert saved.cells[0].outputs[0].data["text/plain"] == "Out of date: the cell has been edited since it ran."

    person("close")
    person("open", path="claims.ipynb")
    reply = server.agent("read_cell", cell_id=edited)
    assert "edited since" in reply["out_of_date"] and reply["outputs_predate_edit"] and len(reply["outputs"]) == 1
    assert not person.notice(untouched)
    person.rewrite(edited, "verify(2+2 = 4)")
    assert not person.notice(edited)

    person("close", discard=True)
    Path("claims.ipynb").write_text(Path("claims.ipynb").read_text().replace("2+2 = 4", "2+2 = 6"))
    person("open", path="claims.ipynb")
    assert "edited since" in person.notice(untouched)


def test_an_edited_cell_of_another_kernel_says_so_in_the_file(server):
    output = {"output_type": "stream", "name": "stdout", "text": "1\n"}
    server.person("open", path=write_notebook("python.ipynb", [code_cell("a", "print(1)", [output])]))
    server.person.rewrite("a", "print(2)")
    notice, kept = json.loads(server.person("download")["text"])["cells"][0]["outputs"]
    assert "Out of date" in notice["data"]["text/plain"][0] and kept == output


@pytest.mark.parametrize(
    "before, use, change, name",
    [
        (["a := 2"], "7a", "a := 3", "a"),
        (["a := 2", "b := a + 1"], "verify(b = 3)", "a := 3", "a"),
        (["a := 2", "f(x) := a*x"], "plot(f(x))", "a := 3", "a"),
        (["f(x) := x"], "f(2)", "f(x) := -x", "f"),
        (["alpha := 2"], "α + 1", "alpha := 3", "alpha"),
        (["alpha := 2"], "f(x) := α*x\nverify(f(1) = 2)", "alpha := 3", "alpha"),
        (["alpha := 2"], "plot(x, x, 0, α)", "alpha := 3", "alpha"),
        (["a := 2", "a + 1"], "ans*2", "a := 3", "a"),
        (["L := [1, 2]"], "sum(L)", "L[0] = 5; 0", "L"),
        ([], "sqrt(x^2)", "assume(x > 0)", "x"),
        ([], "abs(p - q)", "assume(p > q)", "p"),
        ([], "y + 1", "y := 3", "y"),
        (["d = {'k': [1]}\nprint(d)"], "print(d)", "print(d['k'].append(2))", "d"),
        (["k = 2\ndef f(x): return k*x"], "print(f(1))", "k = 3\nprint()", "k"),
        (["from decimal import Decimal\nd = {1: Decimal(1)}"], "print(d)", "d[1] = Decimal(2)\nprint()", "d"),
        (["g[x_] := x"], "g[1]", "g[1] = 5", "g"),
        (["alpha := 0"], "1/α", "alpha := 1", "alpha"),
        (["def f(x): return 1", "f[x_] := 2"], "f(0)", "def f(x): return 1", "f"),
        (["f[x_] := 2", "def f(x): return 1"], "f(0)", "f[x_] := 2", "f"),
        (["from math import *"], "print(sqrt(4))", "from cmath import*", "the import of cmath"),
        (["from math import *\ndef f(x): return sqrt(x)"], "print(f(4))", "from cmath import *", "the import of cmath"),
        (["from math import *", "from cmath import *"], "print(sqrt(4))", "from math import *", "the import of math"),
        (["from decimal import *"], "print(Decimal(1) / 3)", "print(); getcontext().prec = 5", "the state of decimal"),
        (
            ["from decimal import *\ndef f(x): return float(Decimal(x) / 3)"],
            "f(1)",
            "print(); getcontext().prec = 5",
            "the state of decimal",
        ),
        ([], "Simplify[Sqrt[x^2]]", "%%wolfram\n$Assumptions = x > 0", "$Assumptions"),
        (["Module[{c = 5}, get[] := c; put[v_] := (c = v)]"], "get[]", "put[9]", "get"),
        (["%%wolfram\n$rate = 2"], "Sqrt[$rate]", "%%wolfram\n$rate = 3", "$rate"),
    ],
)
def test_an_output_is_out_of_date_when_what_it_used_changes(person, before, use, change, name):
    for source in before:
        person.run(source)
    user, bystander = person.run(use)["cell_id"], person.run("z^2")["cell_id"]
    assert not person.notice(user)

    assert not person.run(change)["messages"]
    assert person.notice(user) == f"Out of date: {name} has changed since this ran."
    assert not person.notice(bystander)
    person("run_cell", cell_id=user)
    assert not person.notice(user)


def test_an_import_of_everything_marks_only_the_scripts_that_it_concerns(server, person):
    formula, plain = [person.run(source)["cell_id"] for source in ("sqrt(8)", "print(1 + 1)")]
    importer, user = [person.run(source)["cell_id"] for source in ("from math import *", "print(sqrt(4))")]
    person.run("from math import *  # not from cmath import *\nprint(floor(2.5))")
    assert not any(map(person.notice, (formula, plain, user)))
    assert server.post("/api/state", {"notebook_id": person.last["notebook_id"]})["sheet"]["names"] == ["ans"]

    person.rewrite(importer, "from cmath import *")
    assert "uses the import of math, from a cell that has been edited" in person.notice(user)


def test_a_draw_marks_the_later_draws_and_not_the_earlier_ones(server, person):
    sources = ["import random\nrandom.seed(1)", "print(random.random())", "print(random.randint(1, 6))"]
    seed, first, second = [person.run(source)["cell_id"] for source in sources]
    assert not any(map(person.notice, (seed, first, second)))
    names = server.post("/api/state", {"notebook_id": person.last["notebook_id"]})["sheet"]["names"]
    assert names == ["ans", "random"]

    person("run_cell", cell_id=first)
    assert "the state of random has changed" in person.notice(second)
    assert not person.notice(seed)


def test_an_output_depends_on_a_cell_that_a_function_reaches_only_when_called(person):
    _, later, user = [person.run(source)["cell_id"] for source in ("f(x) := g(x)", "g(x) := x", "f(1)")]
    assert not person.notice(user)
    person.delete(later)
    assert "uses g, from a cell that has been deleted" in person.notice(user)


@pytest.mark.parametrize("source", ["a := 3", "c := 3"])
def test_the_file_marks_what_an_earlier_kernel_built_on_a_changed_cell(server, person, source):
    definer, *_ = [person.run(one)["cell_id"] for one in ("a := 2", "b := a", "b*7")]
    server.restart()
    person.rewrite(definer, source)
    person("run_cell", cell_id=definer)
    cells = json.loads(person("download")["text"])["cells"]
    assert ["Out of date" in json.dumps(cell["outputs"]) for cell in cells] == [False, True, True]


def test_a_definition_that_another_program_has_run_anew_outdates_its_users(person):
    _, user = [person.run(source)["cell_id"] for source in ("a := 2", "a*7")]
    person("save", path="shared.ipynb")
    saved = nbformat.read("shared.ipynb", 4)
    saved.cells[0].source, saved.cells[0].outputs[0].data = "a := 3", {"text/plain": "3"}
    nbformat.write(saved, "shared.ipynb")
    person("open", path="shared.ipynb")
    assert "uses a, from a cell that has other outputs now" in person.notice(user)


def test_a_cell_that_now_only_reads_its_own_old_definition_depends_on_it(person):
    cell = person.run("a := 2")["cell_id"]
    person.rewrite(cell, "a + 1")
    assert person("run_cell", cell_id=cell)["outputs"] == ["3"]
    person.run("a := 5")
    assert "a has changed" in person.notice(cell)


def test_running_everything_again_leaves_nothing_out_of_date(server, person):
    for source in [
        "a := 2",
        "f(x) := a*x",
        "f(3)",
        "ans + 1",
        "import math\ntotal = 0\nfor i in range(3): total += i\nprint(total)",
        "def half(x): return x/2",
        "for i in range(5): print(half(i), math.pi)",
        "print(half(total))",
        "g[x_] := x + a",
        "g[1]",
    ]:
        person.add(source)
    for _ in range(2):
        person("start_cells")
        server.wait_until_idle()
        cells = person("list_cells")["cells"]
        assert cells[-1]["has_output"]
        assert [cell for cell in cells if "out_of_date" in cell] == []


def test_an_output_is_out_of_date_when_the_cell_behind_it_changes(server, person):
    first, second, third, plain = [person.run(source)["cell_id"] for source in ("a := 2", "b := a", "b*7", "1 + 1")]
    person.rewrite(first, "a := 3")
    assert "uses a, from a cell that has been edited" in person.notice(second)
    assert "uses b, from a cell that is out of date" in person.notice(third)
    person("undo")
    person.delete(first)
    assert "has been deleted" in person.notice(second)
    person("undo")
    assert not person.notice(third)

    person.rewrite(first, "c := 2")
    person("run_cell", cell_id=first)
    assert "defined a no longer does" in person.notice(third)
    follower = person.run("ans + 1")["cell_id"]
    person.rewrite(first, "c := 5")
    person("run_cell", cell_id=first)
    assert "Out of date" in person.notice(follower) and not person.notice(plain)


def test_a_restart_puts_outputs_with_definitions_out_of_date(server, person):
    definer, user, plain = [person.run(source)["cell_id"] for source in ("a := 2", "a*7", "1 + 1")]
    server.restart()
    assert "earlier kernel" in person.notice(user) and not person.notice(plain)

    person("start_cells")
    server.wait_until_idle()
    assert not person.notice(user)
    person("restart_kernel")
    assert "restarted" in person.notice(definer) and not person.notice(plain)
    assert person("download")["text"].count("Out of date: the kernel has been restarted") == 2
