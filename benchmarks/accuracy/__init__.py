"""How right the links are."""
