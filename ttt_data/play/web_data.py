"""The rules and the players as JSON, for the scripts in the `web` folder.

`loadSetup` in setup.js and `loadPlayer` in player.js read this data.
"""

import base64
import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from ttt_data.datasets.frames import RECORD_HEADER
from ttt_data.game.encoding import FREE_CELLS_PER_COLUMN
from ttt_data.game.number_scrabble import CARDS, check_scrabble
from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Rules
from ttt_data.game.sizes import fits_a_table, has_single_digits
from ttt_data.game.text import parse_seat
from ttt_data.opponents.levels import THREAT_BONUS, WinOrBlock
from ttt_data.play.opponent_descriptions import introduce
from ttt_data.players.json_format import to_document, with_saveable_model
from ttt_data.players.lookahead import PRIOR_GAMMA
from ttt_data.players.player import Player, shared_rules
from ttt_data.policy import TIE_TOLERANCE, uniform
from ttt_data.selfplay.tree_search import C_PUCT, DISCOUNT, FIRST_MOVE_MARGIN
from ttt_data.system.seeding import make_rng

GAME_TITLES = {TIC_TAC_TOE: "Tic-tac-toe", CONNECT_FOUR: "Connect Four"}
ID_HEX_DIGITS = 16
SEED_LIMIT = 2**32  # the page's random number generator has 32 bits of state


def pack_setup(
    players: Sequence[Player],
    *,
    seat: str | None,
    scrabble: bool,
    seed: int | None = None,
    names: Sequence[str] = (),
    show: bool = False,
) -> str:
    """Return all that a board to play on needs to know, as gzipped JSON in base64.

    That form is small, and nothing in it can be mistaken for HTML.
    """
    rules = players[0].rules
    for player in players:
        shared_rules(players[0], player)  # raises an error if their rules differ
    if scrabble:
        check_scrabble(rules)

    opponents = [_prepare_for_page(player) for player in players]
    shown_names = _number_repeats(names or [player.name for player in players])
    setup = rules_data(rules) | {
        "title": game_title(rules),
        "cards": CARDS if rules == TIC_TAC_TOE else None,
        "hints": fits_a_table(rules),
        "digits": has_single_digits(rules),
        "seat": None if seat is None else parse_seat(seat),
        "scrabble": bool(scrabble),
        "seed": _page_seed(seed),
        "players": [
            _opponent_data(opponent, name, show)
            for opponent, name in zip(opponents, shown_names, strict=True)
        ],
        "header": RECORD_HEADER,
    }
    setup["id"] = _digest(setup)

    # With no time stamp, the same players always give the same bytes.
    compressed = gzip.compress(compact_json(setup).encode(), mtime=0)
    return base64.b64encode(compressed).decode()


def game_title(rules: Rules) -> str:
    """Return the name of a game, such as "Connect Four" or "Tic-tac-toe: a line loses"."""
    title = GAME_TITLES.get(replace(rules, misere=False))
    if title is None:
        size = f"{rules.rows} \N{MULTIPLICATION SIGN} {rules.columns}"
        title = f"{size}, {rules.line} in a row"
        if rules.gravity:
            title += ", with gravity"
    return f"{title}: a line loses" if rules.misere else title


def compact_json(data: dict[str, Any]) -> str:
    """Return the data as JSON, with no spaces between its items."""
    return json.dumps(data, separators=(",", ":"))


def rules_data(rules: Rules) -> dict[str, Any]:
    """Return the rules, and the constants that all players need."""
    details = {"name": str(rules), "lines": rules.lines.tolist(), "levels": FREE_CELLS_PER_COLUMN}
    return {"rules": asdict(rules) | details, "tolerance": TIE_TOLERANCE}


def player_data(player: Player) -> dict[str, Any]:
    """Return a player as its .json file has it, plus the constants of the code that plays it."""
    if _is_played_by_heuristic(player):
        # A .json cannot hold such a player. Save a uniform one, and swap its model for the rule.
        data = to_document(replace(player, model=uniform))
        data["heuristic"] = {
            "blockProbability": player.model.compute_weights.block_probability,
            "threatBonus": THREAT_BONUS,
        }
        data["holds"] = "probabilities"
        data["layers"] = None
        return data

    data = to_document(player)
    if player.lookahead:
        data["search"] = {
            "priorGamma": PRIOR_GAMMA,
            "discount": DISCOUNT,
            "cPuct": C_PUCT,
            "firstMoveMargin": FIRST_MOVE_MARGIN,
        }
    else:
        data["coach"] = None  # only a search needs the value network
    return data


def _opponent_data(player: Player, name: str, show: bool) -> dict[str, Any]:
    """Return a player, what the page says of it, and the id under which its games are kept."""
    data = player_data(player)
    return data | introduce(player, name, show) | {"id": _digest([name, data])}


def _digest(data: Any) -> str:
    """Return a short hash of plain data."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:ID_HEX_DIGITS]


def _is_played_by_heuristic(player: Player) -> bool:
    """Return whether levels.js plays it: easy or medium, on a board too large for a table."""
    function = getattr(player.model, "compute_weights", None)
    return isinstance(function, WinOrBlock) and not fits_a_table(player.rules)


def _prepare_for_page(player: Player) -> Player:
    """Return the player as the page will play it, which for most functions is as a table."""
    if _is_played_by_heuristic(player):
        return player
    return with_saveable_model(player)


def _number_repeats(names: Sequence[str]) -> list[str]:
    """Return the names with a number after each repeat, as in "L", "L (2)"."""
    counts: Counter[str] = Counter()
    numbered = []
    for name in names:
        counts[name] += 1
        if counts[name] == 1:
            numbered.append(name)
        else:
            numbered.append(f"{name} ({counts[name]})")
    return numbered


def _page_seed(seed: int | None) -> int | None:
    """Return a seed that fits the page's random number generator, or None for no seed."""
    if seed is None:
        return None
    return int(make_rng(seed).integers(SEED_LIMIT))
