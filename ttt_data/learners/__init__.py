"""The recipes, which are the ways to train a player. Begin with classic.py.

A recipe is a dataclass of settings and a function `learn`, which yields one player per generation.
No recipe can reach the judge, or any code that knows the perfect moves. Each learns from its games.

A player's `gamma` says how strongly it favours its likeliest move. At infinity it always plays that
move, which is called greedy play. (In many books gamma is the discount. Here it never is.)
"""
