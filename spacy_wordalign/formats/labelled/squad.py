"""Questions with answer spans: SQuAD's JSON, and Hugging Face's rows of one question each."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...errors import InputError, InputWarning
from .offsets import Claim, locate, whole_number
from .other_fields import merged
from .text import LabelledSpan, LabelledText

_GROUPS = ("answers", "plausible_answers")
_Object = dict[str, Any]


class Paragraph(NamedTuple):
    """A paragraph's JSON object, and those around it. A span's `fields` is (question, answer)."""

    file: _Object
    article: _Object
    data: _Object


def read(file: _Object, name: str, *, labels: bool) -> Iterator[LabelledText]:
    place = name
    try:
        for a, article in enumerate(objects(file, "data"), 1):
            place = f"{name}, article {a}"
            for p, data in enumerate(objects(article, "paragraphs"), 1):
                place = f"{name}, article {a}, paragraph {p}"
                yield _text(Paragraph(file, article, data), place, labels)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def from_row(row: _Object, place: str, *, labels: bool) -> LabelledText:
    question = {key: value for key, value in row.items() if key not in ("context", "title")}
    if isinstance(answers := row.get("answers"), dict) and labels:
        texts, starts = answers.get("text"), answers.get("answer_start")
        if not (isinstance(texts, list) and isinstance(starts, list) and len(texts) == len(starts)):
            raise ValueError('"answers" must have lists "text" and "answer_start" of one length')
        pairs = zip(texts, starts, strict=True)
        question["answers"] = [{"text": text, "answer_start": start} for text, start in pairs]
    article = {"title": row["title"]} if "title" in row else {}
    return _text(
        Paragraph({}, article, {"context": row["context"], "qas": [question]}), place, labels
    )


class Translator:
    """Puts a paragraph together from the translation's questions and the projected answers."""

    def __init__(self) -> None:
        self._warned = False

    def __call__(self, text: LabelledText, original: LabelledText) -> Paragraph:
        file, article, data = original.fields
        found = defaultdict(list)
        for start, end, _, group, (number, answer) in text.spans:
            new = {"text": text.text[start:end], "answer_start": start}
            new |= {"answer_end": end} if "answer_end" in answer else {}
            found[number, group].append(merged(answer, new, original))
        questions = []
        for number, question in enumerate(self._questions(text, original)):
            answers = {group: found[number, group] for group in _GROUPS if group in question}
            # With no answer, it would pass for a question that cannot be answered.
            if answers.get("answers") or not question.get("answers"):
                questions.append(merged(question, answers, original))
        if text.format == "squad" and "title" in text.fields.article:
            article = article | {"title": text.fields.article["title"]}
        data = merged(data, {"context": text.text, "qas": questions}, original)
        return Paragraph(file, article, data)

    def _questions(self, text: LabelledText, original: LabelledText) -> list[_Object]:
        questions = objects(original.fields.data, "qas")
        theirs = objects(text.fields.data, "qas") if text.format == "squad" else []
        theirs = [question for question in theirs if "question" in question]
        if not theirs:
            if questions and not self._warned:
                self._warned = True
                warnings.warn(
                    f"{text.place} has no questions, so they stay in the source's language; "
                    "give the translations as a SQuAD file to translate them too",
                    InputWarning,
                    stacklevel=2,
                )
            return questions
        if all("id" in question for question in questions + theirs):
            by_id = {str(question["id"]): question for question in theirs}
            if lost := [q["id"] for q in questions if str(q["id"]) not in by_id]:
                raise ValueError(f"{text.place} has no question with the id {lost[0]!r}")
            theirs = [by_id[str(question["id"])] for question in questions]
        elif len(theirs) != len(questions):
            raise ValueError(
                f"there are {len(questions)} questions, and {text.place} has {len(theirs)}"
            )
        return [q | {"question": t["question"]} for q, t in zip(questions, theirs, strict=True)]


def to_file(paragraphs: Iterable[Paragraph]) -> _Object:
    top: _Object = {}
    articles: list[_Object] = []
    last = None
    for top, article, data in paragraphs:  # noqa: B007
        key = (article.get("title"), id(article.get("paragraphs")))
        if key != last:
            articles.append(article | {"paragraphs": []})
        articles[-1]["paragraphs"].append(data)
        last = key
    return top | {"data": articles}


def to_rows(paragraph: Paragraph) -> Iterator[_Object]:
    title = {key: value for key, value in paragraph.article.items() if key == "title"}
    for question in paragraph.data["qas"]:
        given = question.get("answers") or ()
        answers = {key: [answer[key] for answer in given] for key in ("text", "answer_start")}
        yield title | {"context": paragraph.data["context"]} | question | {"answers": answers}


def _text(paragraph: Paragraph, place: str, labels: bool) -> LabelledText:
    context = paragraph.data.get("context")
    if not isinstance(context, str):
        raise ValueError('"context" must be a string')
    text = LabelledText(context, place, "squad", fields=paragraph)
    text.groups = {group: {} for group in _GROUPS}
    for number, question in enumerate(objects(paragraph.data, "qas") if labels else ()):
        for group in _GROUPS:
            for answer in objects(question, group):
                start, quoted = whole_number(answer.get("answer_start")), answer.get("text")
                if type(start) is not int or not isinstance(quoted, str):
                    raise ValueError('an answer needs its "text" and a number as "answer_start"')
                [(start, end)] = locate(context, [Claim(start, start + len(quoted), quoted)])
                label = str(question.get("id", number + 1))
                text.spans.append(LabelledSpan(start, end, label, group, (number, answer)))
    return text


def objects(parent: _Object, key: str) -> list[_Object]:
    items = parent.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f'"{key}" must be a list of objects')
    return items
