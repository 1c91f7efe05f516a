"""SRT and WebVTT, as running text that remembers its cues."""

from collections.abc import Iterator
from html import unescape

import pysubs2
import regex
from pysubs2.formats import get_format_class

from ...errors import InputError
from .text import Cue, DocumentText, one_line

_LONGEST_PAUSE = 3000  # milliseconds, within a sentence
_PUNCTUATED_SHARE = 0.2
_STOP = regex.compile(r"[\p{Sentence_Terminal}…]\p{P}*$")
_ASIDE = regex.compile(r"[\])♪]$")
_SPEAKER = regex.compile(r"^(?:[-‐–—](?![-\d])|>>) *")
_TIMING = regex.compile(r"^.*(?:\d *--?>|--> *\d+:|\d:\d\d[,.]\d+ .*\d:\d\d[,.]\d).*", regex.M)
# What WebVTT has besides cues: a header, comments, styles, cues' names, readings and word times.
_VTT_EXTRAS = regex.compile(
    r"(?<=\A|\n\n)(?:(?:NOTE|STYLE|REGION)\b(?:.+|\n(?!\n))*+|(?!.*-->).+(?=\n.*-->))"
    r"|<rt>.*?</rt>|<[\d:.]+>"
)


def read(text: str, name: str) -> DocumentText:
    """A sentence runs on into the next cue, unless a pause or another speaker comes between.

    Where few cues end with a stop, as is usual in Chinese, each cue is a paragraph.
    """
    events = [(x, lines) for x in _events(text, name) if (lines := list(_lines(x)))]
    stops = sum(bool(_STOP.search(lines[-1][-8:])) for _, lines in events)
    runs_on = stops >= _PUNCTUATED_SHARE * len(events)
    parts: list[str] = []
    cues, size, shown_until = [], 0, 0
    for event, lines in events:
        follows = runs_on and event.start - shown_until <= _LONGEST_PAUSE
        times = map(get_format_class("vtt").ms_to_timestamp, (event.start, event.end))  # type: ignore[attr-defined]
        cues.append(Cue(size, *times))
        for number, line in enumerate(lines):
            words = _SPEAKER.sub("", line)
            goes_on = words == line and (number or follows and parts and not _ends(parts[-1], line))
            parts.append((" " if goes_on else "\n\n") * bool(parts) + words)
            size += len(parts[-1])
        shown_until = event.end
    return DocumentText("".join(parts), cues=cues)


def _ends(line: str, following: str) -> bool:
    """Whether a cue's last line ends its sentence. Dots may only show that more is to come."""
    is_closed = _STOP.search(line[-8:]) or _ASIDE.search(line[-1:])
    return bool(is_closed) and not following.lstrip(".… ")[:1].islower()


def _lines(event: pysubs2.SSAEvent) -> Iterator[str]:
    return filter(None, map(one_line, unescape(event.plaintext).split("\n")))


def _events(text: str, name: str) -> pysubs2.SSAFile:
    """pysubs2 would take a damaged time stamp for text, and drop what precedes the first cue."""
    format = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    stamp = get_format_class(format).TIMESTAMP  # type: ignore[attr-defined]
    timings = list(_TIMING.finditer(text))
    for timing in timings:
        if len(stamp.findall(timing[0])) != 2:
            line = text.count("\n", 0, timing.start()) + 1
            raise InputError(f"{name}, line {line}: {timing[0][:60]!r} is not a cue's two times")
    if format == "vtt":
        text = _VTT_EXTRAS.sub("", regex.sub(r"(?m)^[ \t]+$", "", text))
    elif (top := text[: timings[0].start() if timings else None].strip()) and not top.isdigit():
        raise InputError(f"{name} does not start with a cue, so it is damaged or not subtitles")
    return pysubs2.SSAFile.from_string(text, format)
