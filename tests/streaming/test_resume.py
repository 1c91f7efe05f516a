import os
from pathlib import Path

import pytest
import spacy
import torch

from spacy_wordalign.streaming import chunks
from spacy_wordalign.streaming.checkpoint import Destination, Outputs
from spacy_wordalign.streaming.engines import local
from spacy_wordalign.streaming.settings import AlignerSettings


@pytest.fixture
def calls(align, one_process, monkeypatch):
    """Interrupt a run at its fourth chunk, and list the chunks aligned from the start."""
    calls, align_pairs = [], local.Worker.align

    def interrupted(worker, pairs):
        calls.append(pairs)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return align_pairs(worker, pairs)

    monkeypatch.setattr(local.Worker, "align", interrupted)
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


def test_another_resolved_precision_is_refused(align, one_process, calls):
    state = Path("out.partial.json")
    state.write_text(state.read_text().replace("float32", "int8"))  # as on another processor
    result = align("-o out --scores scores --resume")
    assert result.exit_code and "pass --precision int8" in result.stderr
    state.write_text(state.read_text().replace("int8", "float32"))
    align("-o out --scores scores --resume --precision float32")
    assert Path("out").read_bytes() == one_process


def test_a_changed_preset_file_is_refused(align, tiny_pipeline, monkeypatch):
    aligner = spacy.load(tiny_pipeline).get_pipe("word_aligner")
    aligner.save_preset("mine.safetensors")
    with monkeypatch.context() as patch:
        patch.setattr(Outputs, "_finish", lambda outputs: None)
        align("-o out", "--preset mine.safetensors")
    with open("pairs.txt", "a") as file:
        file.write("\nred ||| rouge")
    with torch.no_grad():
        next(aligner.module.trained_parameters())[1].add_(0.5)
    aligner.save_preset("mine.safetensors")
    result = align("-o out --resume", "--preset mine.safetensors")
    assert result.exit_code and "the preset's file" in result.stderr
    assert Path("out.partial").read_bytes().count(b"\n") == 60


def test_a_gpu_run_joins_chunks_and_resumes_on_a_cpu(align, monkeypatch):
    sizes, align_pairs = [], local.Worker.align

    def interrupted(worker, pairs):
        sizes.append(len(pairs))
        if len(sizes) == 2:
            raise KeyboardInterrupt
        return align_pairs(worker, pairs)

    monkeypatch.setattr(chunks, "PAIRS_PER_CHUNK", 4)
    monkeypatch.setattr(chunks, "_PAIRS_PER_GPU_CHUNK", 48)
    monkeypatch.setattr(local.Worker, "align", interrupted)
    for on_gpu in (True, False):
        monkeypatch.setattr(AlignerSettings, "on_gpu", on_gpu)
        align("-o out --resume", chunk_size="")
    assert sizes == [46, 12, 4, 4, 4]
    assert Path("out").read_bytes().count(b"\n") == 60


def test_with_nothing_to_resume_the_run_starts(align, one_process):
    align("-o out --resume")
    assert Path("out").read_bytes() == one_process


def test_two_runs_cannot_write_one_file(align):
    with Outputs([Destination("out", "jsonl")], {}):
        assert "another run" in align("-o out").stderr
