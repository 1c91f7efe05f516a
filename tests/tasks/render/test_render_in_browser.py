import json

import pytest

from spacy_wordalign import render

webdriver = pytest.importorskip("selenium.webdriver")


@pytest.fixture
def show(browser, tmp_path):
    def open_page(doc, **options):
        path = tmp_path / f"page.{options.get('format', 'html')}"
        path.write_text(render(doc, **options), encoding="utf-8")
        browser.get(path.as_uri())
        return browser.find_elements("css selector", ".word")

    return open_page


def boxes(browser, selector):
    """The left, top, right and bottom of each element that is drawn."""
    script = """return [...document.querySelectorAll(arguments[0])]
        .map(e => e.getBoundingClientRect()).filter(r => r.width)
        .map(r => [r.left, r.top, r.right, r.bottom].map(Math.round))"""
    return browser.execute_script(script, selector)


def texts(browser, selector, order="top"):
    """The text of each element that is drawn, from the top or from the left."""
    script = """const box = (e) => e.getBoundingClientRect();
        return [...document.querySelectorAll(arguments[0])].filter(e => box(e).width)
        .sort((a, b) => box(a)[arguments[1]] - box(b)[arguments[1]]).map(e => e.textContent)"""
    return browser.execute_script(script, selector, order)


def document(source, target, size=8, stray=()):
    """Each letter is a sentence. One that is on both sides is linked word by word."""
    sides = [
        [f"{x}{k}" if k < size else "." for x in side for k in range(size + 1)]
        for side in (source, target)
    ]
    starts = [
        (source.index(x) * (size + 1), target.index(x) * (size + 1)) for x in source if x in target
    ]
    return *sides, [(i + k, j + k) for i, j in starts for k in range(size + 1)] + list(stray)


@pytest.mark.parametrize("format", ["html", "svg"])
def test_hover_and_focus_light_a_word_and_its_partner(aligned, browser, show, format):
    words = show(aligned("red car", "voiture rouge", "0-1 1-0"), format=format)
    red, car, voiture, rouge = boxes(browser, ".box")
    assert boxes(browser, ".ring") == []
    # Tab comes first, because Chromium may go on from the word that was last under the pointer.
    webdriver.ActionChains(browser).send_keys(webdriver.Keys.TAB).perform()
    assert boxes(browser, ".ring") == [red, rouge]
    browser.execute_script("document.activeElement.blur()")
    webdriver.ActionChains(browser, 0).move_to_element(words[1]).perform()
    assert boxes(browser, ".ring") == [car, voiture]
    webdriver.ActionChains(browser, 0).move_by_offset(400, 400).perform()
    assert boxes(browser, ".ring") == []


def test_focus_lights_a_row_and_its_columns(aligned, browser, show):
    show(aligned("a b", "c d e", "0-0 0-2"), view="matrix")
    webdriver.ActionChains(browser).send_keys(webdriver.Keys.TAB).perform()
    assert len(boxes(browser, ".stripe")) == 3


def test_right_to_left_text_starts_on_the_right(aligned, browser, show):
    show(aligned("big house", "البيت كبير", "0-1 1-0"))
    big, house, first, second = boxes(browser, ".box")
    assert big[0] < house[0] and first[0] > second[0]


def test_long_text_in_many_scripts_stays_legible(aligned, browser, show):
    words = "WWW illicit Donaudampfschiff 日本語の文章 한국어 المستشفيات שלום широкий हिन्दी ไทย 🪁"
    words += " 𞤀𞤣𞤤𞤢𞤥 𠮷野家 𝐀𝐁𝐂"
    show(aligned(words.split() * 12, words.split() * 12, [(k, k) for k in range(168)]))
    frames, labels = boxes(browser, ".box"), boxes(browser, ".word > text")
    assert len(frames) == len(labels) == 336
    for frame, label in zip(frames, labels, strict=True):
        assert frame[0] <= label[0] and label[2] <= frame[2] <= 1000
        assert label[3] - label[1] >= 14


def test_a_page_runs_and_fetches_nothing(aligned, browser, show):
    attack = "</text></svg><script>document.title='ran'</script><img src='x.png'>"
    show(aligned([attack], [attack], "0-0"))
    assert browser.title == "Word alignment"
    assert not browser.find_elements("css selector", "script, img, link, [src], [href]")


@pytest.mark.parametrize("view", ["links", "matrix", "edits"])
def test_a_sentence_that_one_side_lacks_is_labelled(aligned, browser, show, view):
    short, lone = document("AB", "A", size=4), ("", "Alone .", [])
    stray = document("ABC", "AC", size=12, stray=[(13, 0)])
    show([aligned(*pair) for pair in (short, stray, document("AC", "ABC"), lone)], view=view)
    assert texts(browser, ".flag") == ["only in the source"] * 2 + ["only in the target"] * 2


def test_no_translated_sentence_is_said_to_be_on_one_side_only(aligned, browser, show, window):
    source, target, links = document("AB", "AB", size=40)
    # The second translation opens with more than a row of words that have no link.
    late = (
        source,
        target,
        [(i, j) for i, j in links if i < 41] + [(41 + k, 70 + k) for k in range(12)],
    )
    for width in (375, 1280):
        window(width)
        show([aligned(*x) for x in (late, document("ABC", "AXC"), ("Hi", "", []), ("", "Oi", []))])
        flags = texts(browser, ".flag")
        assert not [flag for flag in flags if "only" in flag]
        assert flags[-2:] == [f"not paired with a {x} sentence" for x in ("target", "source")]


