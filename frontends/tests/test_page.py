"""The notebook page, in Chromium."""

import base64
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from notebook_support import code_cell, write_notebook
from support import SLOW, eventually

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, server):
    """A tab that has not gone anywhere yet. It must raise no error, and ask no other server."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on(
            "request",
            lambda sent: sent.url.startswith("http") and f":{server.port}/" not in sent.url and errors.append(sent),
        )
        yield tab
    assert not errors


def show(page, server, *sources, style="Input"):
    """Opens a notebook with these cells of the person's, and returns their ids."""
    server.person("create", title="Test")
    ids = [server.person.add(source, style=style) for source in sources]
    page.goto(server.link)
    expect(page.locator("#title")).to_have_text("Test")
    return ids


def cell(page, id):
    return page.locator(f"#cell-{id}")


def editor(page, id):
    return cell(page, id).get_by_role("textbox")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def choose(page, name):
    page.get_by_text("More", exact=True).click()
    press(page, name)


def wait_for(page, condition):
    """As `eventually`, but the browser's events are served meanwhile."""
    return eventually(lambda: page.evaluate("1") and condition())


def provoke_conflict(page, server, id):
    editor(page, id).fill("mine")
    wait_for(page, lambda: "mine" in server.agent.sources())
    server.agent.rewrite(id, "theirs")
    expect(page.get_by_role("alert")).to_contain_text("theirs")


def test_a_person_and_an_agent_share_a_notebook(page, server):
    server.agent("create", title="Shared <b>work</b>")
    page.goto(server.link.partition("#")[0])
    expect(page.locator("#locked")).to_be_visible()
    assert "Shared" not in page.content()
    page.goto(server.link)
    expect(page.locator("#title")).to_have_text("Shared <b>work</b>")

    id = server.agent.run("diff(x^3, x)")["cell_id"]
    expect(cell(page, id).locator(".katex-html")).to_have_text("3x2")
    editor(page, id).fill("diff(x^5, x)")
    page.keyboard.press("Control+Enter")
    expect(cell(page, id).locator(".katex-html")).to_have_text("5x4")
    assert server.agent("modify_cell", cell_id=id, content="unread") == "CELL_CHANGED"

    markup = r"<img src=x onerror=alert(1)> [a](javascript:alert(1)) $\text{<script>}\href{http://a.test}{b}$ **bold**"
    server.agent.add(markup, style="Text")
    server.agent.run('plot(sin(x), x, 0, pi, title="<script>")')
    expect(page.locator(".prose strong")).to_have_text("bold")
    expect(page.locator(".output img")).to_have_js_property("naturalWidth", 600)
    assert page.locator("main script, .prose img, main a[href]").count() == 0


def test_a_deleted_cell_comes_back_and_undo_empties_no_other(page, server):
    sources = ["1 + 1", "2 + 2", "3 + 3"]
    ids = show(page, server, *sources)
    server.person("run_cell", cell_id=ids[1])
    press(cell(page, ids[1]), "Delete")
    expect(page.locator(".trace")).to_contain_text("You deleted2 + 2")

    page.keyboard.press("Control+z")
    expect(cell(page, ids[1]).locator(".katex-html")).to_have_text("4")
    editor(page, ids[0]).click()
    for _ in range(5):
        page.keyboard.press("Control+z")
    page.keyboard.press("Control+Enter")
    expect(cell(page, ids[0]).locator(".katex-html")).to_have_text("2")
    assert server.person.sources() == sources


@pytest.mark.parametrize(
    "choice, sources", [("Keep mine", ["mine!"]), ("Take theirs", ["theirs"]), ("Keep both", ["theirs", "mine!"])]
)
def test_the_text_under_the_cursor_is_never_replaced(page, server, choice, sources):
    (id,) = show(page, server, "start")
    provoke_conflict(page, server, id)
    page.keyboard.type("!")
    expect(editor(page, id)).to_have_text("mine!")

    press(page, choice)
    wait_for(page, lambda: server.person.sources() == sources)
    expect(page.get_by_role("textbox")).to_have_text(sources)


def test_an_abort_keeps_the_definitions_that_it_says_it_keeps(page, server):
    ids = show(page, server, "def twice(x): return 2*x", "L = [1]\nprint(L)", "L.append(3)", SLOW, "print(twice(L))")
    press(page, "Run all")
    expect(cell(page, ids[2]).locator(".gutter")).to_have_text("[3]")
    press(page, "Abort")
    expect(cell(page, ids[3])).to_contain_text("Earlier definitions are kept")
    press(cell(page, ids[4]), "Run")
    expect(cell(page, ids[4]).locator(".output pre")).to_have_text("[1, 3, 1, 3]")


