"""Files to plain records and back. Only `.spacy` files and raw text import spaCy."""

from .reading import read_records
from .record import Record
from .writing import write_records

__all__ = ["Record", "read_records", "write_records"]
