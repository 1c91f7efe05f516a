"""The real presets. The expected links are model-labelled."""

from functools import cache
from pathlib import Path

import pytest
import spacy

from spacy_wordalign import read_records
from spacy_wordalign.metrics import AlignmentScores
from spacy_wordalign.presets import NAMES, preset_path

# kind: source, target, links that must be made, links that must not
HARD = {
    "invisible tokens": (
        ["bread", "\u2060", "\n", "water"],
        ["pain", "\u00ad", "eau"],
        {(0, 0), (3, 2)},
        {(1, 1), (2, 1)},
    ),
    "special-token strings": (
        ["write", "[CLS]", "and", "<pad>", "now"],
        ["écrivez", "[CLS]", "et", "<pad>", "maintenant"],
        {(1, 1), (3, 3), (4, 4)},
        {(1, 3), (3, 1)},
    ),
    "blanks in a word": (["học sinh", "đọc"], ["pupils", "read"], {(0, 0), (1, 1)}, set()),
    "a repeated word": (
        ["old", "cats", "like", "young", "cats"],
        ["alte", "Katzen", "mögen", "junge", "Katzen"],
        {(1, 1), (4, 4)},
        {(1, 4), (4, 1)},
    ),
    "an untranslated sentence": (
        ["The", "train", "is", "late", ".", "Buy", "some", "milk", "."],
        ["Der", "Zug", "ist", "spät", "."],
        {(1, 1), (3, 3)},
        {(i, j) for i in (5, 6, 7) for j in range(5)},
    ),
    "unknown characters": (["my", "🪼", "swims"], ["ma", "🪼", "nage"], {(1, 1), (2, 2)}, set()),
    "one word each": (["milk"], ["lait"], {(0, 0)}, set()),
    "an empty side": (["hello"], [], set(), set()),
    "a very long token": (
        ["copy", "a7/" * 900, "here"],
        ["copiez", "a7/" * 900, "ici"],
        {(0, 0), (1, 1), (2, 2)},
        set(),
    ),
    "right to left": (["the", "dog", "is", "small"], ["הכלב", "קטן"], {(1, 0), (3, 1)}, {(1, 1)}),
    "capitals": (
        ["PLEASE", "OPEN", "THE", "DOOR"],
        ["bitte", "die", "Tür", "öffnen"],
        {(1, 3), (3, 2)},
        set(),
    ),
    "decomposed accents": (
        ["a", "hot", "summer"],
        ["un", "e\u0301te\u0301", "chaud"],
        {(1, 2), (2, 1)},
        set(),
    ),
}


@cache
def aligner(preset):
    return spacy.blank("en").add_pipe("word_aligner", config={"preset": preset})


def links(preset, source, target):
    return aligner(preset).align_words([(source.split(), target.split())])[0].pairs


# The highest AER in percent on assets/sample-dev.jsonl. semicrf takes its English pairs only.
HIGHEST_AER = {"default": 2.5, "fast": 2.5, "instant": 3.5, "binaryalign": 2.5, "semicrf": 7.5}


@pytest.mark.parametrize("preset", NAMES)
def test_no_preset_has_become_less_accurate(preset):
    records = list(read_records(Path(__file__).parents[2] / "assets/sample-dev.jsonl"))
    records = [x for x in records if preset != "semicrf" or x.target_lang == "en"]
    scores, found = (
        AlignmentScores(),
        aligner(preset).align_words((x.source, x.target) for x in records),
    )
    for links, record in zip(found, records, strict=True):
        scores.add(links, record.alignment)
    assert scores.sure > 30 and 100 * scores.aer <= HIGHEST_AER[preset]


@pytest.mark.parametrize("kind", HARD)
def test_default_on_hard_input(kind):
    source, target, wanted, unwanted = HARD[kind]
    found = aligner("default").align_words([(source, target)])[0].pairs
    assert wanted <= found
    assert not unwanted & found


