"""A notebook's history, its guard against unseen edits, its permissions and its files."""

import json
import os
from pathlib import Path

import pytest

from notebook_support import Caller, code_cell, write_notebook


def test_each_kind_of_change_can_be_undone_after_a_crash(server):
    person, agent = server.person, server.agent
    person("create", title="History")
    first, second, third = [person.run(source)["cell_id"] for source in ("1 + 1", "2 + 2", "3 + 3")]
    agent.rewrite(first, "1 + 5")
    agent.delete(second)
    person("move_cell", cell_id=third, after_cell_id="__start__")
    server.restart()

    changes = [(change["revision"], change["author"], change["event"]) for change in person("history")["changes"]]
    assert changes[:3] == [(6, "person", "moved"), (5, "agent", "deleted"), (4, "agent", "edited")]
    assert agent("list_cells")["cells"][1]["tags"] == ["AI-Modified"]
    for sources in (["1 + 5", "3 + 3"], ["1 + 5", "2 + 2", "3 + 3"], ["1 + 1", "2 + 2", "3 + 3"], ["1 + 1", "2 + 2"]):
        person("undo")
        assert person.sources() == sources
    assert person("read_cell", cell_id=second)["outputs"] == ["4"] and not person.notice(first)


def test_a_write_must_have_seen_the_cell_even_after_a_restart(server):
    person, agent, other = server.person, server.agent, Caller(server, "second")
    person("create", title="Guard")
    own, shared = agent.add("own"), agent.add("shared")
    person.rewrite(shared, "the person's " * 30)
    server.restart()

    assert agent("modify_cell", cell_id=own, content="still my own")["revision"] == 4
    assert other("delete_cell", cell_id=own) == "CELL_CHANGED"
    agent("list_cells")
    agent("read_cell", cell_id=shared, max_bytes=10)
    assert agent("modify_cell", cell_id=shared, content="seen only in part") == "CELL_CHANGED"
    agent("read_cell", cell_id=shared)
    assert agent("modify_cell", cell_id=shared, content="an old revision", revision=2) == "CELL_CHANGED"
    assert agent("modify_cell", cell_id=shared, content="seen")["status"] == "modified"
    assert person("modify_cell", cell_id=shared, content="late", revision=3) == "CELL_CHANGED"


def test_an_edit_by_another_program_is_guarded_and_kept(server):
    agent, path = (
        server.agent,
        write_notebook("a.ipynb", [code_cell("a", "1"), code_cell("b", "2"), code_cell("c", "3")]),
    )
    agent("open", path=path)
    agent("list_cells")
    write_notebook(path, [code_cell("a", "1"), code_cell("b", "edited outside"), code_cell("d", "4")])
    agent("open", path=path)

    assert agent("modify_cell", cell_id="b", content="unread") == "CELL_CHANGED"
    assert agent("modify_cell", cell_id="a", content="read")["ok"]
    earlier = {(change["author"], change["earlier_text"]) for change in server.person("history")["changes"]}
    assert {("file", "2"), ("file", "3")} <= earlier

    server.person("set_permission", permission="save", allowed=True)
    write_notebook(path, [code_cell("a", "edited again")])
    assert "changed on disk" in agent("open", path=path)["warnings"][0]
    assert agent("save") == "FILE_CHANGED" and "edited again" in Path(path).read_text()


def test_the_history_is_bounded(server):
    server.person("create", title="Bound")
    server.person.delete(server.person.add("deleted long ago"))
    cell = server.person("insert_cell", content="")
    for count in range(12):
        cell = server.person(
            "modify_cell", cell_id=cell["cell_id"], revision=cell["revision"], content=f"{count:500000}"
        )

    (copy,) = Path(".axiom/session.recovery").glob("*.json")
    assert copy.stat().st_size < 5 << 20
    assert "deleted long ago" in [change["earlier_text"] for change in server.person("history")["changes"]]


def test_a_deleted_cell_with_large_outputs_pushes_no_text_out_of_the_history(server):
    person, output = server.person, {"output_type": "stream", "name": "stdout", "text": "x" * 5_000_000}
    person("open", path=write_notebook("a.ipynb", [code_cell("a", "small"), code_cell("b", "large", [output])]))
    person.delete("a")
    person.delete("b")
    person("undo")
    assert person("list_cells")["cells"][0]["has_output"]

    person.delete("b")
    person.add("later")
    (copy,) = Path(".axiom/session.recovery").glob("*.json")
    assert copy.stat().st_size < 4 << 20
    for change in person("history")["changes"]:
        if change["event"] == "deleted":
            person("undo", revision=change["revision"])
    assert sorted(person.sources()) == ["large", "later", "small"]


