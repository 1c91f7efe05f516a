"""The data and the last step of the workflows that rebuild the shipped presets."""
