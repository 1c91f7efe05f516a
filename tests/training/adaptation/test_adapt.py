import pickle
import warnings
from pathlib import Path

import pytest
import spacy
import torch
from spacy.training import Example

from spacy_wordalign import InputError, pair, read_records
from spacy_wordalign.errors import InputWarning
from spacy_wordalign.nn.lexical.model import LexicalAligner
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.training.adaptation import counting
from spacy_wordalign.training.adaptation.adapt import adapt


@pytest.fixture(scope="module")
def fresh(tiny_config):
    def make(architecture=None):
        torch.manual_seed(0)
        model = tiny_config["model"]
        if architecture:
            model = {
                "@architectures": f"spacy-wordalign.{architecture}",
                "encoder": model["encoder"],
            }
        nlp = spacy.blank("xx")
        return nlp, nlp.add_pipe("word_aligner", config={"model": model})

    return make


@pytest.fixture(scope="module")
def adapted(fresh, language):
    nlp, aligner = fresh()
    found = adapt(aligner, language.corpus, model_pairs=50)
    assert (found.pairs, found.model_pairs) == (500, 50) and found.weight > 0.8
    return nlp, aligner


def from_preset(path):
    nlp = spacy.blank("xx")
    return nlp, nlp.add_pipe("word_aligner", config={"preset": str(path)})


def scored(aligner, texts):
    return [links.triples for links in aligner.align_words(texts)]


def test_it_aligns_new_sentences_in_a_script_that_the_encoder_lacks(
    fresh, adapted, language, error_rate
):
    with pytest.warns(InputWarning, match="wordalign adapt"):
        assert error_rate(fresh()[1].align_words(language.texts), language.links) > 0.7
    with warnings.catch_warnings(action="error", category=InputWarning):
        assert error_rate(adapted[1].align_words(language.texts), language.links) < 0.03


def test_the_sides_may_be_swapped(adapted, language, error_rate):
    found = adapted[1].align_words([(target, source) for source, target in language.texts])
    assert error_rate(found, [{(j, i) for i, j in links} for links in language.links]) < 0.03


def test_a_pair_does_not_depend_on_its_batch(adapted, language):
    together = adapted[1].align_words(language.texts)
    for words, links in list(zip(language.texts, together, strict=True))[:5]:
        (alone,) = adapted[1].align_words([words])
        assert [x.score for x in alone] == pytest.approx([x.score for x in links], abs=1e-4)


def test_other_languages_are_left_to_the_model(adapted):
    model = adapted[1].module
    encode = model.encoder.tokenizer.encode
    pairs = [Pair(encode(["The", "dog", "sleeps"]), encode(["Le", "chien", "dort"]))]
    with torch.no_grad():
        (found,), (expected,) = model.decide(pairs, 0.5), model.base.decide(pairs, 0.5)
    assert found.probabilities.equal(expected.probabilities)


def test_stems_are_found_at_the_end_of_words(fresh, language, error_rate):
    make = language.invent(1, lambda stem, affix: affix + stem)
    aligner = fresh()[1]
    adapt(aligner, make(500)[0], model_pairs=20)
    texts, links = make(20)
    assert aligner.module.stem_ends[1] == "end"
    assert error_rate(aligner.align_words(texts), links) < 0.03


@pytest.mark.parametrize("swap", [False, True])
def test_long_input_is_matched_by_the_table(adapted, language, swap):
    """Passages have moved, and the encoder can spell no word of one side."""
    make = language.invent(0)
    make(520)
    texts, links = make(30)
    source, target, starts = [], [], {}
    for k in [*range(20, 30), *range(10, 20), *range(10)]:
        starts[k] = len(target)
        target += [*texts[k][1], "?"]
    gold = set()
    for k, (words, _) in enumerate(texts):
        gold |= {(len(source) + i, starts[k] + j) for i, j in links[k]}
        source += [*words, "?"]
    (found,) = adapted[1].align_words([(target, source) if swap else (source, target)])
    pairs = {(j, i) if swap else (i, j) for i, j in found.pairs}
    assert len(pairs & gold) > 0.9 * len(gold)


