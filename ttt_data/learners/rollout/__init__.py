"""The rollout recipe. Begin with recipe.py."""
