import json

import pytest
from typer.testing import CliRunner

from spacy_wordalign import Record, WordAlignment, read_records
from spacy_wordalign.cli import app
from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tasks.editor import editor_page
from spacy_wordalign.tasks.render.excerpt import Excerpt
from spacy_wordalign.training.prepare import read_gold

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys


def linked(source, target, links=(), **fields):
    return Record.from_text(source, target, alignment=WordAlignment(links), **fields)


CAR = linked("red car", "voiture rouge", [(0, 1, 0.9), (1, 0, 0.9)], extra={"id": 2**63 + 1})
DOG = linked("the dog", "le chien", [(0, 1, 0.6)])
CURRENT_CELL_IS_UNCOVERED = """const cell = document.querySelector("td.current");
    const { left, top, right, bottom } = cell.getBoundingClientRect();
    return [[left + 2, top + 2], [right - 2, bottom - 2]]
        .every((point) => document.elementFromPoint(...point) === cell)"""
# It holds back its answer, and counts the uses of storage. Listening for changes is one.
SLOW_BROWSER = """var uses = 0, refuse;
    navigator.permissions.query = () => new Promise((_, reject) => (refuse = reject));
    for (const name of ["localStorage", "sessionStorage"]) {
        const { get } = Object.getOwnPropertyDescriptor(window, name);
        Object.defineProperty(window, name, { get: () => (uses++, get.call(window)) });
    }
    const listen = addEventListener;
    addEventListener = (kind, ...rest) => ((uses += kind === "storage"), listen(kind, ...rest))"""


@pytest.fixture
def edit(editor, tmp_path):
    def open_page(*records, name="page.html"):
        (tmp_path / name).write_text(editor_page(Excerpt(records), name), encoding="utf-8")
        editor.open(tmp_path / name)

    return open_page


def links(path):
    return [record.alignment.to_pharaoh() for record in read_records(path)]


def test_clicks_and_keys_set_links_in_the_most_doubtful_pair_first(edit, editor):
    edit(CAR, DOG)
    assert editor.texts("#source button") == ["the", "dog"]
    for expected in ("possible", "absent"):
        editor.cell(0, 1).click()
        assert editor.texts("#cursor") == [f"the and chien: {expected}"]
    editor.all("#source button")[1].click()
    editor.all("#target button")[1].click()
    editor.press(Keys.UP, Keys.LEFT, "p")
    assert links(editor.download()) == ["0p0 1-1"]
    editor.press(Keys.ENTER, " ", Keys.RIGHT, "x", Keys.DOWN, "S")
    assert links(editor.download()) == ["0-0 1-0 1-1", "0p0 1-1"]


def test_undo_and_redo_return_to_the_pair_that_changed(edit, editor):
    edit(CAR, DOG)
    editor.press("s", "n", "p", "z", Keys.CONTROL, "z")
    assert editor.texts("#cursor, #download") == ["Download 0 checked", "the and le: absent"]
    editor.press("y")
    assert links(editor.download()) == ["0-0 0-1"]


def test_work_survives_a_reload_and_another_browser(edit, editor):
    edit(CAR, Record(), DOG)
    editor.press("p")
    editor.reload()
    assert editor.texts("#cursor") == ["the and le: possible"]
    path = editor.download("download-all", "all-pairs.jsonl")
    car, _, dog = map(json.loads, path.read_text("utf-8").splitlines())
    assert (car["id"], car["checked"], car["links"][0]) == (2**63 + 1, False, [0, 1, 0.9])
    assert (dog["checked"], dog["links"], dog["possible"]) == (True, [[0, 1]], [[0, 0]])
    with pytest.warns(UserWarning, match="1 of the 2 pairs .* were not checked"):
        read_gold(PairInput(path))
    edit(*read_records(path))
    assert editor.texts("#source button") == ["red", "car"]
    assert links(editor.download()) == ["0p0 0-1"]


def test_storage_is_left_alone_until_the_browser_has_answered(edit, editor):
    browser = editor.browser
    edit(DOG)
    editor.press("p")
    script = browser.execute_cdp_cmd(
        "Page.addScriptToEvaluateOnNewDocument", {"source": SLOW_BROWSER}
    )
    try:
        browser.refresh()
    finally:
        browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert browser.execute_script("return uses") == 0
    browser.execute_script("refuse()")
    editor.wait_for_start()
    assert browser.execute_script("return uses") > 0
    assert editor.texts("#cursor") == ["the and le: possible"]


def test_pages_that_share_a_pair_keep_their_own_work(edit, editor):
    edit(DOG, name="one.html")
    editor.press("s")
    for records, name in [((DOG, CAR), "one.html"), ((DOG,), "two.html")]:
        edit(*records, name=name)
        assert editor.texts("#download, #cursor") == ["Download 0 checked", "the and le: absent"]
        assert "work on 1 of these pairs" in editor.texts("#other")[0]
        editor.press("p")
    edit(DOG, name="one.html")
    assert editor.texts("#other, #cursor") == ["", "the and le: sure"]


