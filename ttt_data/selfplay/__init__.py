"""Playing many games at once. Needs the rules and policies, and no solver."""
