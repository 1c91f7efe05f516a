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


@pytest.mark.parametrize("format", ["html", "svg"])
def test_hover_and_focus_light_a_word_and_its_partner(aligned, browser, show, format):
    words = show(aligned("red car", "voiture rouge", "0-1 1-0"), format=format)
    red, car, voiture, rouge = boxes(browser, ".box")
    assert boxes(browser, ".ring") == []
    # Tab comes first, because Chromium may go on from the word that was last under the pointer.
    webdriver.ActionChains(browser).send_keys(webdriver.Keys.TAB).perform()
    assert boxes(browser, ".ring") == [red, rouge]
    browser.execute_script("document.activeElement.blur()")
    webdriver.ActionChains(browser).move_to_element(words[1]).perform()
    assert boxes(browser, ".ring") == [car, voiture]
    webdriver.ActionChains(browser).move_by_offset(400, 400).perform()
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
    show(aligned(words.split() * 12, words.split() * 12, [(k, k) for k in range(132)]))
    frames, labels = boxes(browser, ".box"), boxes(browser, ".word > text")
    assert len(frames) == len(labels) == 264
    for frame, label in zip(frames, labels, strict=True):
        assert frame[0] <= label[0] and label[2] <= frame[2] <= 1000
        assert label[3] - label[1] >= 14


def test_a_page_runs_and_fetches_nothing(aligned, browser, show):
    attack = "</text></svg><script>document.title='ran'</script><img src='x.png'>"
    show(aligned([attack], [attack], "0-0"))
    assert browser.title == "Word alignment"
    assert not browser.find_elements("css selector", "script, img, link, [src], [href]")
