"""The rules of the game, and the ways to write a position down. Nothing here knows of players."""
