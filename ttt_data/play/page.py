"""The board for a browser: one script, and the players packed for it."""

import base64
import gzip
import json
import math
import tempfile
import webbrowser
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from string import Template

from ttt_data.game.encoding import LEVELS
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.game.scrabble import CARDS, check_scrabble
from ttt_data.game.sizes import fits_a_table, has_single_digits
from ttt_data.game.text import parse_seat
from ttt_data.judge.weaknesses import can_walk
from ttt_data.players.json_format import to_document
from ttt_data.players.player import Player, shared_rules
from ttt_data.policy import TIE_TOLERANCE
from ttt_data.reports.scores import match, percent, score
from ttt_data.reports.weaknesses import weaknesses
from ttt_data.storage import write_whole

WEB = Path(__file__).parent / "web"


def script() -> str:
    """The files are joined, not imported, because a page opened from disk cannot import."""
    return "\n".join(asset(name) for name in ("rules.js", "model.js", "view.js", "game.js"))


def asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def page(players: Sequence[Player], seat: str = "x", scrabble: bool = False) -> str:
    """A whole page, which needs nothing else."""
    parts = {"style": asset("board.css"), "script": script(), "data": pack(players, seat, scrabble)}
    return Template(asset("page.html")).substitute(parts)


def open_page(players: Sequence[Player], seat: str, scrabble: bool) -> Path:
    path = Path(tempfile.mkdtemp(prefix="ttt-")) / "play.html"
    write_whole({path: page(players, seat, scrabble).encode()})
    webbrowser.open(path.as_uri())
    return path


def pack(players: Sequence[Player], seat: str, scrabble: bool) -> str:
    """All that the script needs, as gzipped JSON in base64: small, and with no markup in it."""
    rules = players[0].rules
    for player in players:
        shared_rules(players[0], player)
    if scrabble:
        check_scrabble(rules)
    setup = {
        "rules": asdict(rules) | {"lines": rules.lines.tolist(), "levels": LEVELS},
        "cards": CARDS if rules == TIC_TAC_TOE else None,
        "hints": fits_a_table(rules),
        "digits": has_single_digits(rules),
        "tolerance": TIE_TOLERANCE,
        "seat": parse_seat(seat),
        "scrabble": scrabble,
        "players": [to_document(player) | {"strength": strength(player)} for player in players],
    }
    text = json.dumps(setup, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def strength(player: Player) -> dict[str, object]:
    """Rows of a measure, its value as X and its value as O; and how they were measured."""
    is_small = fits_a_table(player.rules)
    result = score(player) if is_small else match(player, "U", games=10_000)
    seats = result.as_x, result.as_o
    rows = [["Beats a random player", *(percent(seat.win) for seat in seats)]]
    if is_small:
        losses = [percent(seat.worst_case_loss or 0) for seat in seats]
        rows.append(["Loses to your best play", *losses])
    elif can_walk(player):
        beaten = {game.seat for game in weaknesses(player, 1).games}
        rows.append(["Can be beaten", *("yes" if seat in beaten else "no" for seat in "XO")])
    method = "Exact" if result.exact else "Wins are " + result.method.split(", with")[0]
    gamma = "∞" if player.gamma == math.inf else f"{player.gamma:g}"
    return {"rows": rows, "method": f"{method}, at gamma {gamma}."}
