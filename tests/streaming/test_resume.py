import os
from pathlib import Path

import pytest

from spacy_wordalign.streaming.checkpoint import Destination, Outputs
from spacy_wordalign.streaming.engines import local


@pytest.fixture
def calls(align, one_process, monkeypatch):
    """Interrupt a run at its fourth chunk, and list the chunks aligned from the start."""
    calls, align_pairs = [], local.align_pairs

    def interrupted(aligner, pairs):
        calls.append(pairs)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return align_pairs(aligner, pairs)

    monkeypatch.setattr(local, "align_pairs", interrupted)
    Path("out").write_text("old")
    result = align("-o out --scores scores")
    assert result.exit_code and "--resume" in result.stderr
    assert Path("out").read_text() == "old" and not Path("scores").exists()
    return calls


def test_a_resumed_run_gives_the_same_file_and_repeats_no_work(align, one_process, calls):
    with open("out.partial", "ab") as file:
        file.write(b'{"half a li')
    result = align("-o out --scores scores --resume")
    assert Path("out").read_bytes() == one_process
    assert len(calls) == 15 + 1
    assert "Skipped 1 " in result.stderr
    assert Path("scores").read_text().count("\n") == 60
    assert sorted(os.listdir()) == ["out", "pairs.txt", "scores"]


def test_other_settings_or_input_are_refused(align, one_process, calls):
    assert "different threshold" in align("-o out --scores scores --resume --threshold 1").stderr
    Path("pairs.txt").write_bytes(b"new " + Path("pairs.txt").read_bytes())
    assert "input has changed" in align("-o out --scores scores --resume").stderr
    assert Path("out.partial").read_bytes().count(b"\n") == 12


def test_with_nothing_to_resume_the_run_starts(align, one_process):
    align("-o out --resume")
    assert Path("out").read_bytes() == one_process


@pytest.mark.skipif(os.name == "nt", reason="no file locks")
def test_two_runs_cannot_write_one_file(align):
    with Outputs([Destination("out", "jsonl")], {}):
        assert "another run" in align("-o out").stderr
