"""Documents as their authors saved them, each read as plain paragraphs."""
