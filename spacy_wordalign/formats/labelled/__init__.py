"""Labelled datasets: CoNLL, CoNLL-U, three kinds of JSONL, SQuAD and `.spacy`."""
