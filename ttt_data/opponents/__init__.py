"""The players that need no training, and `load`, which finds any player by its name or path."""
