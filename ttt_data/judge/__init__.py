"""The judge measures how good a player is. Learners never import this package.

Begin with `scores.py`. It adds up all possible games where it can (`exact.py`), and otherwise plays
a sample of them (`sampled_games.py`) and gives confidence intervals (`intervals.py`).
"""
