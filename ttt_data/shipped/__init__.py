"""The trained players that load by name."""