def test_an_outdated_output_says_so_also_after_saving_and_opening(page, server):
    claim, definer, user = show(page, server, "verify(2+2 = 4)", "a := 2", "a*7")
    press(page, "Run all")
    expect(cell(page, user).locator(".katex-html")).to_have_text("14")
    editor(page, definer).fill("a := 3")
    page.keyboard.press("Control+Enter")
    expect(cell(page, user)).to_contain_text("Out of date: a has changed")

    editor(page, claim).fill("verify(2+2 = 5)")
    page.keyboard.press("Control+s")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    choose(page, "Close")
    press(page, "Open a file…")
    press(page, "Test.ipynb")
    expect(cell(page, claim)).to_contain_text("Out of date: the cell has been edited since it ran.Verified: TRUE")


def test_the_page_outlives_a_restart_and_sends_what_was_typed(page, server):
    (id,) = show(page, server, "before")
    box = page.get_by_label("insert")
    expect(box).to_be_checked()
    server.kill()
    expect(page.locator("#offline")).to_be_visible()
    expect(box).to_be_disabled()
    editor(page, id).fill("typed meanwhile")
    press(page, "+ Input")
    page.keyboard.type("1 + 2")

    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    wait_for(page, lambda: server.person.sources() == ["typed meanwhile", "1 + 2"])
    expect(box).to_be_checked()


def test_text_that_was_not_sent_outlives_a_reload(page, server):
    (id,) = show(page, server, "before")
    page.route("**/api/call", lambda route: route.abort())
    editor(page, id).fill("not sent")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(editor(page, id)).to_have_text("not sent")

    page.unroute("**/api/call")
    wait_for(page, lambda: server.person.sources() == ["not sent"])


def test_a_permission_shows_only_what_is_in_force(page, server):
    show(page, server)
    box = page.get_by_label("insert")
    page.route("**/api/call", lambda route: route.abort())
    box.click()
    expect(page.get_by_role("status")).to_contain_text("was not done")
    expect(box).to_be_checked()

    page.unroute("**/api/call")
    box.click()
    wait_for(page, lambda: not server.person("status")["notebooks"][0]["permissions"]["insert"])
    expect(box).not_to_be_checked()
    assert server.agent("insert_cell", content="1") == "PERMISSION_DENIED"


def test_another_token_locks_the_page_with_a_reason(page, server):
    show(page, server, "secret")
    server.kill()
    server.start("--token", "another")
    expect(page.locator("#locked")).to_contain_text("another token")
    page.goto(server.link)
    expect(page.get_by_role("textbox")).to_have_text("secret")


def test_the_agents_changes_are_marked_until_the_person_decides(page, server):
    edited, deleted = show(page, server, "my formula", "my note")
    server.agent.rewrite(edited, "first try")
    server.agent.rewrite(edited, "second try")
    server.agent.delete(deleted)
    server.restart()
    page.reload()
    expect(cell(page, edited).locator(".mark")).to_contain_text("The agent changed this cell. It was:my formula")
    expect(page.locator(".trace")).to_contain_text("The agent deletedmy note")

    press(cell(page, edited), "Undo")
    press(page, "Restore")
    expect(page.get_by_role("textbox")).to_have_text(["my formula", "my note"])
    expect(page.locator(".mark, .trace")).to_have_count(0)
    choose(page, "History…")
    press(page.get_by_role("listitem").filter(has_text="first try"), "Restore")
    expect(editor(page, edited)).to_have_text("first try")


def test_a_cell_that_is_deleted_under_the_cursor_stays_until_the_person_decides(page, server):
    (id,) = show(page, server, "start")
    editor(page, id).fill("mine")
    wait_for(page, lambda: server.agent.sources() == ["mine"])
    server.agent.delete(id)
    expect(page.get_by_role("alert")).to_contain_text("was deleted")
    page.keyboard.type("!")
    press(page, "Keep my text")
    wait_for(page, lambda: server.person.sources() == ["mine!"])


def test_closing_asks_when_the_saved_file_is_gone(page, server):
    show(page, server, "only here")
    Path(server.person("save", path="gone.ipynb")["path"]).unlink()
    expect(page.locator("#where")).to_have_text(re.compile(r"gone\.ipynb$"))
    assert server.person("close") == "FILE_CHANGED"

    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())
    choose(page, "Close")
    wait_for(page, lambda: not server.person("status")["notebooks"])
    assert "changed or removed" in questions[0]


def test_save_and_run_all_say_why_they_wait(page, server):
    (id,) = show(page, server, "start")
    provoke_conflict(page, server, id)
    for command, words in [("Save", "Before saving, choose"), ("Run all", "Before running all, choose")]:
        press(page.locator("header"), command)
        expect(page.get_by_role("status")).to_contain_text(words)


