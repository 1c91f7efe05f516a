"""The data and the steps of the workflows that rebuild the shipped presets."""
