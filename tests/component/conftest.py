import pytest
import spacy

from spacy_wordalign import pair

TEXTS = [
    ("She bought a red car.", "Elle a acheté une voiture rouge."),
    ("The dog sleeps in the garden.", "Le chien dort dans le jardin."),
    ("We drink tea.", "Nous buvons du thé."),
]


@pytest.fixture
def nlp(tiny_pipeline):
    """An untrained aligner that links every word pair, so that its scores are its fingerprint."""
    return spacy.load(tiny_pipeline, config={"components.word_aligner.threshold": 0.0})


@pytest.fixture(scope="session")
def make_pairs():
    french = spacy.blank("fr")
    return lambda nlp: [pair(nlp.make_doc(source), french(target)) for source, target in TEXTS]


@pytest.fixture(scope="session")
def assert_same_links():
    def check(docs, others):
        for doc, other in zip(docs, others, strict=True):
            assert doc._.alignment.pairs == other._.alignment.pairs != set()
            scores = [link.score for link in other._.alignment]
            assert [link.score for link in doc._.alignment] == pytest.approx(scores, abs=1e-5)

    return check
