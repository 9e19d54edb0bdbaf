"""The scripts, style sheets and templates in the `web` folder.

The scripts are joined into one text, because a page that is opened from disk cannot import files.
So they share one namespace, and any of them can call the functions of the others.
"""

from pathlib import Path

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


def read_assets(*names: str) -> str:
    """Return the texts of these files in the `web` folder, one after another."""
    return "\n".join((WEB_FOLDER / name).read_text(encoding="utf-8") for name in names)


def board_script() -> str:
    """Return all the JavaScript of a board to play on. Its entry point is `mount`."""
    return read_assets(*PLAYER_SCRIPTS, *INTERFACE_SCRIPTS)


def board_style() -> str:
    """Return all the CSS of a board to play on."""
    return read_assets(*STYLE_SHEETS)
