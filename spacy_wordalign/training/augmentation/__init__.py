"""Random changes to training pairs: new shapes, new spellings, and negative examples."""
