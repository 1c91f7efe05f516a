import time

import pytest

FORGET = "const n = localStorage.length; localStorage.clear(); sessionStorage.clear(); return n"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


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
        self.wait_for_start()
        if self.is_new and self.browser.execute_script(FORGET):
            self.reload()
        self.is_new = False

    def reload(self):
        self.browser.refresh()
        self.wait_for_start()

    def wait_for_start(self):
        wait_until(lambda: any(self.texts("#cursor")))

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
        wait_until(lambda: path.exists() and path.stat().st_size)
        return path


@pytest.fixture
def editor(browser, tmp_path):
    return Editor(browser, tmp_path)
