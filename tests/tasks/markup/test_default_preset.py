"""Model-written cases for the default preset. Each target is the expected result less its tags."""

import re

import pytest

from spacy_wordalign import transfer_markup
from spacy_wordalign.tasks.markup import transfer_markup_batch

CASES = [
    (
        "fr",
        'Buy the <bpt id="1">&lt;b&gt;</bpt>red<ept id="1">&lt;/b&gt;</ept> car.',
        'Achetez la voiture <bpt id="1">&lt;b&gt;</bpt>rouge<ept id="1">&lt;/b&gt;</ept>.',
    ),
    (
        "fr",
        'Press <ph id="1">{0}</ph> to save the file.',
        'Appuyez sur <ph id="1">{0}</ph>pour enregistrer le fichier.',
    ),
    (
        "de",
        'She met <bx id="1"/>the doctor<ex id="1"/> <bx id="2"/>yesterday<ex id="2"/> in town.',
        '<bx id="2"/>Gestern<ex id="2"/> traf sie in der Stadt <bx id="1"/>den Arzt<ex id="1"/>.',
    ),
    (
        "fr",
        "The bridge<sup>1</sup> was built in 1850.",
        "Le pont<sup>1</sup> a été construit en 1850.",
    ),
    (
        "fr",
        "The flat has 40 m<sup>2</sup> and emits no CO<sub>2</sub>.",
        "L'appartement fait 40 m<sup>2</sup> et n'émet pas de CO<sub>2</sub>.",
    ),
    (
        "fr",
        "<b>Browse our range of</b> <i>garden tools</i>",
        "<b>Parcourez notre gamme d'</b><i>outils de jardin</i>",
    ),
    ("pt-BR", "Open the <b>red</b> folder.", "Abra a pasta <b>vermelha</b>."),
    ("fr", "<ul><li>Red wine<li>White bread</ul>", "<ul><li>Vin rouge <li>Pain blanc</ul>"),
    ("fr", "Read <0>the terms</0> first.", "Lisez d'abord <0>les conditions</0>."),
    (
        "de",
        "Hello {name}, you have <b>%d new messages</b>.",
        "Hallo {name}, Sie haben <b>%d neue Nachrichten</b>.",
    ),
    ("ja", "Open the <b>red</b> folder.", "<b>赤い</b>フォルダを開きます。"),
    ("th", "She bought a red <b>car</b>.", "เธอซื้อ<b>รถ</b>สีแดง"),
]


@pytest.mark.filterwarnings("ignore:spaCy's tokenizer")
@pytest.mark.parametrize(("lang", "source", "expected"), CASES)
def test_case(default_nlp, lang, source, expected):
    target = re.sub(r"<(ph|bpt|ept)\b.*?</\1>|<[^>]*>", "", expected)
    assert transfer_markup(default_nlp, source, target, target_lang=lang) == expected


def test_an_element_that_was_left_out_is_reported_and_takes_no_word(default_nlp):
    pair = "Click <b>Save</b> and then <b>Print</b>.", "Klicken Sie auf Speichern."
    [result] = transfer_markup_batch(default_nlp, [pair], target_lang="de")
    assert result.markup.replace("<b></b>", "") == "Klicken Sie auf <b>Speichern</b>."
    assert result.tags[0].score > 0.5
    assert result.tags[1].score == 0
