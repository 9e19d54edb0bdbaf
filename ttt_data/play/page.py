"""Put the files of the `web` folder together: as a page to play on, or as a JavaScript module.

The scripts are joined into one text, because a page that is opened from disk cannot import files.
So they share one namespace, and any of them can call the functions of the others.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from ttt_data.game.text import MARKS
from ttt_data.play.web_data import compact_json, game_title, pack_setup, player_data, rules_data
from ttt_data.players.player import Player

WEB_FOLDER = Path(__file__).parent / "web"

# The scripts that choose a move. A page and an exported .mjs both run them.
PLAYER_SCRIPTS = (
    "rules.js",
    "policy.js",
    "encoding.js",
    "network.js",
    "levels.js",
    "player.js",
    "tree_search.js",
)
# The scripts that show a board to play on. Start reading at the last.
INTERFACE_SCRIPTS = (
    "setup.js",
    "minimax.js",
    "units.js",
    "strength.js",
    "game_state.js",
    "storage.js",
    "record.js",
    "record_note.js",
    "scoreboard.js",
    "elements.js",
    "messages.js",
    "draw_board.js",
    "draw_panel.js",
    "heat_grid.js",
    "draw_inside.js",
    "keyboard.js",
    "inside.js",
    "controller.js",
    "mount.js",
)
# The order matters: a later sheet overrides an earlier one.
STYLE_SHEETS = (
    "layout.css",
    "panel.css",
    "inside.css",
    "board.css",
    "scrabble.css",
    "gravity.css",
    "landscape.css",
    "board_in_view.css",
    "accessibility.css",
)


def page(
    players: Sequence[Player],
    seat: str | None = None,
    scrabble: bool = False,
    seed: int | None = None,
    names: Sequence[str] = (),
    show: bool = False,
) -> str:
    """Return the HTML of a whole page, which needs no other file and no server.

    The human starts in `seat`: by default that of an unfinished game, or else X. The game is
    Number Scrabble if `scrabble` is true. `seed` fixes the opponents' random moves. If `names` are
    given, the page shows them in place of the players' own. With `show`, even the levels start with
    their probabilities shown.
    """
    data = pack_setup(players, seat=seat, scrabble=scrabble, seed=seed, names=names, show=show)
    title = "Number Scrabble" if scrabble else game_title(players[0].rules)
    template = Template(read_assets("page.html"))
    return template.substitute(title=title, style=board_style(), script=board_script(), data=data)


def read_assets(*names: str) -> str:
    """Return the texts of these files in the `web` folder, one after another."""
    return "\n".join((WEB_FOLDER / name).read_text(encoding="utf-8") for name in names)


def board_script() -> str:
    """Return all the JavaScript of a board to play on. Its entry point is `mount`."""
    return read_assets(*PLAYER_SCRIPTS, *INTERFACE_SCRIPTS)


def board_style() -> str:
    """Return all the CSS of a board to play on."""
    return read_assets(*STYLE_SHEETS)


def to_module(player: Player) -> bytes:
    """Return the content of an .mjs file that exports `move` and `probabilities`."""
    setup = rules_data(player.rules) | {"marks": MARKS, "player": player_data(player)}

    # Parsing a string is quicker than an object literal, and keeps type checkers out of the data.
    string_literal = json.dumps(compact_json(setup))
    setup_script = f"const SETUP = JSON.parse({string_literal});\n"

    scripts = [read_assets(*PLAYER_SCRIPTS), setup_script, read_assets("module.js")]
    return "\n".join(scripts).encode()
