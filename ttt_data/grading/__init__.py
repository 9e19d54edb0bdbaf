"""Grade a folder of agents and models."""
