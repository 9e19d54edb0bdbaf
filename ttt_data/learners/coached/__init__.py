"""The coached recipe: TD(lambda) self-play, then distillation. Begin with recipe.py."""
