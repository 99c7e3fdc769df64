"""A person and two agents work on one notebook at random, while cells are aborted and servers killed.

The model knows each cell's text and each name's value in the kernel, and nothing of how the server tracks them.
"""

import json
import os
import random
import re
import threading
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

from notebook_support import Caller
from support import SLOW

STEPS, MOST_CELLS, NAMES = 1000, 10, "abcd"


class Model:
    def __init__(self, server, seed):
        self.server, self.draw = server, random.Random(seed)
        self.callers = [server.person, server.agent, Caller(server, "second")]
        self.texts = {}  # The text of each cell, by its id.
        self.acknowledged = set()
        self.seen = {}  # By caller and cell: the revision and the text that it last read or wrote.
        self.values = {}  # What the kernel holds.
        self.runs = {}  # By cell: the text that ran, and the values that it read.
        self.counts = Counter()

    def new_text(self):
        """A number that no other text has makes a lost text, or a wrong output, show."""
        serial, (target, source) = self.draw.randrange(10**9), self.draw.sample(NAMES, 2)
        forms = [f"{target} := {serial}", f"{source} + {serial}", f"{serial}", f"print({source} + {serial})"]
        if source in self.values:
            forms += [f"{target} := {source} + {serial}"] * 2
        return self.draw.choice(forms)

    def note_write(self, caller, reply, text):
        self.texts[reply["cell_id"]] = text
        self.seen[caller, reply["cell_id"]] = reply["revision"], text
        self.acknowledged.add(text)

    def insert(self, caller, _):
        if len(self.texts) < MOST_CELLS:
            text, after = self.new_text(), self.draw.choice(["__start__", "__end__", *self.texts])
            self.note_write(caller, caller("insert_cell", content=text, after_cell_id=after), text)

    def read(self, caller, cell):
        reply = caller("read_cell", cell_id=cell)
        self.seen[caller, cell] = reply["revision"], reply["content"]

    def write(self, caller, cell, tool, **arguments):
        """The reply, if the write was allowed. The page names its revision, and an agent need not."""
        if self.draw.random() < 0.5:
            self.read(caller, cell)
        revision, text = self.seen.get((caller, cell), (0, None))
        if caller is self.server.person or self.draw.random() < 0.3:
            arguments["revision"] = revision

        reply = caller(tool, cell_id=cell, **arguments)
        if reply == "CELL_CHANGED":
            self.counts["refused"] += 1
            return None
        assert text == self.texts[cell], "a text that the writer had not seen was overwritten"
        return reply

    def modify(self, caller, cell):
        text = self.new_text()
        if reply := self.write(caller, cell, "modify_cell", content=text):
            self.note_write(caller, reply, text)

    def delete(self, caller, cell):
        if self.write(caller, cell, "delete_cell"):
            del self.texts[cell]

    def run(self, caller, cell):
        text = self.texts[cell]
        target, source, serial = re.fullmatch(r"(?:(\w) := |print\()?(?:([a-d]) \+ )?(\d+)\)?", text).groups()
        if source and source not in self.values and (target or "print" in text):
            return
        value = self.values.get(source, 0) + int(serial)
        expected = f"{source} + {serial}" if source and source not in self.values else str(value)

        assert caller("run_cell", cell_id=cell)["outputs"] == [expected], text
        self.runs[cell] = text, {source: self.values.get(source)} if source else {}
        if target:
            self.values[target] = value

    def abort(self, caller, _):
        cell = self.server.person.add(SLOW)
        self.server.person("start_cells", cell_id=cell)
        assert caller("abort_evaluation")["status"] == "abort_requested"
        self.server.wait_until_idle()
        self.server.person.delete(cell)

    def restart_kernel(self, caller, _):
        caller("restart_kernel")
        self.values = {}

    def kill_server(self, caller, _):
        """It dies at some moment of a write, which may or may not be acknowledged."""
        text, killer = self.new_text(), threading.Timer(self.draw.uniform(0, 0.01), self.server.kill)
        killer.start()
        with suppress(OSError, HTTPException):
            self.note_write(caller, caller("insert_cell", content=text), text)
        killer.join()
        self.server.start()
        self.values = {}
        for cell in self.server.person("list_cells")["cells"]:
            if cell["content_preview"] == text:
                self.note_write(caller, cell, text)

    def revert(self, *_):
        changes = self.server.person("history")["changes"]
        change = self.draw.choice([one for one in changes if one["earlier_text"] != SLOW][:30])
        if change["earlier_text"] is not None:
            self.server.person("undo", revision=change["revision"])
            self.texts[change["cell_id"]] = change["earlier_text"]

    def check_outputs(self):
        """An output that shows as current must be what its cell would give now."""
        cells = self.server.person("list_cells")["cells"]
        assert {cell["cell_id"]: cell["content_preview"] for cell in cells} == self.texts
        for cell in cells:
            if cell["has_output"]:
                text, inputs = self.runs[cell["cell_id"]]
                holds = text == cell["content_preview"] and all(self.values.get(n) == v for n, v in inputs.items())
                assert holds or "out_of_date" in cell, (cell, text, inputs, self.values)
                self.counts["outdated" if "out_of_date" in cell else "current"] += 1

    def check_texts(self):
        earlier = {change["earlier_text"] for change in self.server.person("history")["changes"]}
        assert self.acknowledged <= earlier | set(self.texts.values())
        for cell in json.loads(self.server.person("download")["text"])["cells"]:
            if cell["outputs"] and self.runs[cell["id"]][0] != self.texts[cell["id"]]:
                assert "Out of date" in cell["outputs"][0]["data"]["text/plain"][0]


def test_no_text_is_lost_and_no_outdated_output_shows_as_current(server):
    server.person("create", title="Shared")
    model = Model(server, int(os.environ.get("INTERLEAVING_SEED", 1)))
    weights = {model.insert: 12, model.read: 6, model.modify: 20, model.delete: 10, model.run: 40, model.revert: 5}
    weights |= {model.abort: 3, model.restart_kernel: 1, model.kill_server: 2}

    for step in range(STEPS):
        action = model.draw.choices(list(weights), list(weights.values()))[0] if model.texts else model.insert
        action(model.draw.choice(model.callers), model.draw.choice([*model.texts] or [None]))
        model.counts[action.__name__] += 1
        model.check_outputs()
        if action == model.kill_server or step == STEPS - 1:
            model.check_texts()

    assert min(model.counts[kind] for kind in ("abort", "kill_server", "refused")) >= 4, model.counts
    assert min(model.counts[kind] for kind in ("current", "outdated")) >= 300, model.counts
