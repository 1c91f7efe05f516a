import re

import pytest
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import create_vocab

from spacy_wordalign import pair
from spacy_wordalign.tasks.check import check


def doc_of(text, lang):
    tokens = list(re.finditer(r"(\d+|[^\W\d]+|\S)( ?)", text))
    vocab = create_vocab(lang, get_lang_class("xx").Defaults)
    return Doc(vocab, words=[t[1] for t in tokens], spaces=[bool(t[2]) for t in tokens])


def findings(source, target, lang="de", links="", kind=None):
    """Equal tokens are linked in order, and so are those that `links` names, as in "two=zwei"."""
    doc = pair(doc_of(source, "en"), doc_of(target, lang))
    named = [tuple(link.split("=")) for link in links.split()]
    free, found = list(doc._.target), []
    for a in doc:
        found += [(a.i, b.i) for b in doc._.target if (a.text, b.text) in named]
        if copy := next((b for b in free if b.text == a.text), None):
            free.remove(copy)
            found.append((a.i, copy.i))
    doc._.alignment = found
    texts = [(f.kind, *(span and span.text for span in f[1:3])) for f in check(doc)]
    return [found[1:] for found in texts if found[0] == kind] if kind else texts


@pytest.mark.parametrize(
    ("source", "target", "lang", "links"),
    [
        ("1,000.5 kg", "1 000,5 kg", "fr", ""),
        ("1,234,567.50 kg", "1.234.567,5 kg", "de", ""),
        ("100,000 kg", "1,00,000 kg", "hi", ""),
        ("12,500 kg", "12'500 kg", "de", ""),
        ("2,018.5 kg", "٢٬٠١٨٫٥ kg", "ar", ""),
        ("15 kg", "१५ kg", "hi", ""),
        ("15 kg", "１５ kg", "ja", ""),
        ("0.5 kg", "0,5 kg", "de", ""),
        ("1.5 million kg", "150万 kg", "zh", ""),
        ("15,000 kg", "1万5000 kg", "ja", ""),
        ("1.5 billion kg", "1500 millones kg", "es", ""),
        ("$5m", "5 Mio. $", "de", ""),
        ("2 billion kg", "2 Milliarden kg", "de", ""),
        ("5 million kg", "5 miljoen kg", "xx", ""),
        ("at 3:30 pm", "um 15.30 Uhr", "de", ""),
        ("at 8 pm", "à 20:00", "fr", ""),
        ("on 12/03/2018", "am 03.12.2018", "de", ""),
        ("the 1990s", "die 90er", "de", ""),
        ("in 2018", "ปี 2561", "th", ""),
        ("21 kg", "einundzwanzig kg", "de", ""),
        ("twenty-one kg", "21 kg", "de", "one=21"),
        ("five hundred kg", "500 kg", "de", "five=500"),
        ("3 kg", "трёх kg", "ru", "3=трёх"),
        ("in September", "9月", "zh", "September=9"),
        ("five kg", "fünf kg", "de", "five=fünf"),
        ("{0} of %1$s", "%1$s von {0}", "de", ""),
        ("%s has %d", "%2$d hat %1$s", "de", ""),
        ("{name} and {name}", "{name}", "de", ""),
        ("5% of 50% sure", "%5 ve 50%ige", "tr", ""),
        ('<a title="x">a</a> <Enter>', '<a title="y">a</a> <Eingabe>', "de", ""),
        ("{n, plural, one {file} other {files}}", "{n, plural, other {Dateien}}", "de", ""),
    ],
)
def test_another_spelling_is_no_finding(source, target, lang, links):
    for kind in ("number", "placeholder"):
        assert findings(source, target, lang, links, kind) == []


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("take 15 mg", "take 50 mg", "15=50", [("15", "50")]),
        ("take 15 mg", "take 50 mg", "", [("15", "50")]),
        ("take 1.5 mg", "take 15 mg", "", [("1.5", "15")]),
        ("take 1.5 mg", "take 5,1 mg", "", [("1.5", "5,1")]),
        ("take 15 mg", "take 150 mg", "", [("15", "150")]),
        ("take 1,000 mg", "take 1 mg", "", [("1,000", "1")]),
        ("take 15 mg", "take ٥٠ mg", "", [("15", "٥٠")]),
        ("at -5 C", "at 5 C", "", [("-5", "5")]),
        ("5 million", "5 Milliarden", "", [("5 million", "5 Milliarden")]),
        ("5 million", "50 Millionen", "", [("5 million", "50 Millionen")]),
        ("take 15 mg", "take mg", "", [("15", None)]),
        ("take mg", "take 15 mg", "", [(None, "15")]),
        ("take 15 mg", "take fünfzig mg", "15=fünfzig", [("15", "fünfzig")]),
        ("take thirty-two mg", "take 30 mg", "two=30", [("thirty-two", "30")]),
        ("take three mg", "take vier mg", "three=vier", [("three", "vier")]),
        ("in July", "im 8", "July=8", [("July", "8")]),
        ("15 mg for 3 days", "3 mg for 15 days", "", [("15", "3"), ("3", "15")]),
        ("v 1.2.3", "v 1.2.4", "", [("1.2.3", "1.2.4")]),
        ("n " + "7" * 5000, "n " + "7" * 4999 + "8", "", [("7" * 5000, "7" * 4999 + "8")]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(source, target, links, expected):
    assert findings(source, target, "de", links, "number") == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Hi {name}", "Hi {Name}", [("{name}", "{Name}")]),
        ("Hi {{name}}", "Hi {name}", [("{{name}}", "{name}")]),
        ("Hi %(user)s", "Hi", [("%(user)s", None)]),
        ("%s and %s", "%s and", [("%s", None)]),
        ("%s has %d", "%d has %s", [("%s", "%d"), ("%d", "%s")]),
        ("Hi %user", "Hi %usager", [("%user", "%usager")]),
        ("Hi", "Hi %1", [(None, "%1")]),
        ("a <b>b</b>", "a <b>b", [("</b>", None)]),
    ],
)
def test_placeholders(source, target, expected):
    assert findings(source, target) == [("placeholder", *texts) for texts in expected]


def test_digits_are_no_number_words_in_an_unknown_language():
    assert findings("take 15 mg", "take 50 mg", "und", "15=50") == [("number", "15", "50")]


KEPT, CLAUSE = "swallow tablets whole", "unless 2 doctors advise otherwise"


def test_a_clause_is_an_omission_or_an_addition_and_its_number_goes_with_it():
    assert findings(f"{KEPT}, {CLAUSE}.", f"{KEPT}.") == [("omission", CLAUSE, None)]
    assert findings(f"{KEPT}.", f"{CLAUSE}, {KEPT}.") == [("addition", None, CLAUSE)]


def test_each_omission_of_a_long_text_is_found():
    source = f"{KEPT}, {CLAUSE}. {KEPT}. " * 20
    assert findings(source.strip(), (f"{KEPT}. " * 40).strip()) == [("omission", CLAUSE, None)] * 20


def test_a_free_translation_and_dropped_short_words_are_no_omission():
    assert findings(f"{KEPT}, kick the bucket", f"{KEPT}, ins Gras beißen") == []
    assert findings(f"it is to be {KEPT}", KEPT) == []


def test_an_empty_side():
    assert findings("Save", "") == [("omission", "Save", None)]
    assert findings("", "") == []


def test_a_doc_that_is_not_aligned():
    with pytest.raises(ValueError, match="not aligned"):
        check(pair(doc_of("a", "en"), "b"))
