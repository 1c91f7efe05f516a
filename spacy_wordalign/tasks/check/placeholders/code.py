"""What every syntax of placeholders is read into, and how two texts' codes differ."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ....tokenization.text import Offsets
from ..fault import Fault


class Code(NamedTuple):
    """A placeholder, a tag or an address.

    key: what must be the same on both sides.
    offsets: None if it is not in the pair's text, as for an inline code of XLIFF.
    repeats: it may occur any number of times, as a named variable may.
    """

    key: str
    written: str
    offsets: Offsets | None
    repeats: bool = True


class Comparison(NamedTuple):
    """The faults, and the characters of the source and of the target that are not prose."""

    faults: list[Fault]
    source: list[Offsets]
    target: list[Offsets]


def places(codes: Iterable[Code]) -> list[Offsets]:
    return [code.offsets for code in codes if code.offsets]


def surplus(own: Iterable[Code], other: Iterable[Code]) -> list[Code]:
    """The codes of `own` that `other` lacks."""
    counts, found = Counter(code.key for code in other), []
    for code in own:
        if counts[code.key] <= 0:
            found.append(code)
        elif not code.repeats:
            counts[code.key] -= 1
    return found


def differences(old: Sequence[Code], new: Sequence[Code]) -> Iterator[Fault]:
    return changes(surplus(old, new), surplus(new, old))


def changes(lost: Iterable[Code], added: Iterable[Code]) -> Iterator[Fault]:
    """A lost code and an added one make one fault."""
    for old, new in zip_longest(lost, added):
        what = "altered" if old and new else "lost" if old else "added"
        if any(code and code.offsets is None for code in (old, new)):
            written = " → ".join(code.written for code in (old, new) if code)
            yield Fault("placeholder", None, None, 1.0, f"{what}: {written}")
        else:
            yield Fault("placeholder", old and old.offsets, new and new.offsets, 1.0, what)


def malformed(syntax: str, cause: object) -> Fault:
    return Fault("placeholder", None, None, 1.0, f"not valid {syntax}: {cause}")
