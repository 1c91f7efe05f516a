"""`wordalign score`."""

import json
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.guard import guard_outputs
from ..formats.link_files import Readings, links_in_step
from ..formats.reading import PairInput
from ..formats.source import encodings_for
from ..metrics import AlignmentScores
from . import options as opt


@opt.expand(without=("source", "target", "links", "on_error"))
def score(
    gold: Annotated[str, Argument(help="Gold links, in any format that holds links.")],
    predicted: Annotated[str, Argument(help="Predicted links, 0-based; - is standard input.")],
    input_format: Annotated[
        str | None,
        Option(
            "--gold-format", "--input-format", "--from", help="The gold's; guessed if left out."
        ),
    ] = None,
    as_json: opt.Json = False,
    *,
    inputs: opt.InputOptions,
) -> None:
    """Score a file of links against gold. Loads no model.

    The options describe the gold. Only --encoding also applies to the predictions.
    """
    if gold == predicted == "-":
        raise InputError("only one of the files can be standard input")
    guard_outputs(["-"], [gold, predicted])
    first, second = encodings_for(inputs.encoding, 2)
    wanted = replace(inputs.pairs(gold), encoding=first, expect="pharaoh").read(keep_headings=True)
    found = PairInput(predicted, encoding=second, expect="pharaoh").read(keep_headings=True)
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
