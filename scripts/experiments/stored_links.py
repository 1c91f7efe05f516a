"""Aligning for hours, in a way that a stop loses little."""

import json
from hashlib import sha256
from pathlib import Path

from spacy.util import minibatch
from tqdm import tqdm

from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.links import TokenTexts, WordAlignment
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.runner import align

_PAIRS_A_FILE = 50


def stored_links(
    model: Aligner,
    weights: Path,
    texts: list[TokenTexts],
    folder: Path,
    threshold: float | None = None,
) -> list[WordAlignment]:
    """The links are kept in `folder`, in files that are named for all that decides them."""
    name, links = sha256(weights.read_bytes()).hexdigest(), []
    for batch in minibatch(tqdm(texts, "Aligning", disable=None), _PAIRS_A_FILE):
        key = json.dumps([name, threshold, batch])
        file = folder / f"{sha256(key.encode()).hexdigest()}.json"
        if not file.exists():
            found = align(model, batch, threshold)
            with replacing(file) as draft:
                draft.write_text(json.dumps([x.triples for x in found]))
        links += [WordAlignment(triples) for triples in json.loads(file.read_text())]
    return links
