"""From a name to a player: the solver's, the searches and the levels."""
