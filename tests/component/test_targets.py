import gc
import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_wordalign import pair


def target_words(nlp, text="l'eau, oui"):
    return [token.text for token in nlp(pair(nlp.make_doc("water"), text))._.target]


def test_a_sourced_component_uses_its_new_pipelines_tokenizer(nlp):
    italian, custom = spacy.blank("it"), spacy.blank("en")
    italian.add_pipe("word_aligner", source=nlp)
    assert target_words(pickle.loads(pickle.dumps(italian))) == ["l'", "eau", ",", "oui"]
    custom.tokenizer = lambda text: Doc(custom.vocab, words=text.split())
    custom.add_pipe("word_aligner", source=nlp)
    assert target_words(custom) == ["l'eau,", "oui"]
    assert target_words(italian) == ["l'", "eau", ",", "oui"]
    assert target_words(nlp) == ["l'eau", ",", "oui"]


def test_a_component_sourced_in_a_config_does_too(tiny_pipeline):
    by_character = {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "char"}
    config = {
        "nlp": {"lang": "en", "pipeline": ["word_aligner"], "tokenizer": by_character},
        "components": {"word_aligner": {"source": str(tiny_pipeline)}},
    }
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    assert target_words(nlp, "eau") == ["e", "a", "u"]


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
