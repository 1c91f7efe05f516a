import re

import pytest
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import create_vocab

from spacy_wordalign import check, pair


@pytest.fixture(scope="session")
def doc_of():
    def build(text, lang):
        tokens = list(re.finditer(r"(\d+|[\u3040-\u9fff]|[^\W\d]+|\S|\s+)( ?)", text))
        vocab = create_vocab(lang, get_lang_class("xx").Defaults)
        return Doc(vocab, words=[t[1] for t in tokens], spaces=[bool(t[2]) for t in tokens])

    return build


@pytest.fixture(scope="session")
def findings(doc_of):
    """Equal tokens are linked in order, and so are those that `links` names, as in "two=zwei"."""

    def find(source, target, lang="de", links="", kind=None, **options):
        doc = pair(doc_of(source, "en"), doc_of(target, lang))
        named = [tuple(link.split("=")) for link in links.split()]
        free, found = list(doc._.target), []
        for a in doc:
            found += [(a.i, b.i) for b in doc._.target if (a.text, b.text) in named]
            if copy := next((b for b in free if b.text == a.text), None):
                free.remove(copy)
                found.append((a.i, copy.i))
        doc._.alignment = found
        texts = [(f.kind, *(span and span.text for span in f[1:3])) for f in check(doc, **options)]
        return [found[1:] for found in texts if found[0] == kind] if kind else texts

    return find
