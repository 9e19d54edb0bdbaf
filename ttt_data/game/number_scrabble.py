"""Number Scrabble: take cards 1 to 9 in turn; the first to hold three that sum to 15 wins.

In a magic square, the triples that sum to 15 are exactly the lines. So it is tic-tac-toe.
"""

from ttt_data.game.rules import TIC_TAC_TOE, Rules

CARDS = (4, 9, 2, 3, 5, 7, 8, 1, 6)  # the magic square: the card on each cell


def check_scrabble(rules: Rules) -> None:
    """Raise a ValueError unless these are the only rules that the magic square fits."""
    if rules != TIC_TAC_TOE:
        raise ValueError(
            f"Number Scrabble needs a player of plain 3x3x3, and this one plays on {rules}."
        )