def test_run_all_shows_the_error_at_which_it_stopped(page, server):
    ids = show(page, server, *["1 + 1"] * 30, "1/0", "2 + 2", "3 + 3")
    press(page, "Run all")
    expect(page.get_by_role("status")).to_have_text("Run all stopped at an error. 2 cells were not run.")
    expect(cell(page, ids[30]).locator(".error")).to_be_in_viewport()
    assert not server.person("list_cells")["cells"][31]["has_output"]


def test_quick_runs_keep_their_order_when_an_edit_is_slow_to_arrive(page, server):
    definer, user = show(page, server, "a := 1", "a*7")
    server.person("run_cell", cell_id=definer)
    held = []
    page.route("**/api/call", lambda route: route.continue_() if held else held.append(route))
    editor(page, definer).fill("a := 6")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("a + 1")
    page.keyboard.press("Shift+Enter")

    wait_for(page, lambda: held)[0].continue_()
    expect(page.locator(".katex-html")).to_have_text(["6", "42", "7"])


def test_text_cells_have_what_jupyter_shows(page, server):
    formulas = [r"$\boxed{a}$", r"$$b \tag{1}$$", r"$\cancel{c}$", r"\(d\)", r"see \[e\] here", "$$\nf\n- g\n$$"]
    formulas.append("\\begin{align}\nh &= 1 \\\\\n  &= 2\n\\end{align}")
    pictures = f"![](attachment:dot.png) ![](data:image/png;base64,{DOT}) ![](my%20dot.png) ![far](http://a.test/b.png)"
    source = "\n\n".join([*formulas, "from $5 to $6", "| a |\n| --: |\n| 1 |", pictures, "![outside](../dot.png)"])
    text = {"cell_type": "markdown", "id": "t", "metadata": {}, "source": source}
    Path("work").mkdir()
    for path in ("work/my dot.png", "dot.png"):
        Path(path).write_bytes(base64.b64decode(DOT))
    server.person(
        "open", path=write_notebook("work/a.ipynb", [text | {"attachments": {"dot.png": {"image/png": DOT}}}])
    )

    page.goto(server.link)
    prose = page.locator(".prose")
    expect(prose).to_contain_text("Image not found: outside")
    parts = (".katex", ".katex-display", ".katex-error", "li", "img", "menclose", "a")
    assert [prose.locator(part).count() for part in parts] == [7, 4, 0, 0, 3, 2, 1]
    for index in range(3):
        expect(prose.locator("img").nth(index)).to_have_js_property("naturalWidth", 1)
    expect(prose.locator("td")).to_have_css("text-align", "right")
    expect(prose).to_contain_text("from $5 to $6")


def test_picking_renaming_downloading_and_uploading(page, server):
    Path("work").mkdir()
    write_notebook("work/old.ipynb", [code_cell("a", "6*7")])
    show(page, server)
    press(page, "Open…")
    press(page, "work/")
    press(page, "old.ipynb")
    expect(editor(page, "a")).to_have_text("6*7")

    page.once("dialog", lambda dialog: dialog.accept("new name"))
    choose(page, "Rename…")
    expect(page.locator("#where")).to_contain_text("work/new name.ipynb")
    assert [path.name for path in Path("work").iterdir()] == ["new name.ipynb"]
    editor(page, "a").fill("6*8")
    with page.expect_download() as download:
        choose(page, "Download .ipynb")
    download.value.save_as("copy.ipynb")
    nbformat.validate(nbformat.read("copy.ipynb", 4))

    # Past the limit on the body of any other request.
    Path("copy.ipynb").write_text(Path("copy.ipynb").read_text() + " " * (2 << 20))
    press(page, "Open…")
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a copy…")
    chooser.value.set_files("copy.ipynb")
    expect(page.locator("#title")).to_have_text("copy")
    expect(editor(page, "a")).to_have_text("6*8")


def test_an_export_is_one_file_that_needs_no_server(page, server):
    ids = show(page, server, "diff(x^3, x)", "plot(x)", "1 + 1")
    server.person.add("# Notes </style><script> $\\sqrt{2}$", style="Text")
    press(page, "Run all")
    expect(cell(page, ids[2]).locator(".output")).to_be_visible()
    editor(page, ids[2]).fill("1 + 2")
    with page.expect_download() as download:
        choose(page, "Export as HTML")
    download.value.save_as("export.html")

    server.kill()
    page.goto(Path("export.html").resolve().as_uri())
    expect(page.locator(".katex")).to_have_count(3)
    expect(page.locator("img")).to_have_js_property("naturalWidth", 600)
    expect(page.locator("main")).to_contain_text("1 + 2Out of date")
    assert page.locator("script, link, button").count() == 0
    assert page.evaluate("document.fonts.load('1em KaTeX_Main').then(fonts => fonts.length)") == 1


