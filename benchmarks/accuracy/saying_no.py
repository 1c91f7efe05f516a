"""How often a preset links what is no translation: short strings, and single replaced words.

No preset trained on these texts, nor on Bulgarian or Hungarian. The strings come from Sphinx's
catalogues and the sentences from XL-WA's test sets; `--part dev` takes django-allauth's and the
dev sets. The kinds of words are model-written lists, which training does not use.
"""

import argparse
from random import Random
from statistics import mean

from scripts.corpora import catalogues, gold
from scripts.experiments.scores import print_row
from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.tokenization import Tokenizer

UNSEEN, SEEN = ("bg", "hu"), ("de", "es", "fi", "fr", "ja", "ko", "ru", "tr")
KINDS = [
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "January February March April June July August September October November December",
    "London Paris Rome Berlin Moscow Madrid Vienna Brussels Tokyo Washington Athens Lisbon",
    "France Germany Italy Spain China Japan Russia India Poland Greece Turkey Sweden Ireland",
    "Europe Asia Africa America Australia",
    "English French German Italian Spanish Russian Chinese Greek Japanese Polish",
    "two three four five six seven eight nine ten twelve twenty hundred",
    "first second third fourth fifth",
    "day week month year hour minute century",
    "days weeks months years hours minutes centuries",
    "doctor teacher lawyer farmer soldier writer painter singer king president minister",
    "father mother brother sister son daughter wife husband",
    "red green blue black white yellow",
    "north south east west",
    "water oil gas gold coal wood",
    *["good bad", "new old", "large small", "high low", "long short", "before after", "men women"],
    *["war peace", "public private", "always never", "early late", "more less", "begin end"],
]
KIND_OF = {word: words.split() for words in KINDS for word in words.split()}


def short_strings(project, locales, random):
    """Translations of one to five words, and the same strings mismatched with no word in common."""
    true, mismatched, english = [], [], Tokenizer("en")
    for locale in locales:
        other = Tokenizer("und", quiet=True)
        strings = catalogues.translations(project).get(locale, {}).items()
        pairs = [(english(a), other(b)) for a, b in strings if len(a.split()) <= 5]
        stems = [{word.lower()[:4] for word in source if word.isalpha()} for source, _ in pairs]
        true += pairs
        for (source, _), own in zip(pairs, stems, strict=True):
            if others := [x for x, theirs in zip(pairs, stems, strict=True) if not own & theirs]:
                mismatched.append((source, random.choice(others)[1]))
    return true, mismatched


def replaced_words(records, random):
    """By kind of change: each pair with one linked English word changed, and that word's index."""
    changed = {"kept": [], "random": [], "kind": []}
    pool = [word for record in records for word in record.source[1:] if _has_content(word)]
    for record in records:
        source, linked = record.source, sorted({i for i, _ in record.alignment.sure})

        def add(kind, i, options, record=record, source=source):
            word = random.choice([x for x in options if x not in source] or [None])
            if word:
                changed[kind].append((((*source[:i], word, *source[i + 1 :]), record.target), i))

        if places := [i for i in linked if i and _has_content(source[i])]:
            i = random.choice(places)
            changed["kept"].append(((source, record.target), i))
            add("random", i, [x for x in pool if x[0].isupper() == source[i][0].isupper()])
        for i in linked:
            add("kind", i, KIND_OF.get(source[i], ()))
    return changed


def _has_content(word):
    return word.isalpha() and len(word) > 4


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=["default"])
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--seen", action="store_true", help="take languages that presets did see")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    random, sets = Random(0), gold.xl_wa(args.part)
    project = "sphinx" if args.part == "test" else "django_allauth"
    strings = short_strings(project, SEEN if args.seen else UNSEEN, random)
    records = [x for name in sets if (name in UNSEEN) != args.seen for x in sets[name]]
    words = replaced_words(records, random)
    titles = ["True strings at 0.5", "Mismatches at 0.5", "True words linked", "Random words"]
    sizes = map(len, (*strings, *words.values()))
    columns = zip([*titles, "Words of the same kind"], sizes, strict=True)
    print_row("%", *(f"{title} (of {size})" for title, size in columns), header=True)
    for preset in args.presets:
        model = load_preset(preset, args.device)
        shares = [mean(links.score >= 0.5 for links in align(model, pairs)) for pairs in strings]
        for cases in words.values():
            found = zip(align(model, [pair for pair, _ in cases]), cases, strict=True)
            shares.append(mean(i not in links.unaligned_source for links, (_, i) in found))
        print_row(preset, *(100.0 * share for share in shares))


if __name__ == "__main__":
    main()
