"""How good a player is. Learners never import this package."""
