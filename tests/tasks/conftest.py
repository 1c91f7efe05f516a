import os
import shutil

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_wordalign import pair
from spacy_wordalign.cli import app

BROWSER_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --disable-dev-shm-usage
    --window-size=1100,900"""


@pytest.fixture(scope="session")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and (driver := shutil.which("chromedriver"))):
        pytest.skip("needs Chromium and its driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in BROWSER_FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture
def window(browser):
    """Gives the page a size, which may be smaller than any real window."""

    def resize(width, height=700):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    yield resize
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.fixture
def page_of(tmp_path):
    """Writes a file, and the page that `wordalign show` makes of it."""

    def show(name, text, *options, output="page.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        arguments = ["show", tmp_path / name, "-o", tmp_path / output, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return tmp_path / output

    return show


@pytest.fixture(scope="session")
def aligned():
    """Builds an aligned Doc. Sides are lists or spaced strings; links are like "0-0 1-2:0.6"."""

    def build(source, target, links):
        source, target = (s.split() if isinstance(s, str) else s for s in (source, target))
        doc = pair(Doc(Vocab(), words=source), Doc(Vocab(), words=target))
        if isinstance(links, str):
            fields = [link.replace(":", "-").split("-") for link in links.split()]
            links = [(int(i), int(j), *map(float, score)) for i, j, *score in fields]
        doc._.alignment = links
        return doc

    return build
