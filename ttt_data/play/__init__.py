"""Playing against a model: in a terminal, a notebook or a browser."""
