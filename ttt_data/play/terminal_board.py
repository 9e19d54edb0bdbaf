"""A position as coloured text for a terminal: a grid, or the cards of Number Scrabble."""

import numpy as np
from rich.text import Text

from ttt_data.game.number_scrabble import CARDS
from ttt_data.show.board import Board

MARK_STYLES = {"X": "bold blue", "O": "bold dark_orange"}


def grid_text(board: Board) -> Text:
    """Return the board as a grid, with its number on each cell where a mark could go."""
    rules = board.rules
    number_width = len(str(rules.choices))
    # Not board.legal_moves, which is empty once the game is over: the last board has numbers too.
    [is_legal] = rules.legal(np.asarray(board)[np.newaxis])

    squares = []
    for cell, mark in enumerate(str(board)):
        if is_legal[cell]:
            label = str(rules.number_of(cell))
        elif mark == ".":  # under gravity, a cell with nothing under it
            label = ""
        else:
            label = mark
        squares.append(Text(f" {label:>{number_width}} ", style=MARK_STYLES.get(mark, "dim")))

    rows = []
    for first_cell in range(0, rules.cells, rules.columns):
        row = squares[first_cell : first_cell + rules.columns]
        rows.append(Text("|").join(row))

    dashes = "-" * (number_width + 2)  # a square has a space on each side
    divider = "+".join([dashes] * rules.columns)
    return Text(f"\n{divider}\n").join(rows)


def cards_text(board: Board, mark: str, holder: str) -> Text:
    """Return a line that lists the cards with this mark, such as "You: 2 5"."""
    cards = " ".join(str(card) for card in cards_of(board, mark))
    styled_cards = (cards or "-", MARK_STYLES.get(mark, ""))
    return Text.assemble(f"{holder}: ", styled_cards)


def cards_of(board: Board, mark: str) -> list[int]:
    """Return the cards that "X" or "O" holds, or for "." the free ones, in ascending order."""
    return sorted(CARDS[cell] for cell, found in enumerate(str(board)) if found == mark)
