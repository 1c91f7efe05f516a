"""AER before and after `adapt`, which sees text and no links, beside eflomal on the same text.

cipher: XL-WA and NTREX, with the other language's letters permuted to make an unknown language.
plain: the same text as it is. helfi: all of HELFI's text.
eflomal comes with the `benchmark` extra, is under the GPL, and is only ever run as a program.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import spacy

from benchmarks.speed.corpus import eflomal, line_of, readings
from scripts.corpora import gold as gold_sets
from scripts.corpora.fetch import fetch
from spacy_wordalign import Record, WordAlignment, read_records
from spacy_wordalign.metrics import AlignmentScores
from spacy_wordalign.nn.encoder.plain_forms import plain_form
from spacy_wordalign.tokenization import Tokenizer
from spacy_wordalign.training.adaptation.adapt import adapt
from spacy_wordalign.training.adaptation.sample import MAX_PAIRS, MODEL_PAIRS

NTREX = dict(zip(gold_sets.XL_WA, ("bul", "spa", "hun", "ita", "nld", "por", "rus"), strict=True))


def ntrex(lang: str) -> list[Record]:
    sides = [
        map(Tokenizer(tag), (fetch("ntrex") / name).read_text("utf-8").strip().split("\n"))
        for tag, name in (
            ("en", "newstest2019-src.eng.txt"),
            (lang, f"newstest2019-ref.{NTREX[lang]}.txt"),
        )
    ]
    return [Record(source, target) for source, target in zip(*sides, strict=True)]


def ciphered(records: Sequence[Record]) -> list[Record]:
    """Permute the target's common letters. Case, digits and punctuation stay."""
    counts = Counter(x for record in records for x in "".join(record.target).lower() if x.isalpha())
    letters = "".join(sorted(x for x, count in counts.items() if count >= counts.total() / 2000))
    shuffled = "".join(random.Random(0).sample(letters, len(letters)))
    key = str.maketrans(letters + letters.upper(), shuffled + shuffled.upper())
    return [
        Record(x.source, tuple(word.translate(key) for word in x.target), x.alignment)
        for x in records
    ]


def load(name: str, part: str) -> tuple[list[Record], list[Record]]:
    """The gold pairs, and the rest of the text."""
    kind, lang = name.split("-")
    if kind == "helfi":
        parts = {
            x: list(read_records(fetch("helfi") / f"fi-{lang}.{x}.jsonl"))
            for x in ("train", "dev", "test")
        }
        return parts.pop(part), [record for records in parts.values() for record in records]
    gold = list(read_records(fetch("xl-wa") / lang / f"{part}.tsv"))
    if kind == "small":
        return gold, []
    records = gold + ntrex(lang)
    records = ciphered(records) if kind == "cipher" else records
    return records[: len(gold)], records[len(gold) :]


def error_rate(predicted: Sequence[WordAlignment], gold: Sequence[Record]) -> float:
    scores = AlignmentScores()
    for links, record in zip(predicted, gold, strict=True):
        scores.add(links, record.alignment)
    return 100 * scores.aer


def eflomal_error_rate(gold: list[Record], rest: list[Record], folder: Path) -> float:
    """With the better of two ways to merge its directions, and with no optional vowel marks."""
    corpus, forward, reverse = (folder / name for name in ("corpus", "forward", "reverse"))
    lines = (line_of(x.source, list(map(plain_form, x.target))) for x in gold + rest)
    corpus.write_text("".join(line + "\n" for line in lines), "utf-8")
    subprocess.run([eflomal(), "-i", corpus, "-f", forward, "-r", reverse], check=True)
    return min(error_rate(x, gold) for x in readings([forward, reverse], len(gold)).values())


def measure(name: str, args: argparse.Namespace, folder: Path) -> str:
    gold, rest = load(name, args.part)
    random.Random(0).shuffle(gold)
    gold, unscored = gold[: args.limit], gold[args.limit or len(gold) :]
    rest += unscored
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": args.preset})
    aligner.coverage.active = False
    before = error_rate(aligner.align_words(gold_sets.texts(gold)), gold)
    start = time.process_time()
    found = adapt(
        aligner,
        gold_sets.texts(rest if args.unseen else gold + rest),
        max_pairs=args.max_pairs,
        model_pairs=args.model_pairs,
    )
    seconds = time.process_time() - start
    aligner.save_preset(preset := folder / "adapted.safetensors")
    after = error_rate(aligner.align_words(gold_sets.texts(gold)), gold)
    peer = f", eflomal {eflomal_error_rate(gold, rest, folder):.1f}" if args.eflomal else ""
    return (
        f"{name}, {len(gold)} {args.part} pairs: {args.preset} {before:.1f}, adapted {after:.1f}"
        f"{peer}; {found.pairs} pairs counted, {found.model_pairs} read, agreement "
        f"{found.agreement:.2f}, weight {found.weight}, {seconds:.0f} CPU s, "
        f"{preset.stat().st_size / 1e6:.1f} MB"
    )


def main() -> None:
    names = [f"{kind}-{lang}" for kind in ("cipher", "plain", "small") for lang in NTREX]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora",
        nargs="+",
        choices=[*names, "helfi-grc", "helfi-he"],
        help="small-LANG is the plain text of XL-WA alone",
    )
    parser.add_argument("--preset", default="default")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, help="score a random sample of the gold pairs")
    parser.add_argument("--max-pairs", type=int, default=MAX_PAIRS)
    parser.add_argument("--model-pairs", type=int, default=MODEL_PAIRS)
    parser.add_argument("--unseen", action="store_true", help="adapt without the scored pairs")
    parser.add_argument("--eflomal", action="store_true", help="run eflomal too")
    args = parser.parse_args()
    if args.eflomal and not eflomal():
        parser.error("eflomal is not installed: pip install 'spacy-wordalign[benchmark]'")
    for name in args.corpora:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, args, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
