from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
import spacy
from spacy.lang.th import Thai
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import create_vocab

from spacy_wordalign import pair
from spacy_wordalign.errors import InputWarning
from spacy_wordalign.nn import runner
from spacy_wordalign.nn.encoder import pretrained
from spacy_wordalign.nn.limits import MAX_WORDS


def test_it_works_in_a_blank_pipeline_with_no_initialize(tiny_config, make_pairs):
    nlp = spacy.blank("en")
    aligner = nlp.add_pipe("word_aligner", config=tiny_config | {"threshold": 0.0})
    assert isinstance(aligner, TrainablePipe) and aligner.is_trainable
    doc = make_pairs(nlp)[0]
    target = doc._.target
    assert len(nlp(doc)._.alignment) == len(doc) * len(target)
    assert doc._.target is target


def test_it_works_in_a_trained_pipeline(tiny_config):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    examples = [Example.from_dict(nlp.make_doc("dogs sleep"), {"tags": ["N", "V"]})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(10):
        nlp.update(examples, sgd=optimizer)
    nlp.add_pipe("word_aligner", config=tiny_config | {"threshold": 0.0})
    doc = nlp(pair(nlp.make_doc("dogs sleep"), "chiens"))
    assert [token.tag_ for token in doc] == ["N", "V"]
    assert doc._.alignment.pairs == {(0, 0), (1, 0)}


def test_no_target_gives_none_and_an_empty_side_no_links(nlp):
    docs = ["Alone", pair(nlp.make_doc(""), "a"), pair(nlp.make_doc("a b"), "")]
    alone, no_source, no_target, blank = nlp.pipe([*docs, pair(nlp.make_doc("a"), "\n")])
    assert alone._.alignment is None
    assert [len(doc._.alignment) for doc in (no_source, no_target, blank)] == [0, 0, 0]
    assert no_target._.alignment.unaligned_source == (0, 1)


@pytest.mark.parametrize(
    ("target_lang", "lang", "tokens"), [(None, "en", 1), ("fr", "fr", 2), ("fr-CA", "fr", 2)]
)
def test_a_str_target_is_tokenised_in_its_language(tiny_config, target_lang, lang, tokens):
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config=tiny_config | {"target_lang": target_lang})
    target = nlp(pair(nlp.make_doc("the water"), "l'eau"))._.target
    assert (target.lang_, len(target)) == (lang, tokens)


def test_whitespace_tokens_are_never_linked_and_shift_nothing(nlp):
    def align(source, target):
        return nlp(pair(Doc(nlp.vocab, words=source), Doc(nlp.vocab, words=target)))._.alignment

    plain = align(["red", "car"], ["voiture", "rouge"])
    spaced = align(["\n", "red", " ", "car"], ["voiture", "\t", "rouge", "\n\n"])
    assert list(spaced) == [(2 * i + 1, 2 * j, score) for i, j, score in plain]
    assert spaced.score == pytest.approx(plain.score)


def test_links_do_not_depend_on_the_batch(nlp, make_pairs, assert_same_links):
    assert_same_links(nlp.pipe(make_pairs(nlp)), map(nlp, make_pairs(nlp)))


def test_links_follow_merge_entities(nlp):
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "THING", "pattern": "red car"}])
    before = nlp(pair(nlp.make_doc("red car here"), "voiture"))._.alignment
    nlp.add_pipe("merge_entities")
    doc = nlp(pair(nlp.make_doc("red car here"), "voiture"))
    assert doc[0].text == "red car"
    merged = max(before[0].score, before[1].score)
    assert list(doc._.alignment) == [(0, 0, merged), (1, 0, before[2].score)]


def test_every_registered_name_resolves():
    points = [x for x in distribution("spacy-wordalign").entry_points if ".v" in x.name]
    for point in points:
        assert spacy.registry.get(point.group.partition("_")[2], point.name) is point.load()
    first = "BinaryAlign Corpus Encoder Instant OnePass Scorer SemiCRF Tokenizer"
    first += " Augmenter BatchByLength DevSets Guidance Mixture Soap"
    names = [*(f"{name}.v1" for name in first.split()), "BinaryAlign.v2"]
    assert {point.name for point in points} == {f"spacy-wordalign.{name}" for name in names}


def test_a_docs_own_sentences_reach_the_model(nlp, monkeypatch):
    seen, align = [], runner.align

    def spy(*args, sentence_starts):
        seen.extend(sentence_starts)
        return align(*args)

    monkeypatch.setattr(runner, "align", spy)
    split = Doc(nlp.vocab, words=list("abc"), sent_starts=[True, False, True])
    list(nlp.pipe([pair(split.copy(), "d e"), "Alone", pair(nlp.make_doc("d e"), split)]))
    assert seen == [([0, 2], None), (None, [0, 2])]
    thai = Doc(create_vocab("th", Thai.Defaults), ["ฝน", "ตก"] * 40, spaces=[False, True] * 40)
    nlp(pair(nlp.make_doc("d e"), thai))
    assert seen[-1] == (None, list(range(0, 80, 2)))


def test_an_error_names_its_doc_and_spares_the_batch(nlp):
    long = Doc(nlp.vocab, words=["x"] * (MAX_WORDS + 1))
    docs = [pair(nlp.make_doc(text), "a") for text in ("first", "The long one", "third")]
    docs[1]._.target = long
    with pytest.raises(ValueError, match="The Doc 'The long one': the target has 50,001 tokens"):
        list(nlp.pipe(docs))
    refused = []
    nlp.set_error_handler(lambda name, pipe, failed, error: refused.extend(failed))
    assert [doc.text for doc in nlp.pipe(docs) if doc._.alignment] == ["first", "third"]
    assert refused == [docs[1]]


def test_unknown_words_get_a_warning(nlp):
    with pytest.warns(InputWarning, match="does not know 100% of the target's words"):
        nlp(pair(nlp.make_doc("a red car"), "это очень красная машина"))


def test_threads_that_share_a_pipeline_load_it_once(tiny_config, make_pairs, monkeypatch):
    loads, load = [], pretrained.load_pretrained
    monkeypatch.setattr(pretrained, "load_pretrained", lambda *x: loads.append(x) or load(*x))
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config=tiny_config | {"threshold": 0.0})
    with ThreadPoolExecutor(3) as threads:
        assert all(doc._.alignment for doc in threads.map(nlp, make_pairs(nlp)))
    assert len(loads) == 1
