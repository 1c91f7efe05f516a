import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_wordalign import pair


@pytest.fixture(scope="session")
def aligned():
    """Builds an aligned Doc. Sides are lists or spaced strings; links are like "0-0 1-2:0.6"."""

    def build(source, target, links):
        source, target = (s.split() if isinstance(s, str) else s for s in (source, target))
        doc = pair(Doc(Vocab(), words=source), Doc(Vocab(), words=target))
        if isinstance(links, str):
            fields = [link.replace(":", "-").split("-") for link in links.split()]
            links = [(int(i), int(j), *map(float, score)) for i, j, *score in fields]
        doc._.alignment = links
        return doc

    return build
