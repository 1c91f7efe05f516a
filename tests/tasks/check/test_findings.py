import pytest

from spacy_wordalign import WordAlignment, check, pair
from spacy_wordalign.tasks.check import language

KEPT, CLAUSE = "swallow tablets whole", "unless 2 doctors advise otherwise"


def test_a_clause_is_an_omission_or_an_addition_and_its_number_goes_with_it(findings):
    assert findings(f"{KEPT}, {CLAUSE}.", f"{KEPT}.", "en") == [("omission", CLAUSE, None)]
    assert findings(f"{KEPT}.", f"{CLAUSE}, {KEPT}.", "en") == [("addition", None, CLAUSE)]


def test_each_omission_of_a_long_text_is_found(findings):
    source = f"{KEPT}, {CLAUSE}. {KEPT}. " * 20
    target = (f"{KEPT}. " * 40).strip()
    assert findings(source.strip(), target, kind="omission") == [(CLAUSE, None)] * 20


def test_a_free_translation_and_dropped_short_words_are_no_omission(findings):
    assert (
        findings(f"{KEPT} and go to bed early", f"{KEPT} und früh schlafen gehen", kind="omission")
        == []
    )
    assert findings(f"it is to be {KEPT}", KEPT, "en") == []


@pytest.mark.parametrize(
    ("words", "added"),
    [
        ("Internal Market Information (IMI)", []),
        ("IMI (Internal Market Information)", []),
        ("IMI, Internal Market Information", [(None, "Internal Market Information")]),
        ("IMI Internal Market Information (ABC)", [(None, "Internal Market Information (ABC")]),
    ],
)
def test_a_translation_may_spell_out_the_sources_abbreviation(findings, words, added):
    assert findings("We use IMI", f"We use {words}", "en", kind="addition") == added


def test_words_before_an_abbreviation_may_not_be_left_out(findings):
    found = findings("Take it without crushing (XR)", "Take it (XR)", "en", kind="omission")
    assert found == [("without crushing", None)]


def test_an_empty_side(findings):
    assert findings("Save", "") == [("omission", "Save", None)]
    assert findings("", "") == []
    assert findings("{count}", "{count} 件", "ja") == []


def test_a_doc_that_is_not_aligned(doc_of):
    with pytest.raises(ValueError, match="not aligned"):
        check(pair(doc_of("a", "en"), "b"))


@pytest.mark.parametrize(("score", "kinds"), [(0.02, ["mistranslation"]), (0.45, [])])
def test_a_word_is_judged_by_its_score_though_it_has_no_link(doc_of, score, kinds):
    doc = pair(
        doc_of("Close the window before", "en"), doc_of("Schließe den Kühlschrank bevor", "de")
    )
    scores = [1, 1, score, 1]
    doc._.alignment = WordAlignment([(0, 0), (1, 1), (3, 3)], word_scores=(scores, scores))
    assert [finding.kind for finding in check(doc)] == kinds


@pytest.mark.parametrize(("last", "kinds"), [(1, ["mistranslation"]), (0.5, [])])
def test_a_doubtful_word_counts_only_in_a_literal_translation(doc_of, last, kinds):
    source, target = "Close the window before departure", "Schließe den Kühlschrank vor Abreise"
    doc, scores = pair(doc_of(source, "en"), doc_of(target, "de")), [1, 1, 0.2, 1, last]
    doc._.alignment = WordAlignment([(k, k) for k in (0, 1, 3, 4)], word_scores=(scores, scores))
    assert [finding.kind for finding in check(doc)] == kinds


def test_another_weekday_or_country_is_found_whether_or_not_it_is_linked(findings):
    found = findings(
        "in Austria on Monday", "in Australien on Montag", "de", "Austria=Australien Monday=Montag"
    )
    assert found == [("mistranslation", "Austria", "Australien")]
    for links in ("Monday=Freitag", ""):
        found = findings("meet on Monday", "meet on Freitag", links=links)
        assert found == [("mistranslation", "Monday", "Freitag")]