def test_a_recovery_copy_of_version_1_opens_whole(server):
    verdict = {"output_type": "execute_result", "execution_count": 1, "data": {"text/plain": "TRUE"}, "metadata": {}}
    cells = [code_cell("old", ["verify(2 + 2 = 5)"], [verdict]) | {"metadata": {"tags": ["AI-Generated"]}}]
    notebook = {"cells": cells, "metadata": {"title": "Old"}, "nbformat": 4, "nbformat_minor": 5}
    header = {"id": "nb-1", "name": "Old", "path": None, "file_digest": None, "imported_from": None}
    header |= {"is_unsaved": True, "visible": True, "denied": ["save", "delete"], "opened_at": "2026-01-01T00:00:00Z"}
    copy = Path(".axiom/session.recovery/nb-1.json")
    copy.write_text(json.dumps({"version": 1, "header": header, "notebook": notebook}))
    server.restart()

    assert json.loads(server.person("download")["text"]) == notebook
    assert "not computed here" in server.agent.notice("old")
    assert server.agent("delete_cell", cell_id="old") == "PERMISSION_DENIED"
    server.agent.add("new")
    server.restart()
    assert json.loads(copy.read_text())["version"] == 2 and server.agent.sources() == ["verify(2 + 2 = 5)", "new"]


def test_a_denied_permission_has_no_way_round(server):
    person, agent = server.person, server.agent
    locked, other = [person("create", title=title)["notebook_id"] for title in ("Locked", "Other")]
    cell = person.add("31337 + 1", notebook_id=locked)
    for permission in ("read", "create", "open"):
        person("set_permission", notebook_id=locked, permission=permission, allowed=False)

    assert agent("run_cell", notebook_id=locked, cell_id=cell)["status"] == "finished"
    assert "3133" not in json.dumps(agent.last).replace(cell, "").replace(locked, "")
    agent("select", notebook_id=other)
    assert agent("create", title="More") == agent("open", path=write_notebook("a.ipynb", [])) == "PERMISSION_DENIED"
    shown = [notebook["permissions"] for notebook in person("status")["notebooks"]]
    assert [(one["read"], one["create"]) for one in shown] == [(False, False), (True, False)]

    person("set_permission", notebook_id=other, permission="create", allowed=True)
    assert agent("create", title="More")["ok"]


def test_a_python_notebook_keeps_every_value_that_was_not_edited(server):
    values = {"big": 2**200, "floats": [0.1 + 0.2, 1e-07, 1e22, 5e-324, 1.0, -0.0], "empty": [{}, []], "é": 'a "\\'}
    outputs = [
        {"output_type": "display_data", "data": {"application/json": values}, "metadata": values, "unknown": 1},
        {"output_type": "stream", "name": "stdout", "text": "half an emoji: \ud83d"},
    ]
    cells = [
        code_cell("a", "x = 1\r\nx", outputs) | {"metadata": values, "unknown": values, "execution_count": 3},
        {"cell_type": "markdown", "id": "b", "metadata": {}, "source": ["old"], "attachments": {"p": {}}},
    ]
    notebook = {"cells": cells, "metadata": values, "nbformat": 4, "nbformat_minor": 5, "unknown": values}

    def as_jupyter_writes():
        return json.dumps(notebook, indent=1, sort_keys=True).replace("\\u00e9", "é") + "\n"

    Path("python.ipynb").write_text(as_jupyter_writes())
    server.person("open", path="python.ipynb")
    server.person.rewrite("b", "new")
    server.person.delete("a")
    server.restart()
    server.person("undo")
    server.person("save")
    cells[1]["source"] = ["new"]
    assert Path("python.ipynb").read_text() == as_jupyter_writes()


@pytest.mark.parametrize("path", ["~/work/a.ipynb", "work/a.ipynb", "./work/../work/a.ipynb"])
def test_paths_are_read_as_people_type_them(server, path):
    Path("work").mkdir()
    server.person("create", title="Paths")
    saved = Path(server.person("save", path=path)["path"])
    Path("usual").touch()
    assert saved == Path("work/a.ipynb").resolve() and saved.stat().st_mode == Path("usual").stat().st_mode

    server.person("close")
    assert server.agent("open", path=path)["notebook"]["path"] == str(saved)


def test_a_link_into_a_folder_with_a_latin_1_name_opens_and_saves(server):
    os.mkdir(b"caf\xe9")
    os.symlink(b"caf\xe9", "link")
    write_notebook("link/a.ipynb", [code_cell("a", "1")])
    assert server.agent("open", path=f"{Path.cwd()}/link/a.ipynb")["status"] == "opened"

    server.agent.add("added")
    server.restart()
    assert server.person("save")["ok"] and "added" in Path("link/a.ipynb").read_text()
    assert server.person("list_folder", path="link")["files"] == ["a.ipynb"]