def test_the_page_says_what_it_leaves_out(browser, page_of):
    text = "a ||| b ||| 0-0\n<broken>\nalone ||| \n\n" + "c ||| d ||| 0-0\n" * 5
    browser.get(page_of("pairs.txt", text, "--start", 2, "-n", 4, "--on-error", "skip").as_uri())
    limit, skipped, empty, alone = texts(browser, ".omitted")
    assert "only pairs 2 to 5 of 9" in limit
    assert skipped.startswith("1 pair skipped: pairs.txt, line 2 (")
    assert empty == "1 pair left out as empty or untranslated: pairs.txt, line 4."
    assert alone == "1 pair with text on one side only, marked below: pairs.txt, line 3."
    assert texts(browser, "h2") == ["Pair 3 · pairs.txt, line 3", "Pair 5 · pairs.txt, line 5"]


def test_untranslated_units_are_named(browser, page_of, tmp_path):
    en, fr = (f'<tuv xml:lang="{lang}"><seg>tea</seg></tuv>' for lang in ("en", "fr"))
    tmx = f'<tmx><header srclang="en"/><body><tu tuid="t">{en}{fr}</tu><tu>{en}</tu></body></tmx>'
    (tmp_path / "links.txt").write_text("0-0\n\n")
    browser.get(page_of("memory.tmx", tmx, "--links", tmp_path / "links.txt").as_uri())
    assert texts(browser, ".omitted") == [
        "1 pair left out as empty or untranslated: memory.tmx, unit 2."
    ]
    assert texts(browser, "h2") == ["Pair 1 · memory.tmx, unit 1 · id t"]


def test_a_pair_with_no_gold_is_not_drawn_as_wrong(browser, page_of, tmp_path):
    (tmp_path / "links.txt").write_text("0-0\n" * 3)
    rows = [{"links": [[0, 0]]}, {}, {"links": [[5, 5]]}]
    text = "".join(json.dumps({"source": "a", "target": "b"} | row) + "\n" for row in rows)
    options = "--view", "gold", "--links", tmp_path / "links.txt", "--on-error", "skip"
    browser.get(page_of("gold.jsonl", text, *options).as_uri())
    assert texts(browser, ".omitted")[0].startswith("2 pairs skipped: gold.jsonl, line 2 (no gold")
    assert texts(browser, ".note") == ["AER 0.0%"]


@pytest.mark.parametrize(
    ("view", "format", "heading", "entry"),
    [
        ("links", "html", "Word links", "word with no link"),
        ("matrix", "html", "Word links as a matrix", "link, low score"),
        ("gold", "html", "Predicted links against gold", "missed: only in the gold"),
        ("edits", "html", "Edits from the source to the target", "replace"),
        ("links", "svg", "Word links", "word with no link"),
    ],
)
def test_each_view_is_labelled_and_fits_the_window(
    browser, page_of, window, tmp_path, view, format, heading, entry
):
    source, target, links = document("ABC", "CA", size=20)
    row = {"id": "<x>", "source": source, "target": target, "links": links}
    (tmp_path / "links.txt").write_text(" ".join(f"{i}-{j}" for i, j in links))
    options = ["--view", view] + ["--links", tmp_path / "links.txt"] * (view == "gold")
    browser.get(page_of("a.jsonl", json.dumps(row), *options, output=f"a.{format}").as_uri())
    assert texts(browser, "h1, .heading") == [heading]
    assert entry in texts(browser, ".legend li, .note")
    assert texts(browser, "h2, .label") == ["Pair 1 · a.jsonl, line 1 · id <x>"]
    for width in (320, 375, 560, 840, 959):
        window(width)
        assert {*source, *target} <= set(texts(browser, ".word > text"))
        assert len(boxes(browser, ".word.source > text")) == len(source)
        for left, top, right, bottom in boxes(browser, "text, .box, li, h1, h2"):
            assert left >= 0 and right <= width
            assert format == "svg" or bottom - top >= 11


@pytest.mark.parametrize(
    ("sentence", "from_the_left"),
    [
        ("زرت New York Times أمس .", ". أمس New York Times زرت"),
        ("افتح Visual Studio ( Code ) 2", "Visual Studio ( Code ) 2 افتح"),
        ("iPhone 15 , Pro הוא טלפון חדש", "חדש טלפון הוא iPhone 15 , Pro"),
        ("He said שלום עולם to us", "He said עולם שלום to us"),
    ],
)
def test_words_of_the_other_direction_keep_their_order(
    aligned, browser, show, sentence, from_the_left
):
    show(aligned("a", sentence, "0-0"))
    assert texts(browser, ".target > text", "left") == from_the_left.split()


def test_a_repeated_word_lights_its_links(aligned, browser, show):
    words = [f"w{k}" for k in range(40)]
    show(aligned(words, words, [(0, 39), *((k, k) for k in range(1, 39))]))
    assert texts(browser, ".repeat > text") == ["w39"]
    assert "word repeated from another row" in texts(browser, ".legend li")
    repeat = browser.find_element("css selector", ".widest .repeat")
    first, last = boxes(browser, ".source .box")[0], boxes(browser, ".target:not(.repeat) .box")[-1]
    lit = [*boxes(browser, ".repeat .box"), first, last]
    webdriver.ActionChains(browser, 0).move_to_element(repeat).perform()
    assert sorted(boxes(browser, ".ring")) == sorted(lit) and len(boxes(browser, ".beam")) == 1
    webdriver.ActionChains(browser, 0).move_by_offset(0, 400).perform()
    assert boxes(browser, ".ring") == []
    browser.execute_script("arguments[0].focus()", repeat)
    assert sorted(boxes(browser, ".ring")) == sorted(lit)
