"""Numbers that the translation changed, lost or added, and the units that go with them."""

from .matching import number_faults

__all__ = ["number_faults"]
