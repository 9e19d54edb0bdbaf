"""Players for JavaScript: a page to play on, or a module. Both run the same model code."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from string import Template
from typing import Any

from ttt_data.game.encoding import LEVELS
from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Rules
from ttt_data.game.scrabble import CARDS, check_scrabble
from ttt_data.game.sizes import fits_a_table, has_single_digits
from ttt_data.game.text import MARKS, parse_seat
from ttt_data.opponents.levels import THREAT_BONUS, WinOrBlock
from ttt_data.play.introductions import introduction
from ttt_data.play.record import RECORD_HEADER
from ttt_data.players.json_format import saveable, to_document
from ttt_data.players.lookahead import PRIOR_GAMMA
from ttt_data.players.player import Player, shared_rules
from ttt_data.policy import TIE_TOLERANCE, uniform
from ttt_data.selfplay.games import make_rng
from ttt_data.selfplay.tree_search import C_PUCT, DISCOUNT

WEB = Path(__file__).parent / "web"
PLAYERS = ("rules.js", "model.js", "search.js")  # the scripts that choose a move
TITLES = {TIC_TAC_TOE: "Tic-tac-toe", CONNECT_FOUR: "Connect Four"}


def asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def script() -> str:
    """The files are joined, not imported, because a page opened from disk cannot import."""
    return "\n".join(map(asset, (*PLAYERS, "session.js", "view.js", "game.js")))


def page(
    players: Sequence[Player],
    seat: str = "x",
    scrabble: bool = False,
    seed: int | None = None,
    names: Sequence[str] = (),
) -> str:
    """A whole page, which needs nothing else. The players go by `names`, if given."""
    data = pack(players, seat, scrabble, seed, names)
    return Template(asset("page.html")).substitute(
        style=asset("board.css"), script=script(), data=data
    )


def to_module(player: Player) -> bytes:
    setup = _shared(player.rules) | {"marks": MARKS, "player": _document(player)}
    # Parsed from a string, which is quicker than a literal, and keeps type checkers out of it.
    data = f"const SETUP = JSON.parse({json.dumps(json.dumps(setup, separators=(',', ':')))});\n"
    return "\n".join([*map(asset, PLAYERS), data, asset("module.js")]).encode()


def pack(
    players: Sequence[Player],
    seat: str,
    scrabble: bool,
    seed: int | None = None,
    names: Sequence[str] = (),
) -> str:
    """All that the script needs, as gzipped JSON in base64: small, and with no markup in it."""
    rules = players[0].rules
    for player in players:
        shared_rules(players[0], player)
    if scrabble:
        check_scrabble(rules)
    saved = [player if _by_instinct(player) else saveable(player) for player in players]
    given = names or [player.name for player in players]
    earlier = [given[:place].count(name) for place, name in enumerate(given)]
    shown = [name + f" ({n + 1})" * (n > 0) for name, n in zip(given, earlier, strict=True)]
    setup: dict[str, Any] = _shared(rules) | {
        "title": TITLES.get(rules),
        "cards": CARDS if rules == TIC_TAC_TOE else None,
        "hints": fits_a_table(rules),
        "digits": has_single_digits(rules),
        "seat": parse_seat(seat),
        "scrabble": bool(scrabble),
        "seed": None if seed is None else int(make_rng(seed).integers(2**32)),
        "players": [
            _document(player) | introduction(player, name)
            for player, name in zip(saved, shown, strict=True)
        ],
        "header": RECORD_HEADER,
    }
    setup["id"] = hashlib.sha256(json.dumps(setup).encode()).hexdigest()[:16]  # to remember by
    text = json.dumps(setup, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _shared(rules: Rules) -> dict[str, Any]:
    details = {"name": str(rules), "lines": rules.lines.tolist(), "levels": LEVELS}
    return {"rules": asdict(rules) | details, "tolerance": TIE_TOLERANCE}


def _document(player: Player) -> dict[str, Any]:
    """As its .json, with the constants of the code that plays it."""
    if _by_instinct(player):
        instinct = {"noticed": player.model.weigh.noticed, "eagerness": THREAT_BONUS}
        in_its_place = {"instinct": instinct, "holds": "probabilities", "layers": None}
        return to_document(replace(player, model=uniform)) | in_its_place
    if player.lookahead:
        search = {"softening": PRIOR_GAMMA, "discount": DISCOUNT, "curiosity": C_PUCT}
        return to_document(player) | {"search": search}
    return to_document(player) | {"coach": None}


def _by_instinct(player: Player) -> bool:
    """Whether it is a level, on a board too large for a table of its moves."""
    is_level = isinstance(getattr(player.model, "weigh", None), WinOrBlock)
    return is_level and not fits_a_table(player.rules)
