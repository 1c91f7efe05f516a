import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("source", "target", "lang", "links"),
    [
        ("1,000.5 kg", "1 000,5 kg", "fr", ""),
        ("1,234,567.50 kg", "1.234.567,5 kg", "de", ""),
        ("100,000 kg", "1,00,000 kg", "hi", ""),
        ("12,500 kg", "12'500 kg", "de", ""),
        ("2,018.5 kg", "٢٬٠١٨٫٥ kg", "ar", ""),
        ("15 kg", "१५ kg", "hi", ""),
        ("15 kg", "１５ kg", "ja", ""),
        ("0.5 kg", "0,5 kg", "de", ""),
        ("1.5 million kg", "150万 kg", "zh", ""),
        ("15,000 kg", "1万5000 kg", "ja", ""),
        ("1.5 billion kg", "1500 millones kg", "es", ""),
        ("$5m", "5 Mio. $", "de", ""),
        ("2 billion kg", "2 Milliarden kg", "de", ""),
        ("5 million kg", "5 miljoen kg", "xx", ""),
        ("at 3:30 pm", "um 15.30 Uhr", "de", ""),
        ("at 8 pm", "à 20:00", "fr", ""),
        ("on 12/03/2018", "am 03.12.2018", "de", ""),
        ("the 1990s", "die 90er", "de", ""),
        ("in 2018", "ปี 2561", "th", ""),
        ("21 kg", "einundzwanzig kg", "de", ""),
        ("twenty-one kg", "21 kg", "de", "one=21"),
        ("five hundred kg", "500 kg", "de", "five=500"),
        ("3 kg", "трёх kg", "ru", "3=трёх"),
        ("in September", "9月", "zh", "September=9"),
        ("five kg", "fünf kg", "de", "five=fünf"),
        ("at -20 C", "bei –20 C", "de", ""),
        ("at −20 C", "при ‑20 C", "ru", ""),
        ("to -5 degrees", "降到了零下5度", "zh", ""),
        ("to -5 degrees", "温度为-5度", "zh", ""),
        ("at -5 degrees", "à moins 5 degrés", "fr", ""),
        ("5 degrees below zero", "-5 Grad", "de", ""),
        ("at least 5", "au moins 5", "fr", ""),
        ("10-20 kg and COVID-19", "10–20 kg und Covid 19", "de", ""),
        ("2.250 kg", "2,25 kg", "de", ""),
        ("1,500 kg", "1,500 kg", "de", ""),
        ("1500 kg", "1,500 kg", "es", ""),
        ("version 0.27.0 or later", "Version 0.27.0 or neuer", "de", ""),
        ("version 3.10", "versión 3,10", "es", ""),
        ("5-6 million", "500万至600万", "zh", ""),
        ("5m people", "5 Millionen Menschen", "de", "m=Millionen"),
        ("five million kg", "5 Mill. kg", "de", "five=5 million=Mill"),
        ("$5 a day", "5 Dollar pro Tag", "de", ""),
        ("£5", "5 livres sterling", "fr", ""),
        ("5 pounds", "5 英镑", "zh", ""),
        ("5 mg for 5 days", "5 Tage lang 5 mg", "de", ""),
        ("5 kilometres", "5 км", "ru", ""),
        ("16 MB", "16 Mo", "fr", ""),
        ("2 to 4 inches of rain", "5 bis 10 cm Regen", "de", "2=5 4=10"),
        ("take 0.5 g", "take 500 mg", "de", ""),
        ("a 550 pound hog", "a 250 kg Schwein", "de", "550=250"),
        ("for 3 days", "for 3 Kalendertage", "de", "days=Kalendertage"),
    ],
)
def test_another_spelling_is_no_finding(findings, source, target, lang, links):
    for kind in ("number", "unit"):
        assert findings(source, target, lang, links, kind) == []


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("take 15 mg", "take 50 mg", "15=50", [("15", "50")]),
        ("take 15 mg", "take 50 mg", "", [("15", "50")]),
        ("take 1.5 mg", "take 15 mg", "", [("1.5", "15")]),
        ("take 1.5 mg", "take 5,1 mg", "", [("1.5", "5,1")]),
        ("take 15 mg", "take 150 mg", "", [("15", "150")]),
        ("take 1,000 mg", "take 1 mg", "", [("1,000", "1")]),
        ("take 15 mg", "take ٥٠ mg", "", [("15", "٥٠")]),
        ("at -5 C", "at 5 C", "", [("-5", "5")]),
        ("5 million", "5 Milliarden", "", [("5 million", "5 Milliarden")]),
        ("5 million", "50 Millionen", "", [("5 million", "50 Millionen")]),
        ("take 15 mg", "take mg", "", [("15", None)]),
        ("take mg", "take 15 mg", "", [(None, "15")]),
        ("take 15 mg", "take fünfzig mg", "15=fünfzig", [("15", "fünfzig")]),
        ("take thirty-two mg", "take 30 mg", "two=30", [("thirty-two", "30")]),
        ("take three mg", "take vier mg", "three=vier", [("three", "vier")]),
        ("in July", "im 8", "July=8", [("July", "8")]),
        ("15 mg for 3 days", "3 mg for 15 days", "", [("15", "3"), ("3", "15")]),
        ("give 0.5 mg", "give 5 mg", "", [("0.5", "5")]),
        ("give 0.25 l", "give 25 l", "", [("0.25", "25")]),
        ("give 1.5 mg", "give 1-5 mg", "", [(None, "5"), ("1.5", "1")]),
        ("give 2.250 kg", "give 2250 kg", "", [("2.250", "2250")]),
        ("give 1,250 kg", "give 1,25 kg", "", [("1,250", "1,25")]),
        ("give 0.5 mg", "give fünf mg", "5=fünf", [("0.5", "fünf")]),
        ("has 5 million people", "has 5 Leute", "people=Leute", [("5 million", "5")]),
        ("has 5 million people", "has 5 Leute", "", [("5 million", "5")]),
        ("five million people", "fünf people", "five=fünf", [("five million", None)]),
        ("at 20 C", "at –20 C", "", [("20", "–20")]),
        ("Python 3.10 or", "Python 3.1 or", "", [("3.10", "3.1")]),
        ("v 1.2.3", "v 1.2.4", "", [("1.2.3", "1.2.4")]),
        ("n " + "7" * 5000, "n " + "7" * 4999 + "8", "", [("7" * 5000, "7" * 4999 + "8")]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(findings, source, target, links, expected):
    assert findings(source, target, "de", links, "number") == expected


def test_digits_are_no_number_words_in_an_unknown_language(
    findings,
):
    assert findings("take 15 mg", "take 50 mg", "und", "15=50", "number") == [("15", "50")]


@pytest.mark.parametrize(
    ("source", "target", "lang", "expected"),
    [
        ("take 15 mg", "take 15 g", "fr", ("15 mg", "15 g")),
        ("pay $40 now", "pay 40 € now", "de", ("$40", "40 €")),
        ("pay $5 million", "pay 5 Millionen Euro", "de", ("$5 million", "5 Millionen Euro")),
        ("for 3 days", "for 3 Wochen", "de", ("3 days", "3 Wochen")),
        ("walk 5 miles", "walk 5 километров", "ru", ("5 miles", "5 километров")),
        ("at 20 °C", "at 20 °F", "de", ("20 °C", "20 °F")),
        ("pay 40 euros", "pay 40美元", "zh", ("40 euros", "40美元")),
        ("walk 5 kilometres", "walk 5 Meilen", "de", ("5 kilometres", "5 Meilen")),
        ("for 3 days", "for 3 Quartale", "de", ("3 days", "3 Quartale")),
    ],
)
def test_units(findings, source, target, lang, expected):
    assert findings(source, target, lang, kind="unit") == [expected]


def test_a_unit_is_looked_for_past_a_hyphen_and_an_inflected_scale_word(findings):
    assert findings("25 days", "25-летний", "ru", kind="unit") == [("25 days", "25-летний")]
    found = findings("$11 million", "11 miljoonan punnan", "fi", "million=miljoonan", "unit")
    assert found == [("$11 million", "11 miljoonan punnan")]


def test_a_preposition_is_no_unit(findings):
    assert findings("in 814 in Aachen", "през 814 година в Aachen", "bg") == []
    assert findings("It is 5 in.", "It is 5 cm.", "en", kind="unit") == [("5 in", "5 cm")]


def test_a_date_in_another_order_has_no_swapped_numbers(findings):
    links = "March=március Poland=én"
    assert findings("12 March 1999 Poland", "1999 március 12 én", "hu", links, "number") == []


@pytest.mark.parametrize(
    ("source", "target"),
    [("500 mg", "0,52 g"), ("2 inches", "6 cm"), ("2 inches", "50 g"), ("2 inches", "5 m")],
)
def test_a_wrong_conversion_is_a_changed_number(findings, source, target):
    assert findings(source, target, kind="number") == [(source.split()[0], target.split()[0])]


def test_the_machines_locale_lends_no_number_words():
    code = """from spacy_wordalign.tasks.check.numbers.words import *
print([(spellings(2, x), "mai" in months(x), "milliarden" in scales(x)) for x in ("und", "yo")])"""
    german = os.environ | {"LC_ALL": "de_DE.UTF-8", "LANG": "de_DE.UTF-8"}
    said = subprocess.run([sys.executable, "-c", code], env=german, capture_output=True, text=True)
    assert said.stdout.strip() == str([(frozenset(), False, False)] * 2)
