"""Parse one value of a user's table as a number, a mark, a board, a move, a game or a result.

The parsers expect text that has been through `tidy`. They return integers, so that a whole column
fits in a NumPy array, and they return BAD for nonsense, so that only its row is rejected.
"""

import re
import unicodedata
from functools import lru_cache

from ttt_data.datasets.frames import UNKNOWN_WINNER
from ttt_data.game.rules import EMPTY, TIC_TAC_TOE, O, X
from ttt_data.game.text import MARKS

Marks = dict[str, int]  # from the text of a mark to X, O or EMPTY

BAD = -9  # a value that cannot be parsed
BLANK = -1  # nothing, where a number could be
DRAW = 0
WIN = 3  # a "bare" result: it does not say whose win it is
LOSS = 4
PAIR_OFFSET = 1000  # a row and a column are stored as one number: 1000 + 10 * row + column

LETTER_MARKS = MARKS | {"none": EMPTY}
NUMBER_MARKS = {"1": X, "-1": O, "2": O, "0": EMPTY}
USUAL_MARKS = LETTER_MARKS | NUMBER_MARKS
FLAGS = {"1": 1, "true": 1, "0": 0, "false": 0}

_MIN_DIGITS_OF_A_GAME = 5  # a shorter number is more likely an id or a year than a game
_BLANK_TEXTS = {"", "?", "-", "--", "---", "nan", "na", "n/a", "none", "null"}
_RESULTS = (
    dict.fromkeys(["draw", "drawn", "tie", "tied", "d"], DRAW)
    | dict.fromkeys(["win", "won", "w", "true", "positive"], WIN)
    | dict.fromkeys(["loss", "lose", "lost", "l", "false", "negative"], LOSS)
    | dict.fromkeys(_BLANK_TEXTS | {"unfinished"}, UNKNOWN_WINNER)
)

_NUMBER = re.compile(
    r"[+-]?[0-9]{1,15}"  # the sign and the digits, and then perhaps
    r"([.,]0*"  # zeros after a decimal point or comma,
    r"|([.,][0-9]*)?e[+-]?0?[0-2])?"  # or a small exponent
)
_PAIR = re.compile(r"[(\[]?([0-9]) ?[-,;: ] ?([0-9])[)\]]?")  # 0-2 or (0, 2)
_LIST_OF_PAIRS = re.compile(
    r"\[?([(\[]\d, ?\d[)\]],? ?)+\]"  # [(0, 2), (1, 1)]
    r"|(\(?\d[-,] ?\d\)?([ ;]+|, ?(?=\()|$)){2,}"  # 0-2 1-1
)
_BETWEEN_MOVES = re.compile(r"[,;/|>\[\]()]|(?<=[0-9])-")  # a dash after a digit is no minus sign
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d"  # 2009-05-01
    r"|\d\d?[./]\d\d?[./]\d{4}"  # 5/1/2009
    r"|\d\d?[-. ]+[a-z]{3}\b"  # 1-may
    r"|[a-z]{3}-\d"  # may-1
)


def tidy(text: str, n_cells: int) -> str:
    """Return the text trimmed, in lower case, and without Python's quotes.

    In a board, spaces are empty squares. They become dots, so that trimming does not lose them.
    """
    text = unicodedata.normalize("NFKC", text).lower()  # an é may be one character, or two
    if "np." in text:  # a list of NumPy's numbers prints as [np.int64(4), ...]
        text = re.sub(r"np\.\w+\(([^)]*)\)", r"\1", text)

    if " " in text and re.fullmatch(rf"(?:[xo ][/|]?){{{n_cells}}}", text):
        return text.replace(" ", ".")

    text = text.strip()
    if text.startswith(("'", "b'")):
        return text.removeprefix("b").strip("' ")
    return text


@lru_cache(maxsize=4096)
def parse_integer(text: str) -> int | None:
    """Return the whole number that the text holds, or None.

    Spreadsheets and numpy.savetxt write 1 as 1.0, 1,0 or 1.000e+00, so those count too.
    """
    text = text.replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() else None


def parse_number(text: str) -> int:
    """Return a whole number from 0 up, BLANK or BAD. Games are padded with -1, so that is BLANK."""
    if text in _BLANK_TEXTS:
        return BLANK
    value = parse_integer(text)
    if value is None or value < BLANK:
        return BAD
    return value


def parse_count(text: str) -> int:
    """Parse a number whose thousands may be set apart, as in 2,000 or 2.000."""
    if re.fullmatch(r"[0-9]{1,3}([,.' ][0-9]{3})+", text):
        text = re.sub(r"\D", "", text)
    return parse_number(text)


@lru_cache
def parse_move(text: str) -> int:
    """Parse a move that is one number. It is capped, so that it cannot be taken for a pair."""
    return min(parse_number(text), PAIR_OFFSET - 1)


def parse_pair(text: str) -> int:
    """Return a row and a column, such as "0-2", as one number from PAIR_OFFSET; or BLANK or BAD."""
    match = _PAIR.fullmatch(text)
    if match:
        return PAIR_OFFSET + int(match[1] + match[2])
    return BLANK if text in _BLANK_TEXTS else BAD


@lru_cache
def plain_mark(text: str) -> str:
    """Return a mark in its plainest spelling: "+1" and "1.0" become "1"."""
    number = parse_integer(text)
    return text if number is None else str(number)


