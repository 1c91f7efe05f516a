import json

import pytest
from typer.testing import CliRunner

from spacy_wordalign import Record, WordAlignment, read_records
from spacy_wordalign.cli import app
from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tasks.editor import editor_page
from spacy_wordalign.training.prepare import read_gold

Keys = pytest.importorskip("selenium.webdriver").Keys


def linked(source, target, links=(), **fields):
    return Record.from_text(source, target, alignment=WordAlignment(links), **fields)


CAR = linked("red car", "voiture rouge", [(0, 1, 0.9), (1, 0, 0.9)], extra={"id": 2**63 + 1})
DOG = linked("the dog", "le chien", [(0, 1, 0.6)])


@pytest.fixture
def edit(editor, tmp_path):
    def open_page(*records):
        (tmp_path / "page.html").write_text(editor_page(records), encoding="utf-8")
        editor.open(tmp_path / "page.html")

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
    editor.browser.refresh()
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
        editor_page([linked("alone", "")])
