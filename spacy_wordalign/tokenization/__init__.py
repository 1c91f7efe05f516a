"""Language tags and raw text to tokens."""
