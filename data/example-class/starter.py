"""Your tic-tac-toe agent. Check it with: ttt score starter.py:choose --board BOARD"""


def choose(board):
    """Give the cell to play, from 0 to 8. The board is text such as "XX.OO....", row by row."""
    return board.index(".")
