"""The pretrained encoder: its weights, word pieces, adapters, precision and packed layers."""
