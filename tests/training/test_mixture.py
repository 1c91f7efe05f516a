import json
import random
from collections import Counter

import pytest
import spacy

from spacy_wordalign.training.corpus import create_dev_sets
from spacy_wordalign.training.examples import training_links
from spacy_wordalign.training.mixture import create_batcher, create_mixture
from spacy_wordalign.training.scorer import score_alignments

NLP = spacy.blank("xx")


def write(path, *sources, links=((0, 0, 0.7),)):
    path.parent.mkdir(exist_ok=True)
    rows = ({"source": x.split(), "target": ["x", "y"], "links": links} for x in sources)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def folder(tmp_path):
    random.seed(0)
    write(tmp_path / "gold.jsonl", "a", "b", "c")
    write(tmp_path / "taught.jsonl", "long one here")
    return tmp_path


def test_corpora_are_drawn_by_their_shares_and_their_pairs_equally(folder):
    examples = create_mixture(folder, {"gold": 3, "taught": 1})(NLP)
    counts = Counter(example.reference[0].text for example in examples)
    assert counts.pop("long") == pytest.approx(240, abs=50)
    assert len(counts) == 3 and max(counts.values()) - min(counts.values()) <= 1


def test_only_a_soft_corpus_trains_on_its_scores(folder, tiny_pipeline):
    examples = create_mixture(folder, {"gold": 1, "taught": 1}, soft=["taught"])(NLP)
    by_word = {example.reference[0].text: example for example in examples}
    assert [training_links(by_word[x].reference)[0].score for x in ("a", "long")] == [1, 0.7]
    hard, nlp = next(create_mixture(folder / "taught.jsonl")(NLP)), spacy.load(tiny_pipeline)
    losses = []
    for example in (hard, by_word["long"]):
        spacy.util.fix_random_seed(0)
        losses.append(nlp.get_pipe("word_aligner").update([example])["word_aligner"])
    assert losses[0] > losses[1] + 0.3  # The untrained model is far nearer to 0.7 than to 1.


def test_mistakes_in_the_mixture_are_named(folder):
    with pytest.raises((OSError, ValueError), match="absent.jsonl"):
        next(create_mixture(folder, {"gold": 1, "absent": 1})(NLP))
    with pytest.raises(ValueError, match="'tought'"):
        create_mixture(folder, {"taught": 1}, soft=["tought"])
    with pytest.raises(ValueError, match="not all 0"):
        create_mixture(folder, {"gold": 0})


def test_batches_hold_pairs_of_one_length_and_lose_none(folder):
    examples = list(create_mixture(folder, {"gold": 1, "taught": 1})(NLP))[:100]
    batches = list(create_batcher(8)(examples))
    assert sorted(id(x) for batch in batches for x in batch) == sorted(map(id, examples))
    assert sum(len({len(x) for x in batch}) > 1 for batch in batches) <= 2


def test_each_suite_of_dev_sets_counts_alike_whatever_its_size(tmp_path):
    write(tmp_path / "news/right.jsonl", *"abcdef")
    write(tmp_path / "news/wrong.jsonl", "a", links=[[0, 1]])
    write(tmp_path / "bible/right.jsonl", "a")
    examples = list(create_dev_sets(tmp_path, every=2)(NLP))
    for example in examples:
        example.predicted._.alignment = [(0, 0)]
    scores = score_alignments(examples)
    assert len(examples) == 5
    assert [scores[f"align_aer{x}"] for x in ("", "_news", "_bible")] == [0.25, 0.5, 0]
