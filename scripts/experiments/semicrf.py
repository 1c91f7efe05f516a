"""Train the semi-CRF on MTRef: the preset's weights, or an ablation of Lan, Jiang and Xu (2021)."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from spacy_wordalign.formats import Record
from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.metrics import MacroScores
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.devices import find_device
from spacy_wordalign.nn.runner import align
from spacy_wordalign.training.command import run

from ..corpora import gold
from ..presets.recipes import Recipe, build
from .fitting import fit, gold_of, print_row

# Each variant's settings, and the paper's F1 and exact match on MTRef dev and test (Sure+Poss).
VARIANTS: dict[str, tuple[dict[str, Any], str, str]] = {
    "control": ({}, "", ""),
    "no-word-features": ({"word_features": False, "extend": None}, "92.0, 21.8", "92.4, 23.3"),
    "no-transitions": ({"transitions": False}, "91.9, 21.3", ""),
    # With D = 1, an intersection could only link words one to one.
    "neural-crf": ({"max_span": 1, "extend": None, "merge": "bidi-avg"}, "", "90.8, 16.9"),
}


def macro_scores(model: Aligner, records: list[Record]) -> tuple[float, float]:
    """F1 and exact match in percent, in the Sure+Poss setting."""
    scores = MacroScores(possible=True)
    for links, record in zip(align(model, gold.texts(records)), records, strict=True):
        scores.add(links, gold_of(record), record.source, record.target)
    return 100 * scores.to_dict()["f1"], 100 * scores.to_dict()["exact_match"]


def train(recipe: Recipe, settings: dict[str, Any], steps: int, device: str) -> Aligner:
    """The checkpoint with the best F1 on MTRef dev, if there are several."""
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    model = build(recipe.blueprint.overridden(settings), device=str(find_device(device)))
    dev, best, weights = gold.multimwa("mtref-dev"), -1.0, {}
    for step in fit(
        model,
        gold.multimwa("mtref-train"),
        steps=steps,
        batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        encoder_rate=recipe.blueprint.encoder.relative_rate,
        warmup_steps=recipe.warmup_steps,
    ):
        due = step == steps or (step % recipe.evaluate_every == 0 and 2 * step > steps)
        if due and steps > recipe.evaluate_every:
            f1, exact = macro_scores(model, dev)
            print(f"step {step}: F1 {f1:.2f}, exact match {exact:.2f}", flush=True)
            if f1 > best:
                best, weights = f1, {name: x.clone() for name, x in model.preset_state().items()}
    model.load_state_dict(weights, strict=False)
    return model


def main(
    config: Path,
    variants: str = ",".join(VARIANTS),
    steps: int = 0,
    output: Path | None = None,
    device: str = "auto",
) -> None:
    """Print each variant's scores, or with --output write one variant's weights for export."""
    recipe = Recipe.read(config)
    for name in variants.split(","):
        settings, paper_dev, paper_test = VARIANTS[name]
        model = train(recipe, settings, steps or recipe.steps, device)
        if output:
            output.parent.mkdir(parents=True, exist_ok=True)
            with replacing(output) as draft:
                save_file({key: x.half().cpu() for key, x in model.preset_state().items()}, draft)
            continue
        dev, test = (macro_scores(model, gold.multimwa(f"mtref-{x}")) for x in ("dev", "test"))
        print_row("Variant", "Dev F1", "EM", "The paper", "Test F1", "EM", "The paper", header=True)
        print_row(name, *dev, paper_dev, *test, paper_test)


if __name__ == "__main__":
    run(main)
