"""The rules, and the ways to write a position down. Knows nothing of players."""
