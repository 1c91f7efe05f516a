"""Public corpora, from pinned commits or a local folder, checked against their hashes.

Weasel's assets cannot do this: they keep a file whose checksum is wrong, and exit with 0.
"""

import os
import sys
import tomllib
import warnings
from pathlib import Path
from typing import Any

import pooch

from spacy_wordalign.errors import InputError
from spacy_wordalign.training.command import run

MANIFEST = Path(__file__).with_name("corpora.toml")


def data_folder() -> Path:
    return Path(os.environ.get("WORDALIGN_DATA") or "data")


def fetch(name: str, manifest: Path | None = None) -> Path:
    """Return the corpus's folder, having downloaded what it lacks and verified every file."""
    corpora = tomllib.loads((manifest or MANIFEST).read_text(encoding="utf-8"))
    if name not in corpora:
        raise InputError(f"There is no corpus {name!r}. Choose from: {', '.join(corpora)}.")
    corpus, folder = corpora[name], data_folder() / name
    for file, entry in corpus["files"].items():
        path = folder / file
        if path.exists():
            # pooch would download over a file that differs, and it may be the user's own work.
            if pooch.file_hash(str(path)) != entry["sha256"]:
                _report_difference(path, entry["sha256"], corpus)
        elif "url" in corpus:
            print(f"Downloading {name}/{file} ({corpus['licence']})", file=sys.stderr)
            _download(f"{corpus['url']}/{entry['path']}", path, entry["sha256"])
        else:
            raise InputError(
                f"{path} is missing. {corpus['instructions']}\nSave {', '.join(corpus['files'])} "
                f"in {folder}, or set WORDALIGN_DATA to a folder that has them under {name}/."
            )
    return folder


def _report_difference(path: Path, sha256: str, corpus: dict[str, Any]) -> None:
    if "url" in corpus:
        raise InputError(
            f"{path} is not the published file: its SHA-256 should be {sha256}. "
            "Move it away to download it again."
        )
    # Two correct conversions need not agree byte for byte.
    warnings.warn(
        f"{path} is not the conversion that our figures were measured on, so yours may differ.",
        stacklevel=3,
    )


def _download(url: str, path: Path, sha256: str) -> None:
    pooch.get_logger().setLevel("WARNING")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, known_hash=sha256, fname=path.name, path=path.parent)
    except OSError as error:
        raise OSError(
            f"Could not download {url} ({error}). Save it as {path} yourself, or set "
            "WORDALIGN_DATA to a folder that has the corpora."
        ) from None
    except ValueError as error:
        raise InputError(f"{url} was not kept: {error}") from None


def main(names: list[str]) -> None:
    """Download and verify public corpora, in the folder WORDALIGN_DATA (default: data)."""
    for name in names:
        print(f"Verified {fetch(name)}")


if __name__ == "__main__":
    run(main)
