"""Finding what a translation left out, added or changed."""

from .findings import Finding, check

__all__ = ["Finding", "check"]
