"""Run a recipe, score and save each generation, and sweep over settings."""
