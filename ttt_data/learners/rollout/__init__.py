"""The rollout recipe: policy iteration with a classifier. Begin with recipe.py."""
