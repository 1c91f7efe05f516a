"""`wordalign score`."""

import json
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import read_records
from ..formats.link_files import Readings, links_in_step
from ..metrics import AlignmentScores
from . import options as opt


def score(
    gold: Annotated[str, Argument(help="Gold links, in any format that holds links.")],
    predicted: Annotated[str, Argument(help="Predicted links, 0-based; - is standard input.")],
    gold_base: opt.GoldBase = 0,
    gold_reversed: opt.GoldReversed = False,
    gold_format: Annotated[str | None, Option(help="Guessed if left out.")] = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = None,
    as_json: opt.Json = False,
) -> None:
    """Score a file of links against gold. Loads no model."""
    if gold == predicted == "-":
        raise InputError("only one of the files can be standard input")
    wanted = read_records(
        gold,
        format=gold_format,
        gold_base=gold_base,
        gold_reversed=gold_reversed,
        columns=opt.split_columns(columns),
        encoding=encoding,
        keep_headings=True,
        expect="pharaoh",
    )
    found = read_records(predicted, encoding=encoding, keep_headings=True, expect="pharaoh")
    scores, readings = AlignmentScores(), Readings()
    any_gold = False
    for _, gold_links, links in links_in_step(wanted, found, gold, predicted):
        scores.add(links, gold_links)
        readings.add(links, gold_links)
        any_gold = any_gold or bool(gold_links)
    if not any_gold:
        raise InputError(f"{gold} has no links to score against")
    readings.warn(gold)
    if as_json:
        print(json.dumps(scores.to_dict()))
    else:
        for name, value in scores.to_dict().items():
            print(f"{name:<10}{value:.4f}")
