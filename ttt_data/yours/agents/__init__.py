"""Turn a user's agent, which is a function or a fitted model, into a player.

Start with `adapting.py`. It passes a function on to `function_agent.py` and `tabulating.py`, and a
fitted model to `predictors.py`.
"""
