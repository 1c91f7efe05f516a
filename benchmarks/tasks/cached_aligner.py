"""The options and the alignment cache of the projection, markup and pair score benchmarks."""

import argparse
import hashlib
import json
import os
from pathlib import Path

import spacy

from spacy_wordalign import WordAlignment
from spacy_wordalign.presets import preset_path

DATA = Path(os.environ.get("WORDALIGN_DATA", "data"))


def parser(description: str, limit_help: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--preset", default="default")
    options.add_argument("--limit", type=int, help=limit_help)
    options.add_argument("--cache", type=Path, help="a file that keeps alignments between runs")
    return options


def pipeline(preset: str, cache: Path | None) -> spacy.Language:
    """An English pipeline whose aligner remembers its answers for these exact weights."""
    nlp = spacy.blank("en")
    aligner = nlp.add_pipe("word_aligner", config={"preset": preset})
    if cache is None:
        return nlp
    weights = hashlib.sha256(preset_path(preset).read_bytes()).hexdigest()
    known = dict(map(json.loads, cache.read_text().splitlines())) if cache.exists() else {}
    align = aligner.align_words

    def key(words):
        return hashlib.sha256(json.dumps([weights, aligner.threshold, words]).encode()).hexdigest()

    def align_words(pairs):
        pairs = list(pairs)
        new = {key(words): words for words in pairs if key(words) not in known}
        with cache.open("a") as file:
            for name, links in zip(new, align(new.values()), strict=True):
                known[name] = {"links": list(links), "score": links.score}
                known[name]["word_scores"] = links.word_scores
                print(json.dumps([name, known[name]]), file=file)
        return [WordAlignment(**known[key(words)], words=words) for words in pairs]

    aligner.align_words = align_words
    return nlp
