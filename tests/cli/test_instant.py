"""`wordalign align` loads `instant` without spaCy, and gives a large file several workers."""

import spacy
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.streaming import cores
from spacy_wordalign.streaming.engines import processes

PAIR = "She bought a red car .", "Elle a acheté une voiture rouge ."


def test_the_command_gives_the_components_links():
    config = {"preset": "instant", "threshold": 0.1}
    aligner = spacy.blank("xx").add_pipe("word_aligner", config=config)
    (expected,) = aligner.align_words([(PAIR[0].split(), PAIR[1].split())])
    arguments = ["align", "-p", "instant", "--threshold", "0.1"]
    result = CliRunner().invoke(app, arguments, input=" ||| ".join(PAIR))
    assert len(expected) >= 6
    assert result.stdout.strip() == expected.to_pharaoh()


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
