"""The models as Thinc layers, and their registered architectures."""
