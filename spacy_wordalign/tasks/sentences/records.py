"""From the text of two documents to a record for each sentence pair."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

from ...formats import Record
from ...formats.documents.text import DocumentText
from ...formats.record import split_words
from ...formats.tables import character_links
from ...links import WordAlignment
from ...tokenization import Tokenizer
from ...tokenization.sentences import has_sentence_a_line, starts_in_text
from ...tokenization.text import Offsets, TokenizedText
from .grouping import group_sentences


class Document(NamedTuple):
    """A text, the tokens that start a sentence, and whether each line was taken for one."""

    tokens: TokenizedText
    starts: list[int]
    by_line: bool
    file: DocumentText

    @classmethod
    def of(
        cls, file: DocumentText, lang: str | None, tokenizer: Tokenizer, lines: bool | None
    ) -> Self:
        """`lines` says whether each line is a sentence. If None, a plain text's shape decides."""
        text = file.text
        offsets: list[Offsets] = []
        place = 0
        for line in text.split("\n"):  # tokenizers refuse a text the size of a book
            offsets += [(place + start, place + end) for start, end in tokenizer.offsets(line)]
            place += len(line) + 1
        if lines is None:
            lines = file.plain and has_sentence_a_line(text, tokenizer.lang)
        starts = starts_in_text(text, offsets, tokenizer.lang, lines=lines)
        return cls(TokenizedText(text, offsets, lang), starts, lines, file)


def pair_records(
    source: Document, target: Document, alignment: WordAlignment, name: str | None
) -> Iterator[Record]:
    """Each group of sentences with its own links, and where it lies in the documents."""
    triples = alignment.triples
    groups = group_sentences(alignment, (source.starts, target.starts))
    for number, group in enumerate(groups, 1):
        fields: dict[str, Any] = {}
        extra: dict[str, Any] = {"document": name} if name else {}
        sides = zip(("source", "target"), (source, target), *group[:2], strict=True)
        for side, (document, _, _, file), sentences, run in sides:
            start, end = document.offsets_of(run) if run else (None, None)
            fields[side] = tuple(document.words[run.start : run.stop])
            fields[f"{side}_text"] = document.text_of(run)
            fields[f"{side}_lang"] = document.lang
            extra |= {f"{side}_start": start, f"{side}_end": end}
            if file.cues:
                times = file.times(*document.offsets_of(run)) if run else (None, None)
                extra |= {f"{side}_start_time": times[0], f"{side}_end_time": times[1]}
            extra[f"{side}_sentences"] = list(sentences)
        rows, columns = group.tokens
        found = triples[bisect_left(triples, (rows.start,)) : bisect_left(triples, (rows.stop,))]
        links = [(i - rows.start, j - columns.start, x) for i, j, x in found if j in columns]
        both = alignment.word_scores
        scores = both and (both[0][rows.start : rows.stop], both[1][columns.start : columns.stop])
        own = WordAlignment.from_sorted(links, (fields["source"], fields["target"]), scores)
        place = f"{name}, pair {number}" if name else f"pair {number}"
        yield Record(alignment=own, place=place, extra=extra, **fields)


def without_tokens(record: Record, *, keep_empty: bool) -> Record:
    """For a format that holds the text as it was written: links join runs of its characters."""
    assert record.alignment is not None
    source, target = (
        TokenizedText.from_words([_one_line(word) for word in words], _one_line(text or ""))
        for words, text in (
            (record.source, record.source_text),
            (record.target, record.target_text),
        )
    )
    extra: dict[str, Any] = {"score": round(record.alignment.score, 4)}
    extra |= {name: x for name, x in record.extra.items() if not isinstance(x, list)}
    extra["word_links"] = character_links.render(source, target, record.alignment) or None
    return replace(
        record,
        source=split_words(source.text),
        target=split_words(target.text),
        source_text=source.text,
        target_text=target.text,
        alignment=None,
        extra={name: x for name, x in extra.items() if keep_empty or x is not None},
    )


def _one_line(text: str) -> str:
    return " ".join(split_words(text))
