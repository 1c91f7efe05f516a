"""The neural semi-Markov CRF."""
