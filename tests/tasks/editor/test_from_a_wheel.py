"""The recipe of docs/guides/correct.md, with the package installed away from the repository."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_wordalign import read_records

ROOT = Path(__file__).parents[3]
# One process runs all the commands, since each would take seconds to import torch.
SHELL = """
import contextlib, shlex, sys
from importlib.metadata import distributions
(installed,) = distributions(path=[sys.argv[1]])
main = installed.entry_points.select(group="console_scripts")["wordalign"].load()
assert sys.modules["spacy_wordalign"].__file__.startswith(sys.argv[1])
for line in sys.stdin:
    sys.argv = shlex.split(line)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            main()
    except SystemExit as end:
        print(end.code or 0, flush=True)
"""


@pytest.fixture
def wordalign(tmp_path, tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in ("spacy_wordalign", "configs", "assets"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "project.yml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    flags = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, source], check=True)
    shutil.rmtree(source)
    with subprocess.Popen(
        [sys.executable, "-c", SHELL, site],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as shell:

        def run(line):
            print(line, file=shell.stdin, flush=True)
            assert shell.stdout.readline() == "0\n", line

        yield run


def test_align_correct_train_and_align_again(wordalign, editor, tiny_pipeline, tmp_path):
    aligner = spacy.load(tiny_pipeline).get_pipe("word_aligner")
    # Every word pair starts just short of a link, so that a few steps can decide it.
    aligner.module.head.logit.weight.data.zero_()
    aligner.module.head.logit.bias.data.fill_(-0.01)
    aligner.save_preset(tmp_path / "tiny.safetensors")
    (tmp_path / "corpus.txt").write_text("red car ||| voiture rouge\n" * 2)
    page = (ROOT / "docs/guides/correct.md").read_text(encoding="utf-8")
    align, show, train, align_again = re.findall(r"(?m)^wordalign .*", page)

    wordalign(f"{align} --preset tiny.safetensors")
    assert [len(record.alignment) for record in read_records(tmp_path / "links.jsonl")] == [0, 0]
    wordalign(show)
    editor.open(tmp_path / "correct.html")
    for _ in range(2):
        editor.cell(0, 1).click()
        editor.cell(1, 0).click()
        editor.press("n")
    editor.download()
    wordalign(f"{train} --preset tiny.safetensors --steps 80")
    wordalign(align_again)
    found = [record.alignment.to_pharaoh() for record in read_records(tmp_path / "better.jsonl")]
    assert found == ["0-1 1-0"] * 2

    wordalign("wordalign init project")
    for name in ("project.yml", "configs/adapt.cfg", "assets/sample-train.jsonl"):
        assert (tmp_path / "project" / name).is_file()