def test_every_way_of_storing_keeps_the_links(adapted, language, tmp_path):
    nlp, aligner = adapted
    expected = scored(aligner, language.texts)
    nlp.to_disk(tmp_path / "pipeline")
    assert scored(spacy.load(tmp_path / "pipeline").components[0][1], language.texts) == expected
    assert scored(pickle.loads(pickle.dumps(aligner)), language.texts) == expected
    aligner.save_preset(tmp_path / "mine.safetensors")
    # The untrained network's weights are rounded to float16 there, so the scores may move.
    found = from_preset(tmp_path / "mine.safetensors")[1].align_words(language.texts)
    assert [x.pairs for x in found] == [x.pairs for x in aligner.align_words(language.texts)]


def test_it_can_be_fine_tuned_and_adapted_again(adapted, language, error_rate, tmp_path):
    adapted[1].save_preset(tmp_path / "mine.safetensors")
    nlp, aligner = from_preset(tmp_path / "mine.safetensors")
    examples = []
    for (source, target), links in zip(language.texts[:4], language.links, strict=False):
        doc = pair(nlp(" ".join(source)), nlp(" ".join(target)))
        doc._.alignment = links
        examples.append(Example(doc.copy(), doc))
    optimizer = nlp.resume_training()
    losses = [nlp.update(examples, sgd=optimizer)["word_aligner"] for _ in range(4)]
    assert losses[-1] < losses[0]
    assert error_rate(aligner.align_words(language.texts), language.links) < 0.03
    make = language.invent(2)
    with pytest.warns(InputWarning, match="adapted before"):
        adapt(aligner, make(500)[0], model_pairs=20)
    texts, links = make(20)
    assert not isinstance(aligner.module.base, LexicalAligner)
    assert error_rate(aligner.align_words(texts), links) < 0.03


@pytest.mark.parametrize("architecture", ["SemiCRF.v1", "BinaryAlign.v1", "Instant.v1"])
def test_any_model_can_be_adapted(fresh, language, error_rate, architecture, tmp_path):
    nlp, aligner = fresh(architecture)
    names = set(aligner.module.state_dict())
    adapt(aligner, language.corpus, model_pairs=20)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).components[0][1]
    assert all(x.startswith("lexicon.") for x in names ^ set(loaded.module.state_dict()))
    assert error_rate(loaded.align_words(language.texts), language.links) < 0.1


def test_a_full_table_keeps_the_most_frequent_links(fresh, language, error_rate, monkeypatch):
    monkeypatch.setattr(counting, "_MAX_LINKS", 240)
    aligner = fresh()[1]
    adapt(aligner, language.corpus, model_pairs=20)
    assert aligner.module.lexicon.sizes[2] == 240
    assert error_rate(aligner.align_words(language.texts), language.links) < 0.05


def test_a_corpus_whose_lines_do_not_match_gets_a_warning(fresh, language):
    sources, targets = zip(*language.corpus, strict=True)
    with pytest.warns(InputWarning, match="match line by line"):
        adapt(fresh()[1], zip(sources, targets[1:] + targets[:1], strict=True), model_pairs=20)


def test_unusable_pairs_are_named(fresh, language):
    pairs = [*language.corpus[:3] * 10, (["a"] * 200, ["b"]), ([], ["b"])]
    with pytest.warns(InputWarning) as caught, pytest.raises(InputError, match="3 distinct"):
        adapt(fresh()[1], pairs)
    messages = " ".join(str(x.message) for x in caught)
    assert "1 of 32 pairs have an empty" in messages and "1 of 32 pairs have over 128" in messages


def test_statistics_of_a_later_version_are_refused(adapted):
    model = adapted[1].module
    with pytest.raises(ValueError, match="Upgrade"):
        LexicalAligner(model.base, **model.arguments | {"version": 2})


def test_it_does_no_harm_where_the_preset_is_good(error_rate):
    records = list(read_records(Path(__file__).parents[3] / "assets/sample-train.jsonl"))[:40]
    texts, gold = [(x.source, x.target) for x in records], [x.alignment.pairs for x in records]
    aligner = from_preset("fast")[1]
    before = error_rate(aligner.align_words(texts), gold)
    assert adapt(aligner, texts).weight < 0.3
    assert error_rate(aligner.align_words(texts), gold) < before + 0.01
