import os
from pathlib import Path

import pytest

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats.guard import guard_outputs
from spacy_wordalign.formats.registry import FORMATS, load, output_format
from spacy_wordalign.formats.sink import replacing


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("data/in").write_text("old")


@pytest.mark.parametrize(
    "output", ["data/in", "./data/../data/in", "new/../data/in", "soft", "hard"]
)
def test_an_input_is_known_by_any_name(output):
    os.symlink("data/in", "soft")
    os.link("data/in", "hard")
    with pytest.raises(InputError, match="already an input"):
        guard_outputs([None, output], [None, "data/in"])


@pytest.mark.parametrize(
    ("stream", "outputs", "inputs"), [("stdin", ["data/in"], ["-"]), ("stdout", ["-"], ["data/in"])]
)
def test_a_redirected_stream_is_its_file(monkeypatch, stream, outputs, inputs):
    with open("data/in", "r+") as file, pytest.raises(InputError, match="already an input"):
        monkeypatch.setattr(f"sys.{stream}", file)
        guard_outputs(outputs, inputs)


def test_folders_protect_what_they_hold():
    with pytest.raises(InputError, match="holds the input"):
        guard_outputs(["data"], ["data/in"])
    with pytest.raises(InputError, match="already an input"):
        guard_outputs(["data/in"], ["data"])
    guard_outputs(["data/new", os.devnull, os.devnull], ["data"])


def test_two_outputs_cannot_be_one_file():
    with pytest.raises(InputError, match="already an output"):
        guard_outputs(["out", "./out"], [])


def write_tree(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def read_tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


OLD = {"a": "old", "notes": "mine", "sub/b": "old", "sub/deep/gold": "mine"}
NEW = {"a": "new", "sub/b": "new", "sub/c": "new"}


def test_only_our_own_files_in_a_folder_are_replaced():
    write_tree("out", OLD)
    with replacing("out") as draft:
        write_tree(draft, NEW)
    assert read_tree("out") == OLD | NEW
    assert sorted(os.listdir()) == ["data", "out"]


def test_a_folder_that_cannot_be_finished_stays_as_it_was(monkeypatch):
    def rename(self, target, rename=Path.rename):
        if self.name == "c":
            raise KeyboardInterrupt
        return rename(self, target)

    write_tree("out", OLD)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(KeyboardInterrupt), replacing("out") as draft:
        write_tree(draft, NEW)
    assert read_tree("out") == OLD


def test_a_folder_or_a_link_that_is_in_the_way_is_kept():
    write_tree("out", {"a/notes": "mine"})
    write_tree("elsewhere", {"b": "mine"})
    os.symlink("../elsewhere", "out/sub")
    with pytest.warns(UserWarning, match="in the way"), replacing("out") as draft:
        write_tree(draft, NEW)
    assert (NEW | {"a.old/notes": "mine"}).items() <= read_tree("out").items()
    assert read_tree("elsewhere") == {"b": "mine"} and Path("out/sub.old").is_symlink()


def test_a_file_keeps_its_link_and_its_mode():
    os.symlink("data/in", "soft")
    os.chmod("data/in", 0o640)
    with replacing("soft") as draft:
        draft.write_text("new")
    assert Path("soft").is_symlink() and Path("data/in").read_text() == "new"
    assert os.stat("data/in").st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "format"), [("a.CSV.gz", "csv"), ("a.wa", "naacl"), ("a.en-de", "pharaoh")]
)
def test_an_extension_is_honoured(name, format):
    assert output_format(name, None, "pharaoh") == format


@pytest.mark.parametrize("name", ["a.xlsx", "a.tmx", "a.conllu", "a.html", "a.csv.zip", "a.srt.gz"])
def test_an_extension_that_cannot_be_honoured_is_refused(name):
    with pytest.raises(InputError, match=f"cannot write {name}"):
        output_format(name, None, "pharaoh")


def test_the_table_is_consistent():
    extensions = [extension for format in FORMATS for extension in format.extensions]
    assert len(set(extensions)) == len(extensions)
    assert all(callable(load(name)) for row in FORMATS for name in (row.reader, row.writer) if name)
