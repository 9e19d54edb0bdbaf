"""Other people's code as players: a function in memory, or whatever a file or a folder holds.

Code in a file always runs in a process of its own. Read `loading.py`, and then `remote_agent.py`,
which is our side of that process, and `server.py`, which is the other.
"""
