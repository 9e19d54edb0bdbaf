"""The web page's board, inside a notebook."""

import json
import textwrap
import uuid
from typing import Any

import anywidget
import pandas as pd
import traitlets

from ttt_data.datasets.frames import RECORD_HEADER
from ttt_data.files.reader import read_moves
from ttt_data.front.loading import load
from ttt_data.opponents.names import PlayerLike
from ttt_data.play.page import board_script, board_style, read_assets
from ttt_data.play.record import BoardRecord
from ttt_data.play.web_data import pack_setup
from ttt_data.players.player import Player
from ttt_data.show.board import Board
from ttt_data.show.board_drawing import draw_cards
from ttt_data.show.drawing import Drawing
from ttt_data.system.storage import PathLike, as_path

DEFAULT_OPPONENT = "L"
CAPTION_WIDTH = 20  # the letters that fit under the picture of a board


class BoardWidget(anywidget.AnyWidget):
    """A board to play on in a notebook, as `widget` returns it.

    It is a Jupyter widget, so it can also be part of a layout such as `ipywidgets.HBox`.

    Attributes
    ----------
    games : dict
        The games that were finished on it, by an id. Each is a list of five texts: X's name, O's
        name, the moves, the winner and the rules. `dataset` turns them into a DataFrame.
    data : str
        The rules and the opponents, packed for the browser.
    channel : str
        The name of the browser event by which the board announces a finished game.
    has_record : bool
        Whether the finished games are also kept in a file.
    picture : Drawing
        What is shown in place of the board where scripts cannot run.

    See Also
    --------
    widget : Make such a board.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> board = ttt.widget("U")
    >>> board.games  # none has been played yet
    {}
    """

    # anywidget runs this JavaScript module in the browser, with this style sheet.
    _esm = board_script() + "\n" + read_assets("widget.js")
    _css = board_style()

    data = traitlets.Unicode().tag(sync=True)
    channel = traitlets.Unicode().tag(sync=True)
    games: Any = traitlets.Dict().tag(sync=True)
    has_record = traitlets.Bool().tag(sync=True)
    picture = traitlets.Instance(Drawing)

    _ipython_display_ = None  # ipywidgets 7 has one, which would win over _repr_mimebundle_

    def __init__(self, record: BoardRecord | None = None, **traits: Any) -> None:
        super().__init__(has_record=record is not None, **traits)
        self._record = record
        self.observe(self._update_record, names="games")
        self.on_msg(self._update_record)  # a board asks how the record stands when it appears

    def _update_record(self, *event: Any) -> None:
        """Bring the file up to date, and send the board a line to show about it."""
        if self._record is None:
            return

        # An error that was raised here would appear in no cell, so the board shows it.
        name = self._record.path.name
        try:
            self._record.update(self.games)
            note = f"Games recorded in {name}: {self._record.count_games():,}"
        except (OSError, ValueError) as error:
            note = f"{name} could not be updated, so use Save games. {error}"
        self.send(note)

    def dataset(self, moves_of: str | None = None) -> pd.DataFrame:
        """Return the moves of the games that were finished on this board.

        If the board has a `record`, these are all the games in that file, earlier ones too.

        Parameters
        ----------
        moves_of : str, default=None
            Keep only the moves of the player with this name. You are "human". By default the moves
            of both sides are kept.

        Returns
        -------
        pandas.DataFrame
            The standard dataset, with one row for each move, as `read_moves` returns it.

        Raises
        ------
        ValueError
            If no finished game has reached Python.

        Examples
        --------
        Playing in the browser fills in `games`. Here we do it by hand.

        >>> import ttt_data as ttt
        >>> board = ttt.widget("U")
        >>> board.games = {"first": ["human", "U", "5 1 3 2 7", "X", "3x3x3"]}
        >>> len(board.dataset())
        5
        >>> len(board.dataset(moves_of="human"))
        3
        """
        if self._record and self._record.count_games() > 0:
            return read_moves(self._record.path, board=str(self._record.rules), moves_of=moves_of)

        if self._record or not self.games:
            raise ValueError(
                "No finished game has reached Python. If you have played one, as on Colab or in VS "
                "Code, press Save games under the board, and give that file to read_moves."
            )
        record = pd.DataFrame(self.games.values(), columns=RECORD_HEADER)
        rules = record["rules"][0]  # every game on one board has the same rules
        return read_moves(record, board=str(rules), moves_of=moves_of)

    def __repr__(self) -> str:
        return f"<BoardWidget: a board to play on in a notebook; finished games: {len(self.games)}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Show a picture, which a script swaps for the live board wherever scripts may run.

        If it were shown as a widget, the board would stop with its kernel, and a saved notebook
        would reopen with "model not found" in its place.
        """
        png, size = self.picture.png_with_metadata()
        host = f'<div class="ttt-host">{self.picture.html()}</div>'
        html = f"{host}<script>{self._output_script()}</script>"

        formats = {"text/html": html, "image/png": png, "text/plain": "A board to play on"}
        metadata = {"image/png": size}
        return formats, metadata

    def _output_script(self) -> str:
        """Return the JavaScript that swaps the picture for the live board."""
        # It runs inside a function, so that the names of two boards on one page do not clash.
        lines = [
            "(() => {",
            '"use strict";',
            f"const STYLE = {json.dumps(board_style())};",
            f'const DATA = "{self.data}";',
            f'const CHANNEL = "{self.channel}";',
            f"const HAS_RECORD = {json.dumps(self.has_record)};",
            board_script(),
            read_assets("notebook_output.js"),
            "})();",
        ]
        return "\n".join(lines)


def widget(
    *players: PlayerLike, seat: str = "x", scrabble: bool = False, record: PathLike | None = None
) -> BoardWidget:
    """Make a board on which to play against any of these players, in a notebook.

    End a cell with it to show it. The opponents run in the browser, so the board never blocks the
    notebook.

    Parameters
    ----------
    *players : Player, str, path or estimator
        The opponents to choose from: players, their names or their files. All must play by the same
        rules. If none is given, the opponent is "L".
    seat : {"x", "o"}, default="x"
        Your side at first. X makes the first move.
    scrabble : bool, default=False
        Whether to start with Number Scrabble, which is tic-tac-toe played with cards. It needs the
        plain 3x3 board.
    record : str or Path, default=None
        A CSV file to which each finished game is added, as by ``ttt play --record``. Undo takes the
        game out again. The file is made with the first game; delete it to start afresh. Without
        one, running the cell again starts with no games.

    Returns
    -------
    BoardWidget
        The board. Its `dataset()` returns the moves of the games that were finished on it.

    Raises
    ------
    ValueError
        If `record` holds something other than recorded games.

    See Also
    --------
    export : Write the same board as a web page.
    replay : Watch two players play each other.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.widget("easy", seat="o")
    <BoardWidget: a board to play on in a notebook; finished games: 0>
    """
    opponents = [load(player) for player in players or [DEFAULT_OPPONENT]]
    board_record = None
    if record is not None:
        board_record = BoardRecord(as_path(record), opponents[0].rules)

    return BoardWidget(
        record=board_record,
        data=pack_setup(opponents, seat=seat, scrabble=scrabble),
        picture=_placeholder_picture(opponents[0], scrabble),
        channel=f"ttt-{uuid.uuid4().hex}",
    )


def _placeholder_picture(opponent: Player, scrabble: bool) -> Drawing:
    """Return the picture that stands in for the board where scripts cannot run."""
    if scrabble:
        return draw_cards(f"Run this cell to play Number Scrabble against {opponent.name}")

    empty_board = Board(rules=opponent.rules)
    heat = opponent.probabilities(empty_board)[0]
    against = textwrap.fill(f"against {opponent.name}", CAPTION_WIDTH)
    caption = f"Run this cell to play\non a live board\n{against}"
    return Board(rules=opponent.rules, heat=heat, caption=caption).drawing()