def test_a_new_user_gets_examples_and_help(page, server):
    page.goto(server.link)
    expect(page.locator("#title")).to_have_text("Welcome")
    expect(page.locator(".outputs:has(.output)")).to_have_count(8)
    expect(page.locator(".output.error, .output.warning, .stale")).to_have_count(0)

    press(page, "New")
    press(page, "100 km/h to m/s")
    expect(page.locator(".output")).to_contain_text("250")
    press(page, "Help")
    page.get_by_label("Search the help").fill("determinant")
    expect(page.get_by_role("listitem").first).to_contain_text("det(")
    page.locator("#help-matches .example").first.click()
    expect(page.get_by_role("textbox").last).to_contain_text("det(")
    expect(page.locator(".output.result")).to_have_count(2)


def test_completion_offers_every_match_and_the_users_names(page, server):
    definer, id = show(page, server, "sine_wave := 1", "")
    server.person("run_cell", cell_id=definer)
    expect(cell(page, definer).locator(".output")).to_be_visible()
    editor(page, id).press_sequentially("sin")
    for name in ("sin", "sinh", "sine_wave"):
        expect(page.locator(".cm-completionLabel").filter(has_text=re.compile(f"^{name}$"))).to_be_visible()

    page.keyboard.type("e_")
    expect(page.get_by_role("option").first).to_contain_text("sine_wave")
    page.keyboard.press("Tab")
    expect(editor(page, id)).to_have_text("sine_wave")


def test_long_results_wrap_and_can_be_copied(page, server):
    ids = show(page, server, "3^700", "expand((x + y)^25)", "1..300", "sqrt(8)")
    press(page, "Run all")
    expect(page.locator(".output .formula")).to_have_count(4)
    for id in (ids[0], ids[2]):
        expect(cell(page, id).locator(".output pre")).to_be_visible()
    assert cell(page, ids[1]).locator(".formula").bounding_box()["height"] > 50
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for name, copied in [("Copy", "2*sqrt(2)"), ("Copy as LaTeX", r"2 \sqrt{2}")]:
        press(cell(page, ids[3]), name)
        eventually(lambda: page.evaluate("navigator.clipboard.readText()").startswith(copied))


def test_cells_move_by_mouse_and_by_keys(page, server):
    ids = show(page, server, "a", "b", "c")
    cell(page, ids[0]).get_by_title("Drag to move").drag_to(page.locator(".adders"))
    expect(page.get_by_role("textbox")).to_have_text(["b", "c", "a"])
    press(cell(page, ids[2]), "Move up")
    expect(page.get_by_role("textbox")).to_have_text(["c", "b", "a"])

    editor(page, ids[0]).press("Alt+ArrowUp")
    expect(page.get_by_role("textbox")).to_have_text(["c", "a", "b"])
    page.keyboard.press("Control+m")
    expect(editor(page, ids[0])).to_have_accessible_name("Text cell")
    expect(editor(page, ids[0])).to_be_focused()
    assert server.person.sources() == ["c", "a", "b"]

    page.keyboard.press("Alt+Enter")
    expect(page.locator(".cell")).to_have_count(4)
    page.keyboard.press("Backspace")
    expect(page.locator(".cell")).to_have_count(3)


def test_on_a_phone_the_notebook_comes_first(page, server):
    page.set_viewport_size({"width": 360, "height": 640})
    (id,) = show(page, server, "expand((x + 1)^12)")
    expect(editor(page, id)).to_be_in_viewport()
    editor(page, id).click()
    press(cell(page, id), "Run")
    expect(page.locator(".output")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    expect(page.get_by_label("insert")).to_be_hidden()
    press(page, "Notebooks and permissions")
    expect(page.get_by_label("insert")).to_be_in_viewport()


def test_a_long_notebook_works_only_on_what_is_near_the_screen(page, server):
    """`benches/notebook_page.py` measures the time."""
    server.person("open", path=write_notebook("long.ipynb", [code_cell(f"c{n}", f"{n} + 1") for n in range(1000)]))
    page.goto(server.link)
    expect(page.locator(".cell")).to_have_count(1000)
    expect(editor(page, "c0")).to_be_visible()
    assert page.locator(".cm-editor").count() < 100

    cell(page, "c999").scroll_into_view_if_needed()
    editor(page, "c999").press("Control+Enter")
    expect(cell(page, "c999").locator(".katex-html")).to_have_text("1000")
    state = server.post("/api/state", {"notebook_id": server.person("status")["active_notebook_id"]})
    server.person.rewrite("c5", "changed")
    news = server.post("/api/state", {"notebook_id": state["sheet"]["notebook_id"], "cursor": state["cursor"]})
    assert [row["id"] for row in news["sheet"]["cells"] if row["contents"]] == ["c5"]
