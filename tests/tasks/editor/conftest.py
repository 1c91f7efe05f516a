import time

import pytest

FORGET = "const n = localStorage.length; localStorage.clear(); sessionStorage.clear(); return n"


class Editor:
    """The page as a user meets it."""

    def __init__(self, browser, folder):
        self.browser, self.downloads = browser, folder
        self.is_new = True
        behavior = {"behavior": "allow", "downloadPath": str(folder)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)

    def open(self, path):
        """A test starts with empty storage, and keeps it from one page to the next."""
        self.browser.get(path.as_uri())
        if self.is_new and self.browser.execute_script(FORGET):
            self.browser.refresh()
        self.is_new = False

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def click(self, id):
        self.all(f"#{id}")[0].click()

    def cell(self, i, j):
        return self.all(f"tbody tr:nth-child({i + 1}) td")[j]

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def download(self, button="download", name="gold.jsonl"):
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.click(button)
        deadline = time.monotonic() + 60
        while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.02)
        return path


@pytest.fixture
def editor(browser, tmp_path):
    return Editor(browser, tmp_path)