@pytest.mark.parametrize("preset", NAMES)
def test_every_preset_takes_hard_input_whatever_the_batch(preset):
    texts = [case[:2] for case in HARD.values()]
    together = aligner(preset).align_words(texts)
    assert any(together)
    for pair, links in zip(texts, together, strict=True):
        (alone,) = aligner(preset).align_words([pair])
        # Rounding differs between CPUs, so a link at the threshold may go either way.
        assert {x[:2] for x in links if x.score > 0.55} <= alone.pairs
        assert {x[:2] for x in alone if x.score > 0.55} <= links.pairs


@pytest.mark.parametrize("preset", ["default", "instant", "binaryalign"])
@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        ("the king built a house", "הַמֶּ֖לֶךְ בָּנָ֣ה בָּֽיִת׃", {(1, 0), (2, 1), (4, 2)}),
        ("der Junge schrieb", "كَتَبَ الْوَلَدُ", {(1, 1)}),
        ("une voiture rouge", "ａ ｒｅｄ ｃａｒ", {(1, 2), (2, 1)}),
    ],
)
def test_words_are_read_in_their_plain_form(preset, source, target, wanted):
    assert aligner(preset).unknown_share(target.split()) == 0
    assert wanted <= links(preset, source, target)


@pytest.mark.parametrize("preset", ["default", "fast", "instant", "binaryalign"])
def test_translation(preset):
    found = links(preset, "She bought a red car .", "Elle a acheté une voiture rouge .")
    assert found - {(1, 1)} == {(0, 0), (1, 2), (2, 3), (3, 5), (4, 4), (5, 6)}


@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        ("a red car", "ein rotes Auto", (1, 1)),
        ("Open the red folder .", "Ouvrez le dossier rouge .", (3, 2)),
        ("der Junge schrieb", "كَتَبَ الْوَلَدُ", (2, 0)),
    ],
)
def test_default_links_every_true_word_of_a_short_pair(source, target, wanted):
    assert wanted in links("default", source, target)


@pytest.mark.parametrize("preset", ["default", "fast", "instant", "binaryalign"])
def test_most_mismatched_strings_score_low(preset):
    english = ["No views", "Delete file", "Save your changes", "Next page", "Wrong password"]
    german = ["Keine Aufrufe", "Datei löschen", "Änderungen speichern", "Nächste Seite"]
    pairs = [(a.split(), b.split()) for a in english for b in [*german, "Falsches Passwort"]]
    passes = [x.score >= 0.5 for x in aligner(preset).align_words(pairs)]
    true = sum(passes[::6])
    assert true >= 4 and sum(passes) - true <= 5


@pytest.mark.parametrize("preset", ["default", "binaryalign"])
def test_wrong_words_get_no_link(preset):
    assert not links(preset, "No views", "Datei löschen")
    source, target = "Angela Merkel visited Paris on Monday", "Olaf Scholz besuchte Rom am Freitag"
    found = links(preset, source, target)
    assert (2, 2) in found and not {0, 1, 3} & {i for i, _ in found}


def test_no_sign_in_the_text_is_taken_for_the_marker():
    config = {"preset": "binaryalign", "overrides": {"screen_weight": 0, "merge": "forward"}}
    marked = spacy.blank("xx").add_pipe("word_aligner", config=config)
    pairs = [(["Open", f"{x}red{x}", "files"], ["rote", "Dateien", "öffnen"]) for x in "_*|~^{}"]
    for found in marked.align_words(pairs):
        assert found.pairs == {(0, 2), (1, 0), (2, 1)}


@pytest.mark.parametrize("change", [str.lower, str.title, str.upper])
def test_semicrf_on_a_paraphrase_in_any_case(change):
    source, target = "Yesterday the firm bought two planes", "the company purchased two aircraft"
    expected = {(1, 0), (2, 1), (3, 2), (4, 3), (5, 4)}
    assert links("semicrf", change(source), target) == expected


@pytest.mark.parametrize("preset", NAMES)
def test_each_file_is_small_and_has_a_card(preset):
    assert preset_path(preset).stat().st_size <= 5_000_000
    assert "## Terms" in preset_path(preset).with_suffix(".md").read_text("utf-8")
