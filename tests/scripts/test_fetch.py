import functools
import hashlib
import http.server
import re
import threading
import tomllib

import pytest

from scripts.corpora.fetch import MANIFEST, fetch

CONTENT = b"a ||| b\n"


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def manifest(url, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDALIGN_DATA", str(tmp_path / "data"))
    (tmp_path / "published.txt").write_bytes(CONTENT)
    sha256 = hashlib.sha256(CONTENT).hexdigest()
    (tmp_path / "corpora.toml").write_text(
        f'[toy]\nlicence = "MIT"\nurl = "{url}"\n'
        f'files."en/pairs.txt" = {{ path = "published.txt", sha256 = "{sha256}" }}\n'
        '[converted]\ninstructions = "Convert it."\n'
        f'files."pairs.txt" = {{ sha256 = "{sha256}" }}\n'
    )
    return tmp_path / "corpora.toml"


def test_a_file_is_downloaded_once(manifest, tmp_path):
    assert (fetch("toy", manifest) / "en/pairs.txt").read_bytes() == CONTENT
    (tmp_path / "published.txt").unlink()
    assert fetch("toy", manifest) == tmp_path / "data/toy"


def test_a_wrong_download_is_not_kept(manifest, tmp_path):
    (tmp_path / "published.txt").write_text("changed")
    with pytest.raises(ValueError, match="not kept"):
        fetch("toy", manifest)
    assert not list((tmp_path / "data/toy/en").iterdir())


def test_a_changed_local_file_is_refused_and_left(manifest):
    path = fetch("toy", manifest) / "en/pairs.txt"
    path.write_text("mine")
    with pytest.raises(ValueError, match="not the published file"):
        fetch("toy", manifest)
    assert path.read_text() == "mine"


def test_failures_say_what_to_do(manifest, tmp_path):
    (tmp_path / "published.txt").unlink()
    with pytest.raises(OSError, match="WORDALIGN_DATA"):
        fetch("toy", manifest)
    with pytest.raises(ValueError, match="Choose from: toy"):
        fetch("other", manifest)


def test_a_corpus_with_no_address_comes_from_the_local_folder(manifest, tmp_path):
    with pytest.raises(ValueError, match=r"is missing. Convert it.\nSave pairs.txt in"):
        fetch("converted", manifest)
    folder = tmp_path / "data/converted"
    folder.mkdir(parents=True)
    (folder / "pairs.txt").write_bytes(CONTENT)
    assert fetch("converted", manifest) == folder
    (folder / "pairs.txt").write_text("another conversion")
    with pytest.warns(UserWarning, match="yours may differ"):
        fetch("converted", manifest)


def test_every_public_file_is_pinned():
    for corpus in tomllib.loads(MANIFEST.read_text("utf-8")).values():
        assert "instructions" in corpus or re.search("/[0-9a-f]{40}$", corpus["url"])
        assert all(re.fullmatch("[0-9a-f]{64}", x["sha256"]) for x in corpus["files"].values())
