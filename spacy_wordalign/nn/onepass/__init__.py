"""OnePass: one encoder pass, and a head over the grid of word pairs."""
