"""Run a recipe, score each generation, sweep settings."""
