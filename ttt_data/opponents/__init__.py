"""The players that have a name: those that need no training, and those that are shipped."""
