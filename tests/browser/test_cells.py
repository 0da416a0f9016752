"""Editing and running cells on the site."""

import json

import nbformat
from playwright.sync_api import expect

from tests.book.contents import LABS, NOTEBOOKS, code_cells, every_notebook, tags
from tests.book.test_exercises import python_blocks
from tests.browser.driving import cell_box, edit, expect_answer, press, run, set_control

PAGE = "book/intro.html"
CELL = "first-experiment"
ORIGINAL = next(cell for cell in code_cells("intro") if cell.id == CELL)
KEY = f"unipred:edit:intro:{CELL}"


@every_notebook
def test_every_visible_cell_can_be_edited_and_the_notebook_downloads(page, site, name):
    page.goto(f"{site}book/{name}.html")
    visible = [cell for cell in code_cells(name) if not {"lab", "remove-input"} & set(tags(cell))]
    expect(page.locator(".cell_input")).to_have_count(len(visible))
    expect(page.get_by_role("button", name="Edit and run")).to_have_count(len(visible))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this page as a notebook").click()
    assert nbformat.read(download.value.path(), 4) == NOTEBOOKS[name]


def test_text_values_figures_and_tracebacks_appear_as_text(page, site):
    page.goto(site + PAGE)
    expect(run(page, CELL)).to_have_text(ORIGINAL.outputs[0].text)
    output = run(page, CELL, "print('<img src=x>'); '<b>' + 'x'")
    expect(output.locator("pre")).to_have_text(["<img src=x>", "'<b>x'"])
    expect(output.locator("img, b")).to_have_count(0)
    # `labs` comes from an earlier cell, which has not been run.
    expect(run(page, CELL, "labs.learner_and_source(n=50)").locator(".up-plot")).to_have_count(2)
    output = run(page, CELL, "print('before')\n1 / 0")
    for words in ("before", "line 2", "1 / 0", "ZeroDivisionError"):
        expect(output).to_contain_text(words)
    expect(run(page, CELL, "input()")).to_contain_text("Error")
    expect(run(page, CELL, "raise SystemExit")).to_contain_text("SystemExit")
    expect(run(page, CELL, "def f(): f()\nf()")).to_contain_text("RecursionError")


def test_an_endless_loop_can_be_stopped_and_everything_works_again(page, site):
    page.goto(site + PAGE)
    box = edit(page, CELL, "while True: print('again')")
    page.keyboard.press("Shift+Enter")
    expect(box.locator(".up-output")).to_contain_text("[cut after")
    lab = LABS["learner-and-source"]
    set_control(page, lab, "p", 0.5)
    expect_answer(page, lab, p=0.5)
    press(box, "Stop")
    expect(box).to_contain_text("Stopped")
    expect(run(page, CELL, "6 * 7")).to_have_text("42")
    set_control(page, lab, "p", 0.6)
    expect_answer(page, lab, p=0.6)


def test_an_exercise_checks_itself(page, site):
    cells = NOTEBOOKS["smb"].cells
    position = next(i for i, cell in enumerate(cells) if "exercise" in tags(cell))
    starter = cells[position]
    page.goto(f"{site}book/smb.html")
    expect(run(page, starter.id)).to_contain_text("Not solved yet")
    solved = python_blocks(cells[position + 1])[0] + starter.source.splitlines()[-1]
    expect(run(page, starter.id, solved)).to_contain_text("Correct")


def test_an_edit_survives_a_reload_downloads_and_is_restored_in_one_click(page, site):
    page.goto(site + PAGE)
    edit(page, CELL, "mine = 'é'")
    page.reload()
    box = cell_box(page, CELL)
    expect(box.locator(".cm-content")).to_have_text("mine = 'é'")
    stored = json.loads(page.evaluate("key => localStorage[key]", KEY))
    assert stored == {"version": 1, "source": "mine = 'é'", "original": ORIGINAL.source}
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this page as a notebook").click()
    notebook = nbformat.read(download.value.path(), 4)
    nbformat.validate(notebook)
    assert [cell.source for cell in notebook.cells if cell.id == CELL] == ["mine = 'é'"]
    press(box, "Restore original")
    expect(box.locator(".cm-content")).to_contain_text("import unipred as up")
    assert page.evaluate("key => localStorage[key]", KEY) is None
    press(box, "Undo restore")
    page.reload()
    expect(box.locator(".cm-content")).to_have_text("mine = 'é'")


def test_two_tabs_share_their_edits(page, site):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{site}book/smb.html")
    first, second = (cell.id for cell in code_cells("smb")[:2])
    edit(page, first, "one = 1")
    edit(other, second, "two = 1 / (one - 1)")
    for tab in (page, other):
        expect(tab.locator(".cm-content")).to_have_text(["one = 1", "two = 1 / (one - 1)"])
    expect(run(page, second)).to_contain_text("ZeroDivisionError")


def test_an_edit_in_a_later_format_is_shown_and_never_overwritten(page, site):
    later = '{"version": 2, "code": "precious"}'
    page.goto(site + PAGE)
    page.evaluate("([key, text]) => localStorage[key] = text", [KEY, later])
    page.reload()
    edit(page, CELL, "new = 1")
    page.reload()
    expect(page.locator(".up-notice")).to_contain_text("precious")
    expect(cell_box(page, CELL).locator(".cm-content")).to_have_text("new = 1")


def test_full_storage_is_reported(page, site):
    page.goto(site + PAGE)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    expect(edit(page, CELL, "x = 1")).to_contain_text("not storing your edit")
