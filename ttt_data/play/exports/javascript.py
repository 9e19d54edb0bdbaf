"""A player as a JavaScript module. It chooses its moves with the same code as the web page."""

import json

from ttt_data.game.text import MARKS
from ttt_data.play.page import PLAYER_SCRIPTS, read_assets
from ttt_data.play.web_data import compact_json, player_data, rules_data
from ttt_data.players.player import Player


def to_module(player: Player) -> bytes:
    """Return the content of an .mjs file that exports `move` and `probabilities`."""
    setup = rules_data(player.rules) | {"marks": MARKS, "player": player_data(player)}

    # Parsing a string is quicker than an object literal, and keeps type checkers out of the data.
    string_literal = json.dumps(compact_json(setup))
    setup_script = f"const SETUP = JSON.parse({string_literal});\n"

    scripts = [read_assets(*PLAYER_SCRIPTS), setup_script, read_assets("module.js")]
    return "\n".join(scripts).encode()