def test_old_work_does_not_override_a_file_that_came_back(edit, editor):
    edit(DOG)
    editor.press("s")
    edit(linked("the dog", "le chien", [(0, 1)], extra={"checked": True}, marked=True))
    assert "would replace 1 that this page's file has as checked" in editor.texts("#other")[0]
    editor.click("other-hide")
    assert editor.texts("#other") == [""] and links(editor.download()) == ["0-1"]


def test_work_saved_by_the_editor_of_0_2_0_is_offered_and_kept(edit, editor):
    # What that editor stored for DOG as its first pair, after the key S.
    key = "wordalign-v1-1cde550068b5cfb370ba0eaf"
    work = '{"checked":true,"links":[[0,1,0.6],[0,0]],"possible":[]}'
    edit(DOG, CAR)
    editor.browser.execute_script("localStorage.setItem(...arguments)", key, work)
    editor.reload()
    editor.click("other-use")
    editor.press("z")
    assert "work on 1 of these pairs" in editor.texts("#other")[0]
    webdriver.ActionChains(editor.browser, 0).double_click(editor.all("#other-use")[0]).perform()
    editor.reload()
    assert editor.texts("#other") == [""] and links(editor.download()) == ["0-0 0-1"]
    assert editor.browser.execute_script("return localStorage.getItem(arguments[0])", key) == work
    assert editor.texts("#omissions") == [""]
    edit(linked("the dog", "le chien", [(1, 1)]))
    assert "work from version 0.2.0 on other pairs or links (1)" in editor.texts("#omissions")[0]


def test_an_undo_in_one_tab_keeps_the_changes_of_another(edit, editor):
    browser = editor.browser
    edit(CAR, DOG)
    editor.press("s", "n", "s")
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    try:
        edit(CAR, DOG)
        editor.press(Keys.DOWN, Keys.RIGHT, "p", "n", Keys.ENTER)
    finally:
        browser.close()
        browser.switch_to.window(first)
    editor.press("z", "z")
    assert links(editor.download()) == ["0-1 1-0", "0-1 1p1"]
    editor.press("y")
    assert links(editor.download()) == ["0-1 1-0", "0-0 0-1 1p1"]


def test_a_double_click_or_a_held_key_checks_one_pair(edit, editor):
    edit(CAR, DOG, CAR, DOG)
    webdriver.ActionChains(editor.browser, 0).double_click(editor.all("#accept")[0]).perform()
    assert editor.texts("#download") == ["Download 1 checked"]
    for repeat in (False, True, True):
        event = {"type": "keyDown", "key": "Enter", "code": "Enter", "autoRepeat": repeat}
        editor.browser.execute_cdp_cmd("Input.dispatchKeyEvent", event)
    assert editor.texts("#download") == ["Download 2 checked"]


def test_the_users_own_score_and_checked_survive(page_of, editor):
    pair = {"source": "red car", "target": "voiture rouge", "links": [[0, 1]]}
    own = [{"score": 0.25, "checked": "by Ada"}, {"score": 87, "checked": True}]
    text = "".join(json.dumps(pair | row) + "\n" for row in [*own, {"version": 1, "score": 0.75}])
    for checked in (0, 1):
        editor.open(page_of("pairs.jsonl", text, "--edit"))
        assert editor.texts("#download") == [f"Download {checked} checked"]
        editor.press("s")
        text = editor.download("download-all", "all-pairs.jsonl").read_text("utf-8")
        *rows, ours = map(json.loads, text.splitlines())
        assert [{"score": x["input_score"], "checked": x["input_checked"]} for x in rows] == own
        assert ours["score"] == 0.75


def test_backspace_removes_a_link_as_delete_does(edit, editor):
    edit(CAR)
    editor.press(Keys.RIGHT, Keys.BACKSPACE, Keys.DOWN, Keys.LEFT, Keys.DELETE)
    assert links(editor.download()) == [""]


@pytest.mark.parametrize(("width", "word"), [(375, "Wort"), (800, "كلمة")])
def test_undo_keeps_the_changed_cell_in_view(edit, editor, window, width, word):
    window(width)
    edit(linked("internationalisation " * 30, f"{word} " * 40), CAR)
    editor.browser.execute_script("cellAt(1, 1).click(); cellAt(28, 38).click()")
    for keys in ("nz", "z", "yy"):
        editor.press(keys)
        assert editor.browser.execute_script(CURRENT_CELL_IS_UNCOVERED)


