"""Board, one position as users hold it, and Gallery, several of them. Both draw themselves."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np

from ttt_data.game.rules import SEAT_NAMES, TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.text import BoardLike, board_texts, parse_board, rules_for_board
from ttt_data.show.board_drawing import draw_board, side_by_side
from ttt_data.show.drawing import Drawing, Picture


class Board(Picture):
    """One position, which shows as a picture in a notebook.

    A board never changes: `play` returns a new one. ``str(board)`` gives its text,
    ``np.asarray(board)`` gives 1 for X, -1 for O and 0 for empty, and ``save(path)`` writes a .png
    or .svg file.

    Two boards are equal if they have the same rules, the same marks and the same side to move. So
    a board can be a key of a dict, or an argument under `functools.cache`. Its heat, ring and
    caption belong only to its picture, and do not count.

    Parameters
    ----------
    board : str, list, ndarray or Board, default=None
        The marks, row by row: text such as "XX.OO....", or a flat or nested list of marks or of 1,
        -1 and 0. Under gravity it may also be the columns played, such as "4453". By default the
        board is empty. A position that no game can reach is refused.
    rules : str or Rules, default="3x3x3"
        The rules, such as "4x4x4" or "connect-four".
    to_move : {"x", "o"}, default=None
        Who moves next if both sides have as many marks. By default it is X.
    heat : array-like of shape (cells,), default=None
        A number for each cell, which the legal moves show and are shaded by. If all are from 0 to
        1, such as the chance of each move, they show as percentages, and otherwise as numbers. If
        any is negative, the scale is symmetric about 0: orange below, and blue above. A NaN leaves
        its square blank.
    ring : int, default=None
        A cell, counted from 0, to draw a frame around.
    caption : str, default=""
        Text to put under the picture.

    Attributes
    ----------
    rules : Rules
        The rules of this board.

    See Also
    --------
    Gallery : Several boards side by side.
    Player.show : A board that is shaded by a player's move probabilities.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> board = ttt.Board("XX.OO....")
    >>> board.to_move
    'X'
    >>> board.legal_moves
    [2, 5, 6, 7, 8]
    >>> board.play(2).winner
    'X'
    >>> board == ttt.Board().play(1, 4, 0, 3)
    True
    """

    def __init__(
        self,
        board: BoardLike = None,
        *,
        rules: Rules | str = TIC_TAC_TOE,
        to_move: str | None = None,
        heat: Floats | None = None,
        ring: int | None = None,
        caption: str = "",
    ) -> None:
        self.rules = rules_for_board(board, rules)
        if board is None:
            board = self.rules.empty()[0]
        self._marks, self._first_mover = parse_board(board, self.rules, to_move)

        self._heat = None if heat is None else _checked_heat(heat, self.rules)
        self._ring = ring
        self._caption = str(caption)

    def play(self, *cells: int) -> "Board":
        """Return the board after these moves, which the two sides make in turn.

        Parameters
        ----------
        *cells : int
            The cells to mark, counted row by row from 0. They are cells under gravity too, and not
            columns.

        Returns
        -------
        Board
            A new board, with no heat, ring or caption.

        Raises
        ------
        ValueError
            If a move is illegal, or comes after the end of the game.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.Board().play(4, 0)
        Board('O...X....')
        """
        # The rules assume that X began. If O did, multiplying by O = -1 swaps the marks.
        boards = self._marks[None] * self._first_mover
        for cell in cells:
            boards = self.rules.play(boards, cell)

        # Legal moves lead to a legal position, so a search is spared the checks of __init__.
        after = copy(self)
        after._marks = boards[0] * self._first_mover
        after._heat = None
        after._ring = None
        after._caption = ""
        return after

    @property
    def to_move(self) -> str:
        """The side whose turn it is: "X" or "O"."""
        counts_are_equal = self._marks.sum() == 0
        mover = self._first_mover if counts_are_equal else -self._first_mover
        return SEAT_NAMES[mover]

    @property
    def winner(self) -> str | None:
        """The result: "X", "O" or "draw", or None while the game goes on."""
        [winner], [is_finished] = self.rules.winners_and_finished(self._marks[None])
        if not is_finished:
            return None
        return SEAT_NAMES.get(int(winner), "draw")

    @property
    def legal_moves(self) -> list[int]:
        """The cells that `play` accepts. There are none once the game is over."""
        if self.winner is not None:
            return []
        is_legal = self.rules.legal(self._marks[None])[0]
        return np.flatnonzero(is_legal).tolist()

    def _position(self) -> tuple[Rules, bytes, int]:
        """Return all that decides how the game can go on."""
        return self.rules, self._marks.tobytes(), self._first_mover

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._position() == other._position()

    def __hash__(self) -> int:
        return hash(self._position())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Boards:
        return np.array(self._marks, dtype=dtype)

    def __str__(self) -> str:
        return board_texts(self._marks[None])[0]

    def __repr__(self) -> str:
        if self.rules == TIC_TAC_TOE:
            return f"Board({str(self)!r})"
        return f"Board({str(self)!r}, rules={str(self.rules)!r})"

    def drawing(self) -> Drawing:
        """Return the shapes that make up the picture of this board.

        Returns
        -------
        Drawing
            The shapes, which its methods `svg` and `png` turn into an image.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.Board("XX.OO....").drawing()
        Drawing(width=156, height=156, description='XX.OO....')
        """
        return draw_board(self._marks, self.rules, self._heat, self._ring, self._caption)


def _checked_heat(heat: Floats, rules: Rules) -> Floats:
    """Check that there is a number for each cell, and return them as an array of floats."""
    message = f"heat needs a number for each of the {rules.cells} cells."
    try:
        values = np.array(heat, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(message) from None
    if values.shape != (rules.cells,):
        raise ValueError(message)
    return values


class Gallery(Picture):
    """Boards side by side, which show as one picture in a notebook.

    A slice of a gallery is a gallery too, and ``save(path)`` writes a .png or .svg file. As plain
    text, it has a line for each board, with its caption.

    Parameters
    ----------
    boards : iterable of Board
        The boards, from left to right. They wrap into rows that fit the page.

    See Also
    --------
    Board : One position.
    replay : A gallery of one game, move by move.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> corner = ttt.Board("X........", caption="corner")
    >>> edge = ttt.Board(".X.......", caption="edge")
    >>> gallery = ttt.Gallery([corner, edge])
    >>> gallery
    X........  corner
    .X.......  edge
    >>> gallery[1:]
    .X.......  edge
    """

    def __init__(self, boards: Iterable[Board]) -> None:
        message = "A Gallery takes a list of Boards, such as [Board('XX.OO....')]."
        if not isinstance(boards, Iterable):
            raise ValueError(message)
        self._boards = list(boards)
        if not all(isinstance(board, Board) for board in self._boards):
            raise ValueError(message)

    def __getitem__(self, chosen: slice) -> "Gallery":
        return Gallery(self._boards[chosen])

    def __repr__(self) -> str:
        return self.drawing().description

    def drawing(self) -> Drawing:
        """Return the shapes that make up the picture of all the boards.

        Returns
        -------
        Drawing
            The shapes, which its methods `svg` and `png` turn into an image.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> drawing = ttt.Gallery([ttt.Board(), ttt.Board()]).drawing()
        >>> drawing.width, drawing.height
        (312, 156)
        """
        return side_by_side([board.drawing() for board in self._boards])
