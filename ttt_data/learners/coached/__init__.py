"""The coached recipe. Begin with recipe.py."""
