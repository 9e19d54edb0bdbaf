"""Your tic-tac-toe agent.

To check it, and to make the submission.zip that you hand in, run:

    ttt submit starter.py
"""


def choose(board):
    """Give the index to play, from 0 to 8. The board is text like "XX.OO....", row by row."""
    return board.index(".")
