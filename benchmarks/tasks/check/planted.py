"""What `check` finds in NTREX-128's translations from English, with and without a planted error.

`trials` says how each error is planted. It counts as found if a finding of its kind is at its
place. An untouched pair is flagged if it has any finding.

The presets train on no tenth document, and those are measured. `--dev` takes the other documents
and the languages on which the rules were chosen.
"""

import random
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import regex

from benchmarks.tasks.cached_aligner import DATA, parser
from benchmarks.tasks.check.checking import Checking, print_table, raw, share
from spacy_wordalign.tasks.check.findings import Checker
from spacy_wordalign.tasks.check.records import check_record
from spacy_wordalign.tasks.check.terms import Glossary
from spacy_wordalign.tokenization import Tokenizer

# Each with a language that could be sent in its place by mistake.
LANGUAGES = {"deu": "nld", "rus": "ukr", "arb": "fas", "hin": "mar", "zho-CN": "jpn"}
DEV_LANGUAGES = {
    "fra": "ita",
    "spa": "por",
    "pol": "ces",
    "tur": "aze-Latn",
    "fin": "est",
    "heb": "arb",
    "jpn": "zho-CN",
    "kor": "jpn",
    "ind": "fil",
    "tam": "mal",
    "fas": "urd",
    "vie": "ind",
}
CLAUSE = regex.compile(r"(?:[^,;:，；：、،؛]|(?<=\d)[,:](?=\d))+.?")
NOT = regex.compile(r" not\b(?! only)|(?<=\b(?:do|does|did|is|was|are|were|has|have|[cw]ould))n't")
AUXILIARY = regex.compile(r"\b(?:is|was|are|were|will|would|should|could)\b(?!'| not)")
UNITS = [
    "$ € £",
    "miles kilometres feet meters inches",
    "years months weeks days hours minutes",
    "percent dollars pounds euros",
]
# Model-written lists of words that could stand in each other's place, and mean something else.
KINDS_OF_WORD = [
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "January February April June July August September October November December",
    "China Russia France Germany Japan India Canada Mexico Spain Italy Scotland Indonesia Iran",
    "London Paris Washington Moscow Beijing Rome Berlin Glasgow Chicago",
    "Trump Obama Johnson Clinton Merkel Putin Smith Kavanaugh Ford",
    "American British French Chinese Russian European German Scottish",
    "mother father sister brother daughter son wife husband",
    "doctor teacher lawyer judge driver soldier farmer student president minister",
    "police army government court company school hospital church university",
    "car train plane boat bus truck bicycle",
    "house street river beach airport station hotel restaurant island",
    "morning evening night afternoon summer winter",
    "week month year day hour",
    "water food money oil blood fire",
    "book film song letter photo video game",
    "red blue green black white yellow",
    "head hand leg face heart eye",
    "killed arrested injured elected rescued married",
]

# Model-written dictionary forms, to see whether a term is recognised however it is inflected.
TERMS = "president government police hospital school child water party earthquake minister"
APPROVED = {
    "deu": "Präsident Regierung Polizei Krankenhaus Schule Kind Wasser Partei Erdbeben Minister",
    "rus": "президент правительство полиция больница школа ребёнок вода партия "
    "землетрясение министр",
    "arb": "رئيس حكومة شرطة مستشفى مدرسة طفل ماء حزب زلزال وزير",
    "hin": "राष्ट्रपति सरकार पुलिस अस्पताल स्कूल बच्चा पानी पार्टी भूकंप मंत्री",
    "zho-CN": "总统 政府 警方 医院 学校 孩子 水 党 地震 部长",
}


class Trial(NamedTuple):
    """`places` has the characters of the source and of the target at which a finding counts."""

    name: str
    kind: str | None
    source: str
    target: str
    places: tuple[range, range] | None = None
    glossary: dict[str, str] | None = None


def lines(name):
    return (DATA / "ntrex" / name).read_text("utf-8").rstrip("\n").split("\n")


