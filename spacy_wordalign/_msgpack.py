"""The entry point that lets a process load a stored pair before it has imported this package.

srsly loads it for every msgpack message in any process, so it imports nothing until it sees a pair.
The encoder needs no entry point: where a pair exists, `extensions` has registered both hooks.
"""

from collections.abc import Callable
from typing import Any


def decode(obj: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if "__spacy_wordalign__" in obj:
        from .extensions.stored import StoredPair

        return StoredPair.from_dict(obj)
    return obj if chain is None else chain(obj)
