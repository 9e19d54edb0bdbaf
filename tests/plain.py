"""Tic-tac-toe on strings, slowly and with nothing from the package, to test it against."""

from fractions import Fraction
from functools import cache

EMPTY = "........."
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def winner(board):
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != ".":
            return board[a]
    return None if "." in board else "draw"


def mover(board):
    return "X" if board.count("X") == board.count("O") else "O"


def free(board):
    return [cell for cell, mark in enumerate(board) if mark == "."]


def after(board, *cells):
    for cell in cells:
        assert winner(board) is None and board[cell] == "."
        board = board[:cell] + mover(board) + board[cell + 1 :]
    return board


@cache
def value(board):
    """For the one to move, with quicker wins worth more."""
    if winner(board):
        return 0 if winner(board) == "draw" else -1 - len(free(board))
    return max(-value(after(board, cell)) for cell in free(board))


def worst_case_loss(chances, seat):
    @cache
    def loss(board):
        if winner(board):
            return winner(board) not in (seat, "draw")
        if mover(board) != seat:
            return max(loss(after(board, cell)) for cell in free(board))
        return sum(chances[board][cell] * loss(after(board, cell)) for cell in free(board))

    return loss(EMPTY)


@cache
def random_wins(board, side):
    if winner(board):
        return Fraction(winner(board) == side)
    return sum(random_wins(after(board, cell), side) for cell in free(board)) / len(free(board))
