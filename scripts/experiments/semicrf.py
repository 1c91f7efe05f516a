"""The ablations of Lan, Jiang and Xu (2021), on MTRef."""

from pathlib import Path
from typing import Any

from spacy.util import load_config

from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run
from spacy_wordalign.training.train import corpus_paths, train

from ..corpora import gold
from .scores import macro_scores, print_row

# Each variant's settings, and the paper's F1 and exact match on MTRef dev and test (Sure+Poss).
VARIANTS: dict[str, tuple[dict[str, Any], str, str]] = {
    "control": ({}, "", ""),
    "no-word-features": ({"word_features": False, "extend": None}, "92.0, 21.8", "92.4, 23.3"),
    "no-transitions": ({"transitions": False}, "91.9, 21.3", ""),
    # With D = 1, an intersection could only link words one to one.
    "neural-crf": ({"max_span": 1, "extend": None, "merge": "bidi-avg"}, "", "90.8, 16.9"),
}


def main(
    config: Path,
    corpus: Path,
    output: Path,
    variants: str = ",".join(VARIANTS),
    device: str = "auto",
) -> None:
    """Train each variant of CONFIG on CORPUS, as a preset file in OUTPUT, and score it."""
    for name in variants.split(","):
        settings, paper_dev, paper_test = VARIANTS[name]
        changed = load_config(config, corpus_paths(corpus)[0])
        changed["components"]["word_aligner"]["device"] = device
        changed["components"]["word_aligner"]["model"].update(settings)
        preset = output / f"semicrf-{name}.safetensors"
        train(changed, preset, preset.with_suffix(".unfinished"))
        model = load_preset(str(preset), device)
        parts = (gold.multimwa(f"mtref-{x}") for x in ("dev", "test"))
        dev, test = (macro_scores(align(model, gold.texts(x)), x) for x in parts)
        print_row("Variant", "Dev F1", "EM", "The paper", "Test F1", "EM", "The paper", header=True)
        print_row(name, *dev, paper_dev, *test, paper_test)


if __name__ == "__main__":
    run(main)
