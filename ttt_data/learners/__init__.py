"""The recipes, which are the ways to train a player. Begin with classic.py.

A recipe is a dataclass of settings and a function `learn`, which yields one player per generation.
No recipe can reach the judge or the solver, so each learns from games alone.
"""
