"""Train a config, and save the best model seen."""

import gc
import hashlib
import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.util import import_file, load_config, registry, resolve_dot_names
from thinc.api import Config

from ..errors import InputError
from ..formats.sink import replacing
from ..links import TokenTexts, WordAlignment
from .checkpoints import Checkpoints, Progress
from .command import run
from .corpus import create_corpus
from .loop import ExampleReader, Loop
from .mixture import Mixture
from .output import aligners, save_output
from .report import compare
from .scorer import SCORE_KEYS

_UNKNOWN_SHARE = 0.05
_PAIRS_CHECKED = 2000  # about the most whose script is looked at


def train(
    config: Config, output: Path, unfinished: Path, test: Path | None = None, gpu_id: int = -1
) -> dict[str, Any]:
    """Train, save the best model as `output`, and print and return the scores before and after.

    Checkpoints go in the folder `unfinished`, from which the same config and data resume a stopped
    run. `test` is scored at both ends, and chooses nothing.
    """
    nlp = _initialize(config, gpu_id)
    filled = nlp.config.interpolate()
    # The saved pipeline's `resume_training` reads this section without filling in its variables.
    nlp.config["training"]["optimizer"] = filled["training"]["optimizer"]
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    corpora = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    sets: dict[str, ExampleReader] = dict(zip(("train", "dev"), corpora, strict=True))
    if test is not None:
        sets["test"] = create_corpus(test)
    gold = {name: _gold(nlp, read) for name, read in sets.items()}
    words = {name: [x.words for x in alignments if x.words] for name, alignments in gold.items()}
    if empty := [name for name in sets if not gold[name]]:
        raise InputError(f"The {empty[0]} set has no pairs.")
    _check_script(nlp, words["train"][:: len(words["train"]) // _PAIRS_CHECKED or 1])

    def score_test() -> dict[str, float]:
        return nlp.evaluate(sets["test"](nlp)) if test else {}

    loop = Loop(nlp, settings, sets["train"], sets["dev"])
    checkpoints = Checkpoints(unfinished, nlp, settings["optimizer"])
    run_id = _identify(filled, gold)
    if progress := checkpoints.progress(run_id):
        print(f"Resuming from step {progress.step}. Delete {checkpoints.folder} to start again.")
    else:
        checkpoints.clear()
        start = loop.evaluate(epoch=0, step=0)
        progress = Progress(run_id, start=start, best=start, start_test=score_test())
        checkpoints.save(progress)
    gc.freeze()  # or each full collection walks through the whole corpus
    try:
        loop.run(progress, checkpoints)
    finally:
        gc.unfreeze()
    _report_reduced_gold(nlp)
    if loop.examples_seen < len(gold["train"]):
        print(
            f"The run ended after {loop.examples_seen} of the {len(gold['train'])} training "
            "pairs. More steps would use the rest."
        )

    best_step = progress.best["step"]
    checkpoints.restore(best_step)
    results = {"dev": (progress.start["other_scores"], progress.best["other_scores"])}
    if test:
        results["test"] = (progress.start_test, score_test())
    best = progress.best["other_scores"]
    nlp.meta["performance"] = {key: best[key] for key in settings["score_weights"] if key in best}
    save_output(settings["before_to_disk"](nlp) if settings["before_to_disk"] else nlp, output)
    scores: dict[str, Any] = {"version": 1, "best_step": best_step, "steps": progress.step}
    for name, (before, after) in results.items():
        print("\n" + compare(name, before, after, words[name], set(words["train"])))
        keys = [key for key in after if key.startswith(SCORE_KEYS)]
        scores[name] = {
            "pairs": len(words[name]),
            "before": {key: before[key] for key in keys},
            "after": {key: after[key] for key in keys},
        }
    checkpoints.clear()
    which = f"step {best_step}" if best_step else "the starting point, which no later step beat"
    print(f"\n{output} holds the weights of {which}.")
    return scores


def _gold(nlp: Language, read: ExampleReader) -> list[WordAlignment]:
    """Each pair's links and words, once and unchanged."""
    if isinstance(read, Mixture):
        records = (record for corpus in read.corpora.values() for record in corpus)
        return [(x.alignment or WordAlignment()).with_words(x.source, x.target) for x in records]
    return [example.reference._.alignment for example in read(nlp)]


def _initialize(config: Config, gpu_id: int) -> Language:
    """The aligner needs only torch to use a GPU. Other components use it if CuPy is installed."""
    config = config.copy()
    components = config["components"].items()
    names = [name for name, block in components if block.get("factory") == "word_aligner"]
    if gpu_id >= 0:
        spacy.prefer_gpu(gpu_id)
        for name in names:
            config["components"][name]["device"] = f"cuda:{gpu_id}"
    nlp = init_nlp(config, use_gpu=gpu_id)
    # The saved pipeline must load on a machine that lacks the device that trained it.
    for name in names:
        nlp.get_pipe_config(name)["device"] = nlp.get_pipe_meta(name).default_config["device"]  # type: ignore[index]
    return nlp


def _report_reduced_gold(nlp: Language) -> None:
    for module in (aligner.module for aligner in aligners(nlp)):
        if total := getattr(module, "gold_links", 0):
            print(
                f"No semi-CRF path could express {module.reduced_links} of the {total} gold links "
                f"met in training ({module.reduced_links / total:.1%}), so those were left out."
            )


def _check_script(nlp: Language, pairs: Sequence[TokenTexts]) -> None:
    for aligner in aligners(nlp):
        aligner.coverage.active = False  # a model that has yet to learn links few words
        for side, name in enumerate(("source", "target")):
            share = aligner.unknown_share([word for pair in pairs for word in pair[side]])
            if share > _UNKNOWN_SHARE:
                print(
                    f"Warning: the encoder reads {share:.0%} of the {name} words as unknown. It "
                    "may not know their script. `wordalign adapt` can learn such words.",
                    file=sys.stderr,
                )


def _identify(config: Config, gold: dict[str, list[WordAlignment]]) -> str:
    """The corpora count by their content, and not by where they lie."""
    settings = {key: x for key, x in config.items() if key != "paths"}
    settings["corpora"] = {
        name: x | {"path": None} if isinstance(x, dict) else x
        for name, x in config["corpora"].items()
    }
    digest = hashlib.sha256(Config(settings).to_str().encode())
    for name, alignments in gold.items():
        for links in alignments:
            digest.update(
                json.dumps([name, links.words, links.triples, sorted(links.possible)]).encode()
            )
    return digest.hexdigest()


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


def corpus_paths(corpus: Path) -> tuple[dict[str, Any], Path | None]:
    """The config's settings for a folder of corpora, and its test file if any."""
    paths = {
        f"paths.{name}": str(corpus / (name if (corpus / name).is_dir() else f"{name}.spacy"))
        for name in ("train", "dev")
    }
    test = corpus / "test.spacy"
    return paths, test if test.exists() else None


def main(
    config: Path,
    corpus: Path,
    output: Path,
    preset: str = "",
    overrides: str = "",
    fresh: bool = False,
    gpu_id: int = -1,
    device: str = "",
    preset_file: Path | None = None,
    code: Path | None = None,
) -> None:
    """Train CONFIG on CORPUS, a folder with train.spacy, dev.spacy and perhaps test.spacy.

    The folders train/ and dev/ may take the place of the first two.
    --overrides changes settings, as in 'training.max_steps=100 training.seed=1'. --fresh
    ignores the config's `start_from`, so that no preset's training data plays a part. --preset-file
    takes the place of OUTPUT/model-best. --code is a Python file that registers functions.
    """
    if code:
        import_file("python_code", code)
    settings, test = corpus_paths(corpus)
    if preset:
        settings["components.word_aligner.preset"] = preset
    if device:
        settings["components.word_aligner.device"] = device
    settings |= _parse_overrides(overrides)
    loaded = load_config(config, overrides=settings)
    if fresh:
        for arguments in loaded.get("initialize", {}).get("components", {}).values():
            arguments.pop("start_from", None)
    scores = train(
        loaded, preset_file or output / "model-best", output / "unfinished", test, gpu_id
    )
    with replacing(output / "scores.json") as draft:
        draft.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    run(main)
