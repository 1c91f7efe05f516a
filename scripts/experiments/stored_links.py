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
    model: Aligner, weights: Path, texts: list[TokenTexts], folder: Path
) -> list[WordAlignment]:
    """The links are kept in `folder`, in files that are named for the weights and the pairs."""
    name, links = sha256(weights.read_bytes()).hexdigest(), []
    for batch in minibatch(tqdm(texts, "Aligning", disable=None), _PAIRS_A_FILE):
        file = folder / f"{sha256(json.dumps([name, batch]).encode()).hexdigest()}.json"
        if not file.exists():
            with replacing(file) as draft:
                draft.write_text(json.dumps([sorted(x.pairs) for x in align(model, batch)]))
        links += [WordAlignment(pairs) for pairs in json.loads(file.read_text())]
    return links
