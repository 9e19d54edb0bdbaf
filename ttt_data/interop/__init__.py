"""Our players in other libraries' arenas. Those libraries are extras."""