def test_an_unrelated_pair_has_one_finding_whatever_its_placeholders(findings):
    texts = "{username} never approved 3 budgets", "{username} schläft auf dem Sofa"
    assert findings(*texts) == [("unrelated", *texts)]


@pytest.mark.parametrize(
    ("source", "target", "lang", "links", "expected"),
    [
        ("Do not take it", "Nimm es", "de", "take=Nimm it=es", [("not", None)]),
        ("Do not take it", "Nimm es", "de", "not=Nimm take=Nimm it=es", [("not", None)]),
        ("It was saved", "Il n'a pas sauvé", "fr", "It=Il was=a saved=sauvé", [(None, "pas")]),
        ("Eat it", "不吃", "zh", "Eat=吃", [(None, "不")]),
        *(
            (word, f"nicht {other}", "de", f"{word}={other}", [(None, "nicht")])
            for word, other in [("included", "dabei"), ("important", "wichtig")]
        ),
        ("Is it good", "好不好", "zh", "good=好", []),
        ("almost done", "差不多完成", "zh", "done=完", []),
        ("here and there", "не только тут, но и там", "ru", "here=тут there=там", []),
        ("invalid", "nicht gültig", "de", "invalid=gültig", []),
        ("Do not take it", "Nimm es nicht", "de", "take=Nimm it=es", []),
        ("It is not possible", "Es ist unmöglich", "de", "It=Es is=ist possible=unmöglich", []),
        ("Failed to open", "Konnte nicht öffnen", "de", "Failed=Konnte open=öffnen", []),
        ("I do not know", "Nevím", "cs", "not=Nevím know=Nevím", []),
        ("I do not know", "Sijui", "sw", "not=Sijui know=Sijui", []),
    ],
)
def test_negation(findings, source, target, lang, links, expected):
    assert findings(source, target, lang, links, "negation") == expected


SENTENCE = "Your changes could not be saved to the server."


def test_untranslated_text(findings):
    assert findings(SENTENCE, SENTENCE) == [("untranslated", SENTENCE, SENTENCE)]
    [(_, copy)] = findings(f"Sorry. {SENTENCE}", f"Schade. {SENTENCE}", kind="untranslated")
    assert copy == SENTENCE
    assert findings(f'See "{SENTENCE}"', f'Siehe "{SENTENCE}"', kind="untranslated") == []
    assert findings(SENTENCE, SENTENCE, "en") == []


@pytest.mark.parametrize("text", ["Bluetooth", "New York Times", "git remote add <name>", "%s: %d"])
def test_names_and_commands_need_no_translation(findings, text):
    assert findings(text, text) == []


def test_another_language(findings, monkeypatch):
    spanish = "No se pudieron guardar los cambios."
    assert findings(SENTENCE, spanish) == [("language", None, spanish)]
    assert findings(SENTENCE, spanish, "es", kind="language") == []
    monkeypatch.setattr(language, "can_identify", lambda: False)
    with pytest.warns(UserWarning, match=r"spacy-wordalign\[check\]"):
        assert findings(SENTENCE, spanish, kind="language") == []


@pytest.mark.parametrize(
    ("source", "target", "lang", "expected"),
    [
        ("Thanks a lot", "Danke sehr sehr sehr sehr", "de", ["sehr sehr sehr sehr"]),
        ("Thanks", "谢谢你的订单的订单的订单", "zh", ["的订单的订单的订单"]),
        ("No, no, no!", "Nein, nein, nein!", "de", []),
        ("those who", "die, die", "de", []),
        ("{a} or {b} or {c} or", "{a} oder {b} oder {c} oder", "de", []),
    ],
)
def test_repetition(findings, source, target, lang, expected):
    assert [x for _, x in findings(source, target, lang, kind="repetition")] == expected
