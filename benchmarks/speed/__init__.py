"""How fast the presets run, as ratios."""
