"""What one value of a user's table means. Each comes trimmed and in lower case."""

import re

from ttt_data.datasets.frames import UNKNOWN
from ttt_data.game.rules import EMPTY, O, X
from ttt_data.game.text import MARKS

BAD, BLANK = -9, -1  # as a number or a mark: nonsense. As a number: nothing there.
WIN, LOSS = 3, 4  # results that do not say whose they are

_SMALL = {str(value): value for value in range(100)}  # the usual words, looked up for speed
_PADDING = {"", "?", "-", "nan", "na", "n/a", "none", "null"}
_RESULTS = (
    dict.fromkeys(["draw", "drawn", "tie", "tied", "d"], 0)
    | dict.fromkeys(["win", "won", "w", "true", "positive"], WIN)
    | dict.fromkeys(["loss", "lose", "lost", "l", "false", "negative"], LOSS)
    | dict.fromkeys(_PADDING | {"unfinished"}, UNKNOWN)
)


def whole_number(word: str) -> int | None:
    """Also as a spreadsheet or numpy.savetxt writes it: 1.0, 1,0 or 1.000e+00."""
    word = word.replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[+-]?[0-9]{1,15}([.,]0*|([.,][0-9]*)?e[+-]?0?[0-2])?", word):
        return None
    value = float(word.replace(",", "."))
    return int(value) if value.is_integer() else None


def number(word: str) -> int:
    """A whole number from 0 up, BLANK or BAD."""
    value = BLANK if word in _PADDING else whole_number(word)
    return BAD if value is None or value < BLANK else value


def flag(word: str) -> int:
    value = {"true": 1, "false": 0}.get(word, whole_number(word))
    return value if value in (0, 1) else BAD


def yes_or_no(word: str) -> int:
    return {"true": 1, "positive": 1, "false": 0, "negative": 0}.get(word, BAD)


def numeric_mark(word: str) -> int:
    """1 is taken for X, and -1 or 2 for O. Which of them began is another question."""
    return {1: X, -1: O, 2: O, 0: EMPTY, None: BAD}.get(whole_number(word), BAD)


def mark(word: str) -> int:
    return MARKS.get(word, numeric_mark(word))


def letter_mark(word: str) -> int:
    return MARKS.get(word, BAD)


def board(word: str, cells: int) -> list[int]:
    """The marks of a board in one value, as letters or as numbers; all BAD if it is none."""
    if re.search(r"[0-9]", word):
        tokens = re.findall(r"-?[0-9](?:\.0*)?|[^\s,;/|\[\]()]", word)
        marks = [numeric_mark(token) for token in tokens]
    else:
        marks = [letter_mark(letter) for letter in re.sub(r"[\s,;/|\[\]()']", "", word)]
    return marks if len(marks) == cells and BAD not in marks else [BAD] * cells


def move_list(word: str, cells: int) -> list[int]:
    """The numbers in one value, padded with BLANK to one more than a game can have."""
    if cells <= 9 and (packed := re.fullmatch(r"([0-9]+)(\.0)?", word)):
        tokens = list(packed[1])
    else:
        tokens = re.sub(r"[,;/|>\[\]()]|(?<=[0-9])-", " ", word).split()
    numbers = [_SMALL[token] if token in _SMALL else min(number(token), 999) for token in tokens]
    return (numbers + [BLANK] * (cells + 1))[: cells + 1]


def result(word: str) -> int:
    """X, O, 0 for a draw, WIN, LOSS, UNKNOWN or BAD."""
    named = re.fullmatch(r"(?:player )?([xo])(?:[ _]?(?:wins?|won))?", word)
    return MARKS[named[1]] if named else _RESULTS.get(word, BAD)


def is_number(word: str) -> bool:
    return whole_number(word) is not None


def is_flag(word: str) -> bool:
    return flag(word) != BAD


def is_mark(word: str) -> bool:
    return mark(word) != BAD


def is_result(word: str) -> bool:
    return result(word) not in (BAD, UNKNOWN)


def is_data(word: str) -> bool:
    return is_number(word) or word in MARKS or word in _RESULTS


def is_board(word: str, cells: int) -> bool:
    return len(word) >= cells and BAD not in board(word, cells)


def is_game(word: str, cells: int, shortest: int = 1) -> bool:
    """With `shortest` above 1, strict enough to find a column that no name points out."""
    if shortest > 1 and is_number(word) and len(word) < 5:
        return False
    moves = [move for move in move_list(word, cells) if move != BLANK]
    is_varied = shortest == 1 or len(set(moves)) == len(moves)
    return len(moves) >= shortest and is_varied and all(0 <= move <= cells + 1 for move in moves)
