"""Your tic-tac-toe agent.

To check it, and to make the submission.zip that you hand in, run this with your assignment's board:

    ttt submit starter.py --board 3x3x3-misere
"""


def choose(board):
    """Give the index to play, from 0 to 8. The board is text like "XX.OO....", row by row."""
    return board.index(".")
