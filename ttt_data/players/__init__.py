"""A player, the models that can be inside one, and its files."""
