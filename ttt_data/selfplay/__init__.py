"""Play and search many games at once, with only the rules and policies, and never a solver."""
