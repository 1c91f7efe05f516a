import gc
import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_wordalign import pair
from spacy_wordalign.errors import InputWarning


def target_words(nlp, text="l'eau, oui"):
    return [token.text for token in nlp(pair(nlp.make_doc("water"), text))._.target]


def test_a_sourced_component_uses_its_new_pipelines_language(nlp):
    italian = spacy.blank("it")
    italian.add_pipe("word_aligner", source=nlp)
    assert target_words(pickle.loads(pickle.dumps(italian))) == ["l'", "eau", ",", "oui"]
    assert target_words(italian) == ["l'", "eau", ",", "oui"]
    assert target_words(nlp) == ["l'eau", ",", "oui"]


def test_a_sourced_component_asks_to_be_told_of_a_custom_tokenizer(nlp):
    custom = spacy.blank("en")
    custom.tokenizer = lambda text: Doc(custom.vocab, words=text.split())
    aligner = custom.add_pipe("word_aligner", source=nlp)
    with pytest.warns(InputWarning, match=r"initialize\(nlp=nlp\)"):
        custom(pair(custom.make_doc("water, yes"), "l'eau, oui"))
    aligner.initialize(nlp=custom)
    assert target_words(custom) == ["l'eau,", "oui"]


def test_a_component_sourced_in_a_config_has_its_new_tokenizer_once_saved(tiny_pipeline, tmp_path):
    by_character = {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "char"}
    config = {
        "nlp": {"lang": "en", "pipeline": ["word_aligner"], "tokenizer": by_character},
        "components": {"word_aligner": {"source": str(tiny_pipeline)}},
    }
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.to_disk(tmp_path)
    assert target_words(spacy.load(tmp_path), "eau") == ["e", "a", "u"]


@pytest.mark.parametrize("n_process", [1, 2])
def test_each_target_has_its_own_language(nlp, n_process):
    nlp.get_pipe("word_aligner").load().target_lang = "nl"
    docs = [pair(nlp.make_doc("water"), "l'eau", tag) for tag in ("it-CH", None, "en")]
    targets = [doc._.target for doc in nlp.pipe(docs, n_process=n_process)]
    assert [(x.lang_, len(x)) for x in targets] == [("it", 2), ("nl", 1), ("en", 1)]


@pytest.mark.parametrize(
    ("text", "tag"),
    [("她买了一辆红色的车。", "zh-Hans"), ("彼女は赤い車を買った", "ja"), ("เธอซื้อรถสีแดง", "th")],
)
def test_a_target_with_no_spaces_and_no_language_is_warned_of(nlp, text, tag, recwarn):
    nlp.get_pipe("word_aligner").coverage.active = False
    assert len(nlp(pair(nlp.make_doc("a"), text, "und"))._.target) > 2
    assert not recwarn
    for _ in range(2):
        target_words(nlp, text)
    (warning,) = recwarn
    assert f"target_lang={tag!r}" in str(warning.message)


def test_a_component_outlives_its_pipeline(tiny_pipeline):
    nlp = spacy.load(tiny_pipeline)
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    aligner, doc = nlp.get_pipe("word_aligner"), pair(nlp.make_doc("give"), "gimme")
    del nlp
    gc.collect()
    assert len(aligner(doc)._.target) == 2


@pytest.mark.parametrize("target_lang", [None, "nl", "und"])
def test_a_memory_zone_frees_the_targets_words(tiny_pipeline, target_lang):
    nlp = spacy.load(tiny_pipeline, config={"components.word_aligner.target_lang": target_lang})
    for _ in range(2):
        with nlp.memory_zone():
            target = nlp(pair(nlp.make_doc("a"), "zzyzx qwrtp"))._.target
            vocab = target.vocab
            assert target[0].text == "zzyzx" and "zzyzx" in vocab.strings
        assert "zzyzx" not in vocab.strings
    assert target_words(nlp, "zzyzx") == ["zzyzx"]
