"""Players for other languages, and in other libraries' arenas."""