def chosen_lines(dev, lang, limit):
    documents = lines("DOCUMENT_IDS.tsv")
    held_out = set(list(dict.fromkeys(documents))[9::10])
    chosen = [k for k, document in enumerate(documents) if (document in held_out) != dev]
    if dev:
        random.Random(lang).shuffle(chosen)
    return chosen[: limit or (60 if dev else None)]


def without_clause(text, tokenizer, dice):
    """The text less a clause, and the characters that the clause had; None if it has none."""

    def words(part):
        return sum(any(map(str.isalnum, word)) for word in tokenizer(part))

    clauses = [c for c in CLAUSE.finditer(text) if 4 <= words(c[0]) <= words(text) - 3]
    if not clauses:
        return None
    start, end = dice.choice(clauses).span()
    if end == len(text):  # the sentence keeps its full stop
        return text[: start - 1] + regex.search(r"\W*$", text)[0], range(start, end)
    return (text[:start] + text[end:]).strip(), range(start, end)


def with_changed_numbers(text, dice):
    """For each run of digits, the text with one of them replaced, and that character."""
    for run in regex.finditer(r"\d+", text):
        at = dice.randrange(*run.span())
        old = unicodedata.digit(text[at])
        new = dice.choice([d for d in range(at == run.start(), 10) if d != old])
        yield text[:at] + chr(ord(text[at]) - old + new) + text[at + 1 :], at


def swaps(text, groups, before=""):
    """For each word of a group, the text with another of that group, and its characters."""
    for group in map(str.split, groups):
        for word in group:
            pattern = rf"(?<={before}(?<!\w)){word}\b" if word.isalpha() else rf"\{word}(?=\d)"
            for found in regex.finditer(pattern, text):
                for other in (x for x in group if x not in text):
                    yield replaced(text, found.span(), other)


def replaced(text, offsets, new):
    return text[: offsets[0]] + new + text[offsets[1] :], range(offsets[0], offsets[0] + len(new))


def shape(word):
    is_long = len(word) >= (2 if regex.match(r"[\p{Han}\p{Hangul}\p{Katakana}]", word) else 5)
    return word.istitle() if is_long and regex.fullmatch(r"[\p{L}\p{M}]+", word) else None


def trials(whole, lang, others, vocabulary, dice):
    """The errors planted in one aligned pair. `others` has its line in a neighbouring language, and
    another line of its own. Errors that any pair can take go into one pair in four."""
    old, new = whole.located()
    source, target, nowhere = old.text, new.text, range(0)
    links = [(range(*old.offsets[i]), range(*new.offsets[j])) for i, j, _ in whole.alignment]
    yield Trial("Untouched, flagged", None, source, target)
    if lang in APPROVED and regex.search(rf"(?i)\b({TERMS.replace(' ', '|')})(s|ren)?\b", source):
        glossary = dict(zip(TERMS.split(), APPROVED[lang].split(), strict=True))
        yield Trial(
            "Untouched with a glossary's term, flagged", "term", source, target, None, glossary
        )
    if dice.random() < 0.5 and (edit := without_clause(target, Tokenizer(lang, quiet=True), dice)):
        lost = [k for a, b in links if b.start in edit[1] for k in a]
        yield Trial("Clause removed", "omission", source, edit[0], (lost, nowhere))
    if dice.random() < 0.5 and (edit := without_clause(source, Tokenizer("en"), dice)):
        added = [k for a, b in links if a.start in edit[1] for k in b]
        yield Trial("Clause added", "addition", edit[0], target, (nowhere, added))
    for text, at in list(with_changed_numbers(target, dice))[:1]:
        yield Trial("Digit changed", "number", source, text, (nowhere, [at]))
    if found := NOT.search(source):
        yield Trial("Negation added", "negation", replaced(source, found.span(), "")[0], target)
    elif dice.random() < 0.5 and (found := AUXILIARY.search(source)):
        text, at = replaced(source, found.span(), f"{found[0]} not")
        yield Trial("Negation lost", "negation", text, target, (at, nowhere))
    for edits, name, kind in (
        (list(swaps(source, UNITS, r"\d (?:[mb]illion )?")), "Unit changed", "unit"),
        (list(swaps(source, KINDS_OF_WORD)), "Word of its own kind", "mistranslation"),
    ):
        for text, at in dice.sample(edits, min(len(edits), 3 if kind == "unit" else 1)):
            yield Trial(name, kind, text, target, (at, nowhere))
    alone = [x for x in whole.alignment.phrases() if len(x[0]) == len(x[1]) == 1]
    words = [(i, j) for (i,), (j,) in alone if None not in map(shape, (old.words[i], new.words[j]))]
    if words and dice.random() < 0.5:
        i, j = dice.choice(words)
        text, at = replaced(target, new.offsets[j], dice.choice(vocabulary[shape(new.words[j])]))
        places = range(*old.offsets[i]), at
        yield Trial("Word at random", "mistranslation", source, text, places)
        yield Trial("Term changed", "term", source, text, places, {old.words[i]: new.words[j]})
    if dice.random() < 0.25:
        yield Trial("Another sentence", "unrelated", source, others[1])
        yield Trial("Left in English", "untranslated", source, source)
        yield Trial("Neighbouring language", "language", source, others[0])
        first = dice.choice([k for k, word in enumerate(new.words) if word[0].isalpha()])
        start, end = new.offsets_of(range(first, min(len(new), first + dice.randint(1, 4))))
        phrase = [target[start:end]] * dice.randint(3, 5)
        text, at = replaced(target, (start, end), (" " * (lang[:2] not in "zh jp")).join(phrase))
        yield Trial("Phrase repeated", "repetition", source, text, (nowhere, at))


