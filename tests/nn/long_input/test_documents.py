"""Paragraphs and documents on the default preset. The texts are model-written."""

import pytest

THINGS = {"apples": "pommes", "books": "livres", "horses": "chevaux", "houses": "maisons"}
PEOPLE = {"doctor": "médecin", "king": "roi", "farmer": "fermier", "soldier": "soldat"}
PURCHASES = [
    (
        f"The {who} bought many {what} in the city .",
        f"Le {PEOPLE[who]} a acheté des {THINGS[what]} en ville .",
    )
    for who in PEOPLE
    for what in THINGS
]
BUTTONS = {
    "Save": "Speichern",
    "Open": "Öffnen",
    "Close": "Schließen",
    "Print": "Drucken",
    "Delete": "Löschen",
    "Search": "Suchen",
    "Copy": "Kopieren",
    "Send": "Senden",
    "Help": "Hilfe",
    "Cancel": "Abbrechen",
    "Edit": "Bearbeiten",
    "Back": "Zurück",
}
CLICKS = [
    (f"Click the {name} button .", f"Klicken Sie auf die Schaltfläche {label} .")
    for name, label in BUTTONS.items()
]
STORY = [
    ("My brother lives in a small village .", "Mon frère habite dans un petit village ."),
    ("Every morning he walks to the river .", "Chaque matin , il marche vers la rivière ."),
    ("Why ?", "Pourquoi ?"),
    ("The water is cold and very clear .", "L' eau est froide et très claire ."),
    ("Yes .", "Oui ."),
    ("His children prefer the old forest .", "Ses enfants préfèrent la vieille forêt ."),
    ("In winter the snow covers the roads .", "En hiver , la neige couvre les routes ."),
    ("Nobody buys bread on Sunday .", "Personne n' achète de pain le dimanche ."),
]


@pytest.fixture
def align(default_nlp):
    def links(*texts):
        pairs = [(source.split(), target.split()) for source, target in texts]
        return [x.pairs for x in default_nlp.get_pipe("word_aligner").align_words(pairs)]

    return links


def joined(texts):
    return tuple(" ".join(side) for side in zip(*texts, strict=True))


def share_kept(align, texts):
    """Of the links that the sentences get one by one, the share that they get as one pair."""
    wanted, i, j = set(), 0, 0
    for (source, target), links in zip(texts, align(*texts), strict=True):
        wanted |= {(i + x, j + y) for x, y in links}
        i, j = i + len(source.split()), j + len(target.split())
    return len(wanted & align(joined(texts))[0]) / len(wanted)


@pytest.mark.parametrize(
    "texts",
    [CLICKS, CLICKS[:3], CLICKS[:1] * 10, CLICKS[:1] * 2, PURCHASES, STORY * 3],
    ids=["alike", "three alike", "ten copies", "two copies", "alike and long", "short sentences"],
)
def test_sentences_keep_their_links_when_joined(align, texts):
    assert share_kept(align, texts) >= 0.95


def test_a_long_text_with_its_halves_swapped(align):
    (found,) = align((joined(PURCHASES)[0], joined(PURCHASES[8:] + PURCHASES[:8])[1]))
    assert {(9 * k + 4, 9 * ((k + 8) % 16) + 5) for k in range(16)} <= found
    assert all((i // 9 + 8) % 16 == j // 9 for i, j in found)


def test_a_side_with_no_sentence_ends(align):
    texts = [(source, target.rstrip(".?").lower()) for source, target in STORY + PURCHASES[::5]]
    assert share_kept(align, texts) >= 0.8


def test_a_clause_that_belongs_to_another_sentence_in_the_translation(align):
    source, target = joined(STORY)
    source += " Anna reads a long book about the history of Japan , and Paul sings . We sleep ."
    target += " Anna lit un long livre sur l' histoire du Japon . Paul chante et nous dormons ."
    (found,) = align((source, target))
    for words in ("book", "livre"), ("sings", "chante"), ("sleep", "dormons"):
        assert (source.split().index(words[0]), target.split().index(words[1])) in found
