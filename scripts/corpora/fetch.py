"""Public corpora, from pinned commits or a local folder, checked against their hashes.

Weasel's assets cannot do this: they keep a file whose checksum is wrong, and exit with 0.
"""

import hashlib
import http.client
import os
import shutil
import sys
import tomllib
import urllib.request
from pathlib import Path

from spacy_wordalign.errors import InputError
from spacy_wordalign.training.command import run

MANIFEST = Path(__file__).with_name("corpora.toml")


def data_folder() -> Path:
    return Path(os.environ.get("WORDALIGN_DATA") or "data")


def fetch(name: str, manifest: Path = MANIFEST) -> Path:
    """Return the corpus's folder, having downloaded what it lacks and verified every file."""
    corpora = tomllib.loads(manifest.read_text(encoding="utf-8"))
    if name not in corpora:
        raise InputError(f"There is no corpus {name!r}. Choose from: {', '.join(corpora)}.")
    corpus, folder = corpora[name], data_folder() / name
    for file, entry in corpus["files"].items():
        path = folder / file
        if not path.exists():
            print(f"Downloading {name}/{file} ({corpus['licence']})", file=sys.stderr)
            _download(f"{corpus['url']}/{entry['path']}", path, entry["sha256"])
        elif _sha256(path) != entry["sha256"]:
            raise InputError(
                f"{path} is not the published file: its SHA-256 should be {entry['sha256']}. "
                "Move it away to download it again."
            )
    return folder


def _download(url: str, path: Path, sha256: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with urllib.request.urlopen(url, timeout=60) as response, partial.open("wb") as file:
            shutil.copyfileobj(response, file)
        if _sha256(partial) != sha256:
            raise InputError(f"{url} was not kept, because its SHA-256 is not {sha256}.")
        partial.replace(path)
    except (OSError, http.client.HTTPException) as error:
        raise OSError(
            f"Could not download {url} ({error}). Save it as {path} yourself, or set "
            "WORDALIGN_DATA to a folder that has the corpora."
        ) from None
    finally:
        partial.unlink(missing_ok=True)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main(names: list[str]) -> None:
    """Download and verify public corpora, in the folder WORDALIGN_DATA (default: data)."""
    for name in names:
        print(f"Verified {fetch(name)}")


if __name__ == "__main__":
    run(main)
