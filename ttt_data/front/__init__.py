"""The public functions that take a name or a path, and give the core a `Player`."""
