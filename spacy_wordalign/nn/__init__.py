"""The models, in torch alone: nothing here imports spaCy or Thinc."""