def parse_mark(text: str, marks: Marks = USUAL_MARKS) -> int:
    """Return what `marks` has for the text, such as X, O or EMPTY; or else BAD."""
    return marks.get(plain_mark(text), BAD)


def parse_board(text: str, n_cells: int, marks: Marks = USUAL_MARKS) -> list[int]:
    """Return the marks of a board such as "xx.oo...." or "[1, 0, -1, ...]"; or else all BAD."""
    text = re.sub(r"[\[\]()]", "", text)
    has_digits = re.search(r"[0-9]", text)
    one_mark = r"-?[0-9](?:\.0*)?|[^\s,;/|]" if has_digits else r"[^\s,;/|']"

    # Take the first way to split the text that gives a known mark for every cell.
    for pieces in (re.findall(one_mark, text), text.split(","), list(text)):
        if len(pieces) == n_cells:
            board = [parse_mark(tidy(piece, n_cells).strip('" '), marks) for piece in pieces]
            if BAD not in board:
                return board
    return [BAD] * n_cells


def parse_game(text: str, n_cells: int, digits_are_moves: bool = True) -> list[int]:
    """Return the moves of a game such as "5 1 9" or "1-1 0-0", padded with BLANK.

    With `digits_are_moves`, "519" is three moves. The list has n_cells + 1 places, so that a game
    with too many moves still shows as one.
    """
    length = n_cells + 1
    digits = re.fullmatch(r"([0-9]+)(\.0)?", text)

    if digits and digits_are_moves:
        moves = list(map(int, digits[1][:length]))
    elif _is_list_of_pairs(text, n_cells):
        moves = [PAIR_OFFSET + int(row + column) for row, column in _PAIR.findall(text)]
    else:
        pieces = _BETWEEN_MOVES.sub(" ", text).split()
        moves = list(map(parse_move, pieces))

    padded = moves + [BLANK] * length
    return padded[:length]


def _is_list_of_pairs(text: str, n_cells: int) -> bool:
    """Tell rows and columns, as in "0-2 1-1", from squares in twos, as in "5-1 9-3"."""
    if not _LIST_OF_PAIRS.fullmatch(text):
        return False
    digits = list(map(int, re.findall(r"[0-9]", text)))
    count_from = 0 if 0 in digits else 1
    fits_the_side = max(digits) - count_from < n_cells**0.5
    has_repeats = len(set(digits)) < len(digits)  # a square cannot be played twice
    return fits_the_side or has_repeats


def parse_result(text: str) -> int:
    """Return X, O, DRAW, WIN, LOSS, UNKNOWN_WINNER or BAD."""
    named_winner = re.fullmatch(r"(?:player )?([xo])(?:[ _]?(?:wins?|won))?", text)
    if named_winner:
        return MARKS[named_winner[1]]
    return _RESULTS.get(text, BAD)


def is_number(text: str) -> bool:
    """Return whether the text is a whole number, of either sign."""
    return parse_integer(text) is not None


def is_flag(text: str) -> bool:
    """Return whether the text is 0, 1, true or false."""
    return parse_mark(text, FLAGS) != BAD


def is_mark(text: str) -> bool:
    """Return whether the text is a usual way to write X, O or an empty square."""
    return parse_mark(text) != BAD


def could_be_pair(text: str) -> bool:
    """Return whether the text can be read as a row and a column."""
    return parse_pair(text) >= PAIR_OFFSET


def could_be_move(text: str, highest: int) -> bool:
    """Return whether the text is a number from 0 to `highest`, or a row and a column."""
    return 0 <= parse_number(text) <= highest or could_be_pair(text)


def is_pair(text: str) -> bool:
    """Return whether the text can only be a row and a column. "1,0" may also be the number 1."""
    return could_be_pair(text) and not is_number(text)


def is_result(text: str) -> bool:
    """Return whether the text says how a game ended."""
    return parse_result(text) not in (BAD, UNKNOWN_WINNER)


def is_date(text: str) -> bool:
    """Return whether the text begins with a date, as spreadsheets write them."""
    return _DATE.match(text) is not None


def is_data(text: str) -> bool:
    """Return whether the text is a number, a mark, a result or a pair, rather than a heading."""
    return is_number(text) or text in MARKS or text in _RESULTS or could_be_pair(text)


def is_board(text: str, n_cells: int) -> bool:
    """Return whether the text is a whole board, in the usual marks."""
    return len(text) >= n_cells and BAD not in parse_board(text, n_cells)


def is_game(text: str, n_cells: int, min_moves: int = 1) -> bool:
    """Return whether the text looks like the moves of a game.

    With `min_moves` above 1 the test is stricter: strict enough to find a column of games that no
    header points out.
    """
    if n_cells > TIC_TAC_TOE.cells and re.fullmatch(r"[0-9]{3,}", text):
        return True  # on a larger board the digits are columns, which may repeat

    moves = [move for move in parse_game(text, n_cells) if move != BLANK]
    is_short_number = is_number(text) and len(text) < _MIN_DIGITS_OF_A_GAME
    has_repeats = len(set(moves)) < len(moves)
    if len(moves) < min_moves or (min_moves > 1 and (is_short_number or has_repeats)):
        return False
    return all(0 <= move <= n_cells + 1 or move >= PAIR_OFFSET for move in moves)
