import time

import pytest


class Editor:
    """The page as a user meets it."""

    def __init__(self, browser, folder):
        self.browser, self.downloads = browser, folder
        behavior = {"behavior": "allow", "downloadPath": str(folder)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)

    def open(self, path):
        self.browser.get(path.as_uri())
        self.browser.execute_script("localStorage.clear(); sessionStorage.clear()")
        self.browser.refresh()

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def cell(self, i, j):
        return self.all(f"tbody tr:nth-child({i + 1}) td")[j]

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def download(self, button="download", name="gold.jsonl"):
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.all(f"#{button}")[0].click()
        deadline = time.monotonic() + 60
        while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.02)
        return path


@pytest.fixture
def editor(browser, tmp_path):
    return Editor(browser, tmp_path)
