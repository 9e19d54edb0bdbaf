"""The browser's board inside a notebook."""

import json
import uuid
from typing import Any

import anywidget
import pandas as pd
import traitlets

from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.play.page import asset, pack, script
from ttt_data.play.record import RECORD_HEADER
from ttt_data.show.board import Board
from ttt_data.show.board_drawing import draw_cards
from ttt_data.show.drawing import Drawing
from ttt_data.yours.files.reader import read_moves

# A board tells its window of each finished game. The widget listens there, even with no view.
_ENTRY = """export default {
  initialize({ model }) {
    const keep = ({ detail }) => {
      const games = { ...model.get("games"), [detail.id]: detail.row };
      model.set("games", Object.fromEntries(Object.entries(games).filter(([, row]) => row)));
      model.save_changes();
    };
    window.addEventListener(model.get("channel"), keep);
    return () => window.removeEventListener(model.get("channel"), keep);
  },
  render: ({ model, el }) => mount(el, model.get("data"), false, model.get("channel")),
};"""
_SWAP = """
const host = document.currentScript.parentNode.querySelector(".ttt-host");
const picture = host.firstChild;
host.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
mount(host, DATA, false, CHANNEL).then(() => picture.remove());
"""


class BoardWidget(anywidget.AnyWidget):
    """A widget, so that it can sit in other widgets' layouts."""

    _esm = f"{script()}\n{_ENTRY}"
    _css = asset("board.css")
    data = traitlets.Unicode().tag(sync=True)
    channel = traitlets.Unicode().tag(sync=True)
    games: Any = traitlets.Dict().tag(sync=True)  # the finished ones, as rows of a record
    picture = traitlets.Instance(Drawing)
    _ipython_display_ = None  # ipywidgets 7 has one, which would win over the method below

    def dataset(self, moves_of: str | None = None) -> pd.DataFrame:
        """The finished games, as `read_moves` gives them. You are "human"."""
        if not self.games:
            raise ValueError(
                "No finished game has reached Python. If you have played one, as on Colab or in VS "
                "Code, press Save games under the board, and give that file to read_moves."
            )
        record = pd.DataFrame(self.games.values(), columns=RECORD_HEADER)
        return read_moves(record, board=record["rules"][0], moves_of=moves_of)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A picture, which a script swaps for the live board wherever scripts may run.

        Shown as a widget it would die with its kernel, and reopen as "model not found".
        """
        png, size = self.picture.png_for_a_notebook()
        code = f'const STYLE = {json.dumps(asset("board.css"))}, DATA = "{self.data}";'
        code += f'const CHANNEL = "{self.channel}";'
        html = (
            f'<div class="ttt-host">{self.picture.html()}</div>'
            f'<script>(() => {{ "use strict";\n{code}\n{script()}{_SWAP}}})();</script>'
        )
        formats = {"text/html": html, "image/png": png, "text/plain": "A board to play on"}
        return formats, {"image/png": size}


def widget(*players: PlayerLike, seat: str = "x", scrabble: bool = False) -> BoardWidget:
    """A board on which to play any of these players. It never blocks the notebook.

    Its `dataset()` gives the games that were finished on it.
    """
    opponents = [load(player) for player in players or ["L"]]
    data, first = pack(opponents, seat, scrabble), opponents[0]
    if scrabble:
        picture = draw_cards(f"Run this cell to play Number Scrabble against {first.name}")
    else:
        heat = first.probabilities(Board(rules=first.rules))[0]
        caption = f"Run this cell to play\non a live board\nagainst {first.name}"
        picture = Board(rules=first.rules, heat=heat, caption=caption).drawing()
    return BoardWidget(data=data, picture=picture, channel=f"ttt-{uuid.uuid4().hex}")
