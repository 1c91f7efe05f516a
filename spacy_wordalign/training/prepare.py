"""Gold files in any format, converted to a folder of train.spacy, dev.spacy and test.spacy."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..formats import Record, write_records
from ..formats.gold import warn_if_unchecked
from ..formats.reading import PairInput
from .command import run
from .corpus import gold_records


def write_corpus(
    output: Path,
    train: Sequence[Record],
    dev: Sequence[Record] = (),
    test: Sequence[Record] = (),
    *,
    holdout: float,
) -> None:
    """With no `dev`, the share `holdout` of `train` is set aside, the same pairs every time.

    A holdout of 0 trains on every pair, and so can only choose the model on those same pairs.
    """
    if not 0 <= holdout < 1:
        raise InputError(f"The holdout is a share, at least 0 and below 1, not {holdout}.")
    if not dev and holdout:
        if len(train) < 2:
            raise InputError("One pair cannot be split. Give more, or a dev file, or holdout 0.")
        count = min(max(round(holdout * len(train)), 1), len(train) - 1)
        held = set(random.Random(0).sample(range(len(train)), count))
        print(f"No dev file: {count} of the {len(train)} pairs are held out of training.")
        dev = [record for k, record in enumerate(train) if k in held]
        train = [record for k, record in enumerate(train) if k not in held]
    elif not dev:
        print("No dev file and no holdout: the training pairs serve as dev pairs too.")
        dev = train
    output.mkdir(parents=True, exist_ok=True)
    for name, records in (("train", train), ("dev", dev), ("test", test)):
        path = output / f"{name}.spacy"
        if records:
            write_records(path, records)
        else:
            path.unlink(missing_ok=True)
    print(f"Pairs: {len(train)} to train on, {len(dev)} dev, {len(test)} test.")


def gold_input(files: str, like: PairInput) -> PairInput:
    """`GOLD`, `PAIRS,LINKS` or `SOURCES,TARGETS,LINKS`, to be read with the options of `like`."""
    path, *others = [files] if Path(files).exists() else files.split(",")
    if len(others) > 2:
        raise InputError(f"Expected GOLD, PAIRS,LINKS or SOURCES,TARGETS,LINKS, not {files!r}.")
    target, links = [None, None, *others][-2:]
    return replace(like, path=path, target_path=target, links_path=links)


def read_gold(gold: PairInput | None) -> list[Record]:
    if gold is None:
        return []
    records = list(gold_records(gold.read(), str(gold.path)))
    warn_if_unchecked(records, str(gold.path))
    return records


def main(
    output: Path,
    train: str = "",
    dev: str = "",
    test: str = "",
    sample: Path | None = None,
    holdout: float = 0.2,
    format: str = "",
    gold_base: int = 0,
    gold_order: str = "source-target",
    source_lang: str = "",
    target_lang: str = "",
) -> None:
    """Convert gold pairs. Each set is GOLD, or PAIRS,LINKS, or SOURCES,TARGETS,LINKS.

    With no --train, the sample in the folder --sample is used.
    """
    if not train:
        if sample is None:
            raise InputError("No gold pairs were given. Add: . --vars.train FILE")
        train, dev = str(sample / "sample-train.jsonl"), dev or str(sample / "sample-dev.jsonl")
    if gold_order not in ("source-target", "target-source"):
        raise InputError(f"The gold order is source-target or target-source, not {gold_order!r}.")
    options = PairInput(
        train,
        format=format or None,
        gold_base=gold_base,
        gold_reversed=gold_order == "target-source",
        source_lang=source_lang or None,
        target_lang=target_lang or None,
    )
    sets = [read_gold(gold_input(x, options) if x else None) for x in (train, dev, test)]
    write_corpus(output, *sets, holdout=holdout)


if __name__ == "__main__":
    run(main)
