"""The browser's board inside a notebook."""

from typing import Any

import anywidget
import traitlets

from ttt_data.catalog import PlayerLike, load
from ttt_data.charts.board import Board
from ttt_data.play.page import asset, pack, script

_ENTRY = "export default { render: ({ model, el }) => mount(el, model.get('data')) };"


class BoardWidget(anywidget.AnyWidget):
    _esm = f"{script()}\n{_ENTRY}"
    _css = asset("board.css")
    data = traitlets.Unicode().tag(sync=True)
    picture = traitlets.Unicode()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a picture, for viewers that run no widgets."""
        formats, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return formats | {
            "image/svg+xml": self.picture,
            "text/plain": "A board to play on",
        }, metadata


def widget(*players: PlayerLike, seat: str = "x", scrabble: bool = False) -> BoardWidget:
    """A board on which to play any of these players. It never blocks the notebook."""
    opponents = [load(player) for player in players or ["L"]]
    first, game = opponents[0], "Number Scrabble" if scrabble else "on a live board"
    heat = first.probabilities(Board(rules=first.rules))[0]
    picture = Board(
        rules=first.rules, heat=heat, caption=f"Run this cell to play\n{game}\nagainst {first.name}"
    )
    return BoardWidget(data=pack(opponents, seat, scrabble), picture=picture._repr_svg_())
