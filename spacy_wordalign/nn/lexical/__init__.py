"""A corpus's word statistics, and a model that combines them with a neural aligner's scores."""
