"""How well each job that uses the links is done."""
