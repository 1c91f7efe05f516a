"""Jobs done with the links: labels, markup, edits, lexicons and pictures."""
