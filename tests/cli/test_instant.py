"""`wordalign align` loads a preset without spaCy, and gives a large file several workers."""

import json
import subprocess
import sys

import pytest
import spacy
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.streaming import cores
from spacy_wordalign.streaming.engines import processes

PAIR = "She bought a RED café [SEP] 言葉 🪼 .", "Elle a acheté un cafe\u0301 rouge [SEP] 言葉 🪼 ."
FRESH_PROCESS = """
import sys
from spacy_wordalign.cli import app
app(sys.argv[1:], standalone_mode=False)
assert not {"spacy", "transformers"} & sys.modules.keys()
"""


@pytest.mark.parametrize("options", ["default", "instant --workers 2 --chunk-size 1"])
def test_the_command_gives_the_components_links(options):
    config = {"preset": options.split()[0], "threshold": 0.1}
    aligner = spacy.blank("xx").add_pipe("word_aligner", config=config)
    (expected,) = aligner.align_words([(PAIR[0].split(), PAIR[1].split())])
    arguments = f"align -f jsonl --threshold 0.1 -p {options}".split()
    output = subprocess.check_output(
        [sys.executable, "-c", FRESH_PROCESS, *arguments],
        input="\n".join(
            [" ||| ".join(PAIR)] * (count := 3 if "workers" in options else 1)
        ).encode(),
    )
    rows = [json.loads(line) for line in output.splitlines()]
    assert len(expected) >= 6 and len(rows) == count
    for row in rows:
        assert row["links"] == [pytest.approx(list(x), abs=1e-3) for x in expected]


def test_only_a_large_file_gets_workers_unasked(tmp_path, monkeypatch):
    asked = []

    def engine(chunks, settings, *, workers, threads):
        asked.append(workers)
        raise OSError("enough")

    monkeypatch.setattr(processes, "align_in_processes", engine)
    monkeypatch.setattr(cores, "available_cores", lambda: 16)
    for lines in (1, 20_000):
        (tmp_path / "pairs.txt").write_text((" ||| ".join(PAIR) + "\n") * lines, "utf-8")
        CliRunner().invoke(app, ["align", str(tmp_path / "pairs.txt"), "-p", "instant"])
    assert asked == [4]


def test_the_quick_exit_makes_triton_report_no_leak():
    pytest.importorskip("triton")
    code = "import triton; from spacy_wordalign.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