def planted(checking, lang, dev, limit):
    """Each trial of a language, with its aligned record."""
    neighbour = (LANGUAGES | DEV_LANGUAGES).get(lang, "fra")
    english = lines("newstest2019-src.eng.txt")
    own, other = (lines(f"newstest2019-ref.{x}.txt") for x in (lang, neighbour))
    chosen = chosen_lines(dev, lang, limit)
    wholes = checking.aligned(raw(english[k], own[k], "en", lang) for k in chosen)
    vocabulary = defaultdict(list)
    for word in sorted({word for whole in wholes for word in whole.target}):
        vocabulary[shape(word)].append(word)
    found = []
    for k, whole in zip(chosen, wholes, strict=True):
        dice = random.Random(f"{lang} {k}")
        others = other[k], own[dice.choice([x for x in chosen if x != k])]
        found += trials(whole, lang, others, vocabulary, dice)
    records = checking.aligned(raw(x.source, x.target, "en", lang) for x in found)
    return list(zip(found, records, strict=True))


def is_reported(trial, record):
    checker = Checker(glossary=trial.glossary and Glossary(trial.glossary))
    faults = [x for x in check_record(0, record, checker).faults if trial.kind in (None, x.kind)]
    if trial.places is None:
        return bool(faults)
    sides = (pair for fault in faults for pair in zip(fault[1:3], trial.places, strict=True))
    return any(offsets and offsets[0] <= k < offsets[1] for offsets, place in sides for k in place)


def main():
    options = parser(__doc__, "lines of each language")
    options.add_argument("--langs", nargs="+", help="as NTREX names them")
    options.add_argument("--dev", action="store_true")
    args = options.parse_args()
    checking, langs = Checking(args), args.langs or list(DEV_LANGUAGES if args.dev else LANGUAGES)
    results = defaultdict(lambda: defaultdict(list))
    for lang in langs:
        for trial, record in planted(checking, lang, args.dev, args.limit):
            results[trial.kind or "~", trial.name][lang].append(is_reported(trial, record))
    print_table(
        ["Error", "Kind", *langs, "All"],
        (
            [name, f"`{kind}`".replace("`~`", "Any")]
            + [share(found[lang]).partition(" ")[0] for lang in langs]
            + [share(sum(found.values(), []))]
            for (kind, name), found in sorted(results.items())
        ),
    )


if __name__ == "__main__":
    main()
