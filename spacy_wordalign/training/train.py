"""Train a config, and leave the best pipeline seen in OUTPUT/model-best."""

import hashlib
import json
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_before_to_disk_callback, update_meta
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Config

from ..errors import InputError
from ..links import TokenTexts, WordAlignment
from .checkpoints import Checkpoints, Progress
from .command import run
from .corpus import create_corpus
from .loop import ExampleReader, Loop
from .report import compare
from .scorer import SCORE_KEYS

_UNKNOWN_SHARE = 0.05


def train(config: Config, output: Path, test: Path | None = None) -> None:
    """Train, print the scores before and after, and write them to `scores.json`.

    An earlier `model-best` stays until its successor is whole. The same config and data go on
    from a stopped run's last checkpoint. `test` is scored at both ends, and chooses nothing.
    """
    nlp = init_nlp(config)
    filled = nlp.config.interpolate()
    # The saved pipeline's `resume_training` reads this section without filling in its variables.
    nlp.config["training"]["optimizer"] = filled["training"]["optimizer"]
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    corpora = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    sets: dict[str, ExampleReader] = dict(zip(("train", "dev"), corpora, strict=True))
    if test is not None:
        sets["test"] = create_corpus(test)
    gold = {name: [eg.reference._.alignment for eg in read(nlp)] for name, read in sets.items()}
    words = {name: [links.words for links in alignments] for name, alignments in gold.items()}
    _check_script(nlp, words["train"])

    def score_test() -> dict[str, float]:
        return nlp.evaluate(sets["test"](nlp)) if test else {}

    loop = Loop(nlp, settings, sets["train"], sets["dev"])
    checkpoints = Checkpoints(output / "unfinished", nlp)
    run_id = _identify(filled, gold)
    if progress := checkpoints.progress(run_id):
        print(f"Going on from step {progress.step}. Delete {checkpoints.folder} to start again.")
        checkpoints.restore(progress.step)
    else:
        checkpoints.clear()
        start = loop.evaluate(epoch=0, step=0)
        progress = Progress(run_id, start=start, best=start, start_test=score_test())
        checkpoints.save(progress)
    loop.run(progress, checkpoints)
    _report_reduced_gold(nlp)

    best_step = progress.best["step"]
    checkpoints.restore(best_step)
    results = {"dev": (progress.start["other_scores"], progress.best["other_scores"])}
    if test:
        results["test"] = (progress.start_test, score_test())
    update_meta(settings, nlp, progress.best)
    _publish(create_before_to_disk_callback(settings["before_to_disk"])(nlp), output / "model-best")
    scores: dict[str, Any] = {"version": 1, "best_step": best_step, "steps": progress.step}
    for name, (before, after) in results.items():
        print("\n" + compare(name, before, after, words[name], set(words["train"])))
        scores[name] = {
            "pairs": len(words[name]),
            "before": {key: before[key] for key in SCORE_KEYS},
            "after": {key: after[key] for key in SCORE_KEYS},
        }
    (output / "scores.json").write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    checkpoints.clear()
    which = f"step {best_step}" if best_step else "the starting point, which no later step beat"
    print(f"\n{output / 'model-best'} holds the weights of {which}.")


def _aligners(nlp: Language) -> list[Any]:
    names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "word_aligner"]
    return [nlp.get_pipe(name) for name in names]


def _report_reduced_gold(nlp: Language) -> None:
    for module in (aligner.module for aligner in _aligners(nlp)):
        if total := getattr(module, "gold_links", 0):
            print(
                f"No semi-CRF path could express {module.reduced_links} of the {total} gold links "
                f"met in training ({module.reduced_links / total:.1%}), so those were left out."
            )


def _check_script(nlp: Language, pairs: Sequence[TokenTexts]) -> None:
    for aligner in _aligners(nlp):
        for side, name in enumerate(("source", "target")):
            share = aligner.unknown_share([word for pair in pairs for word in pair[side]])
            if share > _UNKNOWN_SHARE:
                print(
                    f"Warning: the encoder reads {share:.0%} of the {name} words as unknown. It "
                    "may not know their script, which training cannot mend: use one that does.",
                    file=sys.stderr,
                )


def _identify(config: Config, gold: dict[str, list[WordAlignment]]) -> str:
    digest = hashlib.sha256(config.to_str().encode())
    for name, alignments in gold.items():
        for links in alignments:
            digest.update(json.dumps([name, links.words, links.to_pharaoh()]).encode())
    return digest.hexdigest()


def _publish(nlp: Language, path: Path) -> None:
    new, old = path.with_suffix(".new"), path.with_suffix(".old")
    shutil.rmtree(new, ignore_errors=True)
    try:
        nlp.to_disk(new)
        if path.exists():
            shutil.rmtree(old, ignore_errors=True)
            path.rename(old)
        new.rename(path)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _parse_overrides(text: str) -> dict[str, Any]:
    overrides = {}
    for item in shlex.split(text):
        key, equals, value = item.partition("=")
        if not equals or "." not in key:
            raise InputError(f"An override looks like training.max_steps=100, not {item!r}.")
        try:
            overrides[key] = json.loads(value)
        except ValueError:
            overrides[key] = value
    return overrides


def main(
    config: Path,
    corpus: Path,
    output: Path,
    preset: str = "",
    overrides: str = "",
    fresh: bool = False,
) -> None:
    """Train CONFIG on CORPUS, a folder with train.spacy, dev.spacy and perhaps test.spacy.

    --overrides changes settings, as in 'training.max_steps=100 training.seed=1'. --fresh
    ignores the config's `start_from`, so that no preset's training data plays a part.
    """
    settings = {f"paths.{name}": str(corpus / f"{name}.spacy") for name in ("train", "dev")}
    if preset:
        settings["components.word_aligner.preset"] = preset
    settings |= _parse_overrides(overrides)
    loaded = load_config(config, overrides=settings)
    if fresh:
        for arguments in loaded.get("initialize", {}).get("components", {}).values():
            arguments.pop("start_from", None)
    test = corpus / "test.spacy"
    train(loaded, output, test if test.exists() else None)


if __name__ == "__main__":
    run(main)