def test_the_grid_is_usable_on_a_phone(edit, editor, window):
    window(375, 667)
    edit(linked("Donaudampfschifffahrtsgesellschaft " * 30, "internationalisation " * 30))
    frame, corner, cell = (editor.all(x)[0].rect for x in ("#frame", "th", "td"))
    assert min(cell["width"], cell["height"]) >= 32
    assert frame["width"] - corner["width"] >= 7 * cell["width"]
    assert frame["height"] - corner["height"] >= 10 * cell["height"]
    assert frame["y"] + corner["height"] + 3 * cell["height"] <= 667
    assert editor.browser.execute_script("return document.documentElement.scrollWidth") <= 375
    editor.cell(2, 6).click()
    assert links(editor.download()) == ["2-6"]


def test_the_editor_says_what_it_leaves_out(page_of, editor):
    text = "a ||| b ||| 0-0\nbroken\nalone ||| |||\nc ||| d ||| 0-0\n"
    editor.open(page_of("pairs.txt", text, "--edit", "--limit", 3, "--on-error", "skip"))
    limit, skipped, alone = editor.texts(".omitted")
    assert "pairs 1 to 3 of 4" in limit and "line 2" in skipped and "line 3" in alone
    assert "pairs.txt, line 1" in editor.texts("#place")[0]


def test_latin_words_keep_their_order_in_right_to_left_text(edit, editor):
    edit(linked("open it", "افتح Visual Studio 2022 الآن"))
    buttons = sorted(editor.all("#target button"), key=lambda button: button.rect["x"])
    assert [button.text for button in buttons] == ["الآن", "Visual", "Studio", "2022", "افتح"]
    buttons[1].click()
    assert links(editor.download()) == ["0-1"]


def test_offsets_count_characters_in_every_plane(edit, editor):
    words = ["😀", "𞤀𞤣𞤤𞤢𞤥", "𠮷野家", "👩\u200d🔬", "e\u0301", "葛\U000e0100"]
    words += [f"x{chr(plane << 16 | 0x100)}" for plane in range(1, 17)]
    text = "  ".join(words)
    edit(linked(text, "😀 car"))
    assert [x.get_property("textContent") for x in editor.all("#source button")] == words
    editor.cell(len(words) - 1, 1).click()
    row = json.loads(editor.download().read_text("utf-8"))
    assert [text[start:end] for start, end in row["source_offsets"]] == row["source"] == words
    assert (row["target_offsets"], row["links"]) == ([[0, 1], [2, 5]], [[len(words) - 1, 1]])


def test_a_browser_that_cannot_store_says_so(edit, editor):
    edit(DOG)
    assert editor.texts("#warning") == [""]
    editor.browser.execute_script("Storage.prototype.setItem = () => { throw Error('full') }")
    editor.press("s")
    assert "cannot store" in editor.texts("#warning")[0]
    assert links(editor.download()) == ["0-0 0-1"]
    editor.browser.execute_script("onbeforeunload = null")


def test_right_to_left_text_and_its_arrow_keys_run_from_the_right(edit, editor):
    edit(linked("大きな 家", "البيت الكبير"))
    for selector, direction in [("#source button", 1), ("#target button", -1), ("td", -1)]:
        first, second, *_ = (element.rect["x"] for element in editor.all(selector))
        assert (second - first) * direction > 0
    editor.press(Keys.LEFT, "s")
    (record,) = read_records(editor.download())
    assert (record.source[0], record.alignment.to_pharaoh()) == ("大きな", "0-1")


def test_a_long_pair_is_corrected_without_a_grid(edit, editor):
    edit(linked("a " * 200, "b " * 200))
    assert not editor.all("td")
    editor.all("#target button")[199].click()
    assert links(editor.download()) == ["0-199"]


def test_words_stay_text_and_nothing_is_fetched(edit, editor):
    words = ["</script><script>document.title='ran'</script>", "<img/src=x.png>", "<!--", "$pairs"]
    edit(linked(" ".join(words), "&amp; \\ \u2028", extra={"note": "</script>"}))
    assert editor.texts("#source button") == words
    assert editor.browser.title == "Correct word links" and not editor.all("[src], [href]")
    editor.press(Keys.ENTER)
    (record,) = read_records(editor.download())
    assert (record.source, record.target) == (tuple(words), ("&amp;", "\\", "\u2028"))


@pytest.mark.parametrize("options", [["--view", "matrix"], ["--format", "svg"], ["--gold", "x"]])
def test_options_that_the_editor_would_ignore_are_refused(options):
    result = CliRunner().invoke(app, ["show", "pairs.txt", "--edit", *options])
    assert result.exit_code == 1 and "--edit writes HTML" in result.output


def test_there_must_be_something_to_correct():
    with pytest.raises(ValueError, match="no pair with words on both sides"):
        editor_page(Excerpt([linked("alone", "")]))
