"""What one value of a user's table means. Each has been through `tidy`."""

import re
from functools import lru_cache

from ttt_data.datasets.frames import UNKNOWN
from ttt_data.game.rules import EMPTY, TIC_TAC_TOE, O, X
from ttt_data.game.text import MARKS

Marks = dict[str, int]

BAD, BLANK = -9, -1  # as a number or a mark: nonsense. As a number: nothing there.
WIN, LOSS = 3, 4  # results that do not say whose they are
PAIRS = 1000  # a row and a column are held as one number: this, plus their two digits
LETTERS, NUMBERS = MARKS | {"none": EMPTY}, {"1": X, "-1": O, "2": O, "0": EMPTY}

_SMALL = {str(value): value for value in range(100)}  # the usual words, looked up for speed
_PADDING = {"", "?", "-", "--", "---", "nan", "na", "n/a", "none", "null"}
_RESULTS = (
    dict.fromkeys(["draw", "drawn", "tie", "tied", "d"], 0)
    | dict.fromkeys(["win", "won", "w", "true", "positive"], WIN)
    | dict.fromkeys(["loss", "lose", "lost", "l", "false", "negative"], LOSS)
    | dict.fromkeys(_PADDING | {"unfinished"}, UNKNOWN)
)
_PAIR = re.compile(r"[(\[]?([0-9]) ?[-,;: ] ?([0-9])[)\]]?")
_PAIRS = re.compile(r"\[?([(\[]\d, ?\d[)\]],? ?)+\]|(\(?\d[-,] ?\d\)?([ ;]+|, ?(?=\()|$)){2,}")
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?[-. ]+[a-z]{3}\b|[a-z]{3}-\d")


def tidy(word: str, cells: int) -> str:
    """Trimmed, in lower case and out of Python's quotes. The spaces of a board become dots."""
    word = word.lower()
    if "np." in word:  # as a list of NumPy's numbers prints
        word = re.sub(r"np\.\w+\(([^)]*)\)", r"\1", word)
    if " " in word and re.fullmatch(rf"(?:[xo ][/|]?){{{cells}}}", word):
        return word.replace(" ", ".")
    word = word.strip().strip("\ufffd")
    return word.removeprefix("b").strip("' ") if word.startswith(("'", "b'")) else word


@lru_cache(4096)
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


def count(word: str) -> int:
    is_grouped = re.fullmatch(r"[0-9]{1,3}([,.' \xa0][0-9]{3})+", word)
    return number(re.sub(r"\D", "", word) if is_grouped else word)


def move(word: str) -> int:
    return _SMALL[word] if word in _SMALL else min(number(word), PAIRS - 1)


def pair(word: str) -> int:
    found = _PAIR.fullmatch(word)
    return PAIRS + int(found[1] + found[2]) if found else BLANK if word in _PADDING else BAD


def flag(word: str) -> int:
    return mark(word, {"1": 1, "true": 1, "0": 0, "false": 0})


def mark(word: str, marks: Marks = LETTERS | NUMBERS) -> int:
    return marks[word] if word in marks else marks.get(str(whole_number(word)), BAD)


def board(word: str, cells: int, marks: Marks = LETTERS | NUMBERS) -> list[int]:
    """The marks of a board in one value, packed or as a list; all BAD if it is none."""
    bare = re.sub(r"[\[\]()]", "", word)
    packed = r"-?[0-9](?:\.0*)?|[^\s,;/|]" if re.search(r"[0-9]", bare) else r"[^\s,;/|']"
    for tokens in (re.findall(packed, bare), bare.split(","), list(bare)):
        if len(tokens) == cells:
            found = [mark(tidy(token, cells).strip('" '), marks) for token in tokens]
            if BAD not in found:
                return found
    return [BAD] * cells


def move_list(word: str, cells: int, is_packed: bool = True) -> list[int]:
    """The moves in one value, padded with BLANK to one more than a game can have."""
    if is_packed and (digits := re.fullmatch(r"([0-9]+)(\.0)?", word)):
        moves = [*map(int, digits[1][: cells + 1])]
    elif _is_list_of_pairs(word, cells):
        moves = [PAIRS + int(row + column) for row, column in _PAIR.findall(word)]
    else:
        moves = [*map(move, re.sub(r"[,;/|>\[\]()]|(?<=[0-9])-", " ", word).split())]
    return (moves + [BLANK] * (cells + 1))[: cells + 1]


def _is_list_of_pairs(word: str, cells: int) -> bool:
    """Rows and columns, as in "0-2 1-1"; and not squares turn by turn, as in "5-1 9-3"."""
    if not _PAIRS.fullmatch(word):
        return False
    digits = [*map(int, re.findall(r"[0-9]", word))]
    return max(digits) - (0 not in digits) < cells**0.5 or len(set(digits)) < len(digits)


def result(word: str) -> int:
    """X, O, 0 for a draw, WIN, LOSS, UNKNOWN or BAD."""
    named = re.fullmatch(r"(?:player )?([xo])(?:[ _]?(?:wins?|won))?", word)
    return MARKS[named[1]] if named else _RESULTS.get(word, BAD)


def is_number(word: str) -> bool:
    return whole_number(word) is not None


def is_pair(word: str) -> bool:
    return pair(word) >= PAIRS and not is_number(word)


def is_result(word: str) -> bool:
    return result(word) not in (BAD, UNKNOWN)


def is_data(word: str) -> bool:
    return is_number(word) or word in MARKS or word in _RESULTS or pair(word) >= PAIRS


def is_board(word: str, cells: int) -> bool:
    return len(word) >= cells and BAD not in board(word, cells)


def is_game(word: str, cells: int, shortest: int = 1) -> bool:
    """With `shortest` above 1, strict enough to find a column that no name points out."""
    if cells > TIC_TAC_TOE.cells and re.fullmatch(
        r"[0-9]{3,}", word
    ):  # on such a board, digits are columns
        return True
    if shortest > 1 and is_number(word) and len(word) < 5:
        return False
    moves = [move for move in move_list(word, cells) if move != BLANK]
    is_varied = shortest == 1 or len(set(moves)) == len(moves)
    return (
        len(moves) >= shortest
        and is_varied
        and all(0 <= n <= cells + 1 or n >= PAIRS for n in moves)
    )
