"""What the names in a table's header say about their columns."""

import re
from typing import NamedTuple

_LANGUAGE_NAMES = (
    "afrikaans|albanian|amharic|arabic|armenian|azerbaijani|basque|belarusian|bengali|bosnian"
    "|bulgarian|burmese|cantonese|catalan|chinese|croatian|czech|danish|dari|dutch|english"
    "|esperanto|estonian|farsi|filipino|finnish|french|galician|georgian|german|greek|gujarati"
    "|hausa|hebrew|hindi|hungarian|icelandic|igbo|indonesian|irish|italian|japanese|javanese"
    "|kannada|kazakh|khmer|kinyarwanda|korean|kurdish|kyrgyz|lao|latin|latvian|lingala|lithuanian"
    "|luganda|macedonian|malagasy|malay|malayalam|maltese|mandarin|maori|marathi|mongolian|nepali"
    "|norwegian|odia|oromo|pashto|persian|polish|portuguese|punjabi|quechua|romanian|russian"
    "|serbian|shona|sindhi|sinhala|slovak|slovene|slovenian|somali|spanish|swahili|swedish|tagalog"
    "|tajik|tamil|tatar|telugu|thai|tibetan|tigrinya|turkish|turkmen|ukrainian|urdu|uyghur|uzbek"
    "|vietnamese|welsh|wolof|xhosa|yiddish|yoruba|zulu"
)
_COMMON_CODES = (
    "ar|bg|bn|ca|cs|da|de|el|en|es|et|eu|fa|fi|fr|ga|he|hi|hr|hu|id|is|it|ja|ko|lt|lv|nb|nl|no|pl"
    "|pt|ro|ru|sk|sl|sr|sv|sw|ta|th|tr|uk|ur|vi|zh|eng|fra|deu|spa|ita|por|rus|zho|jpn"
)
_VARIETY = r"(?: (?:[a-z]{2}|[0-9]{3}|han[st]|latn|cyrl|arab|simplified|traditional))"
_TEXT = "(?:text|sentence|sent|segment|string|tokens|words)s?"
_LANGUAGE = re.compile(
    rf"(?:{_TEXT} )?(?:{_LANGUAGE_NAMES}|{_COMMON_CODES}){_VARIETY}{{0,2}}(?: {_TEXT})?"
)
# Any code may stand beside a known language. Two unknown ones are more likely a pair of words.
_ANY_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4}){0,2}")
_STEMS = {
    "source": ("source", 0),
    "target": ("source", 1),
    "src": ("src", 0),
    "tgt": ("src", 1),
    "trg": ("src", 1),
    "input": ("input", 0),
    "output": ("input", 1),
    "original": ("original", 0),
    "translation": ("original", 1),
    "translated": ("original", 1),
}
_SIDE = re.compile(
    rf"({'|'.join(_STEMS)}) ?({_TEXT}|language|lang|locale|)"
    rf"(?: ?((?:{_LANGUAGE_NAMES}|{_COMMON_CODES}|[a-z]{{2}}){_VARIETY}?))?"
)
_NUMBERED_SIDE = re.compile(r"(?:sentence|sent|text) ?([12ab])")
_BARE_TEXT = re.compile(_TEXT)
LINKS = re.compile(r"(?:word |gold |sure )?(?:links?|alignments?)|gold|sure|pharaoh")
POSSIBLE = re.compile(r"possible(?: links| alignments?)?")
_OTHER = re.compile(
    r"(?:\w+ )?(?:id|index|idx|key|score|notes?|comments?|context"
    r"|definition|description|example|domain|label)"
)


class Side(NamedTuple):
    """`role` is 0 for a source. Columns that go together, as src and tgt do, share a `family`."""

    role: int
    family: tuple[str, str]
    is_about_text: bool = False


def plain(name: str) -> str:
    return " ".join(re.sub(r"[\W_]+", " ", name.lower()).split())


def side_of(name: str) -> Side | None:
    """`source_lang` and `source_id` are about the text, unless no other column can hold it."""
    if match := _NUMBERED_SIDE.fullmatch(name):
        return Side(int(match[1] in "2b"), ("numbered", ""))
    if _BARE_TEXT.fullmatch(name):
        return Side(0, ("original", ""))
    if not (match := _SIDE.fullmatch(name)):
        return None
    family, role = _STEMS[match[1]]
    return Side(role, (family, match[2]), match[2].startswith("l") or match[3] == "id")


def is_language(name: str) -> bool:
    return bool(_LANGUAGE.fullmatch(name))


def is_language_code(cell: str) -> bool:
    if not _ANY_CODE.fullmatch(cell):
        return False
    from langcodes import tag_is_valid

    return tag_is_valid(cell)


def is_known(name: str) -> bool:
    patterns = (_LANGUAGE, LINKS, POSSIBLE, _OTHER)
    return bool(side_of(name) or any(pattern.fullmatch(name) for pattern in patterns))
