"""Labelled datasets: CoNLL, CoNLL-U, JSON rows, Label Studio, SQuAD and `.spacy`."""
