"""The browser's board inside a notebook."""

import json
from typing import Any

import anywidget
import traitlets

from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.play.page import asset, pack, script
from ttt_data.show.board import Board
from ttt_data.show.drawing import Drawing
from ttt_data.show.squares import draw_cards

_ENTRY = "export default { render: ({ model, el }) => mount(el, model.get('data')) };"
_SWAP = """
const host = document.currentScript.parentNode.querySelector(".ttt-host");
const picture = host.firstChild;
host.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
mount(host, DATA).then(() => picture.remove());
"""


class BoardWidget(anywidget.AnyWidget):
    """A widget, so that it can sit in other widgets' layouts."""

    _esm = f"{script()}\n{_ENTRY}"
    _css = asset("board.css")
    data = traitlets.Unicode().tag(sync=True)
    picture = traitlets.Instance(Drawing)
    _ipython_display_ = None  # ipywidgets 7 has one, which would win over the method below

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """A picture, which a script swaps for the live board wherever scripts may run.

        Shown as a widget it would die with its kernel, and reopen as "model not found".
        """
        png, size = self.picture.png_for_a_notebook()
        code = f'const STYLE = {json.dumps(asset("board.css"))}, DATA = "{self.data}";'
        html = (
            f'<div class="ttt-host">{self.picture.html()}</div>'
            f'<script>(() => {{ "use strict";\n{code}\n{script()}{_SWAP}}})();</script>'
        )
        formats = {"text/html": html, "image/png": png, "text/plain": "A board to play on"}
        return formats, {"image/png": size}


def widget(*players: PlayerLike, seat: str = "x", scrabble: bool = False) -> BoardWidget:
    """A board on which to play any of these players. It never blocks the notebook."""
    opponents = [load(player) for player in players or ["L"]]
    data, first = pack(opponents, seat, scrabble), opponents[0]
    if scrabble:
        picture = draw_cards(f"Run this cell to play Number Scrabble against {first.name}")
    else:
        heat = first.probabilities(Board(rules=first.rules))[0]
        caption = f"Run this cell to play\non a live board\nagainst {first.name}"
        picture = Board(rules=first.rules, heat=heat, caption=caption).drawing()
    return BoardWidget(data=data, picture=picture)
