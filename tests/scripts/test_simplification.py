import shutil
from pathlib import Path

import pytest
import torch

from scripts.corpora import fetch
from scripts.experiments import simplification, stored_links
from scripts.experiments.programmer import DEL, KEEP, OPEN, STOP, UNKNOWN, Programmer
from scripts.experiments.sari import sari
from spacy_wordalign import WordAlignment
from spacy_wordalign.presets import loading
from spacy_wordalign.tasks.edits.editnts import program_for

SOURCES = [x.split() for x in ("we purchased a very red car", "the dog , rex , sleeps")]
TARGETS = [x.split() for x in ("we bought a car", "rex sleeps now")]
WORDS = ["we", "purchased", "bought", "a", "very", "car", "the", "dog", "sleeps", "now", ","]


def test_sari_of_an_example_worked_by_hand():
    # Source a b c, output a d, references a b and a d. The first two count twice.
    # Add: d and "a d" are right, and all there is to add, so F1 is 1 for two orders of four.
    # Keep: 2 of 2 words are right, of the references' 3, so F1 is 4/5. No longer n-gram is kept.
    # Delete: 3 of 4 words are right, 3 of 4 bigrams, and 2 of 2 trigrams.
    add, keep, delete = 200 / 4, 80 / 4, (75 + 75 + 100) / 4
    wanted = [(add + keep + delete) / 3, add, keep, delete]
    assert sari(["abc"], ["ad"], [["ab", "ad"]]) == pytest.approx(wanted)


def test_sari_of_the_reference_and_of_a_copy():
    assert sari(["abcdef"], ["abcdxy"], [["abcdxy"]]) == [100] * 4
    keep = 25 * (8 / 10 + 6 / 8 + 4 / 6 + 2 / 4)
    assert sari(["abcdef"], ["abcdef"], [["abcdxy"]]) == pytest.approx([keep / 3, 0, keep, 0])


@pytest.mark.parametrize("links", [[], [(1, 1)]])
def test_the_programmer_learns_two_programs_and_copies_an_unknown_word(links):
    torch.manual_seed(0)
    programs = [program_for(*x, WordAlignment(links)) for x in zip(SOURCES, TARGETS, strict=True)]
    assert ("REPLACE-S" in programs[0]) == bool(links)
    model = Programmer(WORDS, width=16, dropout=0)
    optimizer = torch.optim.Adam(model.parameters(), 0.03)
    for _ in range(40):
        optimizer.zero_grad()
        model.loss(SOURCES, programs).backward()
        optimizer.step()
    assert model.simplify(SOURCES) == TARGETS


@pytest.mark.parametrize("favourite", [KEEP, DEL, OPEN, STOP, UNKNOWN, UNKNOWN + 1])
def test_any_model_writes_a_valid_program(favourite):
    model = Programmer(["x"], width=4).eval()
    torch.nn.init.zeros_(model.choose[-1].weight)
    model.choose[-1].bias.data = 9.0 * (torch.arange(len(model.labels)) == favourite)
    outputs = model.simplify(SOURCES)
    wanted = [[]] * 2 if favourite in (DEL, OPEN) else SOURCES
    assert [[word for word in words if word != "x"] for words in outputs] == wanted


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch, capsys):
    examples = [
        (a, program_for(a, b, WordAlignment())) for a, b in zip(SOURCES, TARGETS, strict=True)
    ]
    arguments = WORDS, examples, [simplification.Sentence(SOURCES[0], TARGETS[:1])], 0, 2
    simplification.fit(*arguments, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(simplification, "print", lambda *_, **__: 1 / 0, raising=False)
        simplification.fit(*arguments, tmp_path / "stopped")
    capsys.readouterr()
    simplification.fit(*arguments, tmp_path / "stopped")
    assert "epoch 1" not in capsys.readouterr().out
    whole, resumed = (torch.load(file)["model"] for file in tmp_path.glob("*/*.pt"))
    torch.testing.assert_close(whole, resumed)


def test_the_workflow(run_workflow, tmp_path, monkeypatch, capsys):
    shutil.copy(Path(__file__).parents[2] / "project.yml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetch, "fetch", lambda name: tmp_path)
    monkeypatch.setattr(loading, "load_preset", lambda *_: None)

    def align(_, texts, threshold):
        assert threshold is None  # The semi-CRF's best path is used whole.
        return [WordAlignment([(1, 1)])] * len(texts)

    monkeypatch.setattr(stored_links, "align", align)
    monkeypatch.setattr(Programmer.__init__, "__defaults__", (4, 0.0))
    monkeypatch.setattr(
        Programmer, "simplify", lambda self, sources, _: [["we", "ran"]] * len(sources)
    )
    monkeypatch.setattr(Programmer, "loss", lambda *_: torch.zeros((), requires_grad=True))
    for part in ("valid", "test"):
        Path(f"asset.{part}.orig").write_text("We sprinted.\n" * 3)
        for k in range(10):
            Path(f"asset.{part}.simp.{k}").write_text("We ran\n" * 3)
    run_workflow("simplification")
    printed = capsys.readouterr().out
    assert "Edit distance: 0 programs replace" in printed and "Aligner: 20 programs" in printed
    assert "| Aligner, mean | 50.0 | 50.0 | 25.0 | 75.0 | 2.0 |" in printed
    assert len(list(Path("training/simplification").glob("*.pt"))) == 6
