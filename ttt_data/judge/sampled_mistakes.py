"""Lost games and mistakes where not every reply can be tried: those seen in sampled games."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Integers, O, Rules, X, place
from ttt_data.game.sizes import endgame_size
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import MINUTE, GamePairs, play_match
from ttt_data.judge.scores import baseline_search
from ttt_data.judge.tactics import TACTIC_COUNTS, tactics_of_moves
from ttt_data.opponents.heuristic import search_moves
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Games

GAMES = 50  # per seat and opponent
VARIETY = 0.1  # the share of the search's moves that are random, so that the games differ
MAX_SEARCHED = 300  # endgames


def sample_games(player: Player, rng: np.random.Generator) -> GamePairs:
    """From the empty board: against U, who leaves it wins to take, and against a search."""
    search = baseline_search(player.rules)
    opponents = [replace(search, name="U", gamma=0), replace(search, randomness=VARIETY)]
    batches = [
        pairs
        for each in opponents
        for pairs in play_match(player, each, None, 0, rng, MINUTE / 4, GAMES)
    ]
    return join_pairs(batches)


def join_pairs(batches: list[GamePairs]) -> GamePairs:
    as_x, as_o = (Games.join(seat) for seat in zip(*batches, strict=True))
    return as_x, as_o


def forfeited_boards(pairs: GamePairs) -> list[str]:
    """The last board of each game that the player lost by making no move."""
    lost = [
        games.boards()[games.winners == -seat, -1]
        for seat, games in zip((X, O), pairs, strict=True)
    ]
    endings = np.concatenate(lost)
    return board_texts(endings[~pairs[0].rules.finished(endings)]) if len(endings) else []


def count_tactics(pairs: GamePairs) -> dict[str, int]:
    counts = tactics_of_moves(*_turns(pairs), pairs[0].rules).sum(axis=0)
    return dict(zip(TACTIC_COUNTS, counts.astype(int).tolist(), strict=True))


def _turns(pairs: GamePairs) -> tuple[Boards, Integers]:
    boards, moves = zip(pairs[0].turns(X), pairs[1].turns(O), strict=True)
    return np.concatenate(boards), np.concatenate(moves)


def shortest_losses(pairs: GamePairs, count: int, failures: dict[str, str]) -> list[LostGame]:
    found = []
    for seat, games in zip((X, O), pairs, strict=True):
        lost = games[np.flatnonzero(games.winners == -seat)]
        moves = (tuple(game[game >= 0].tolist()) for game in lost.moves)
        endings = dict(zip(moves, board_texts(lost.boards()[:, -1]), strict=True))
        for game in sorted(endings, key=len)[:count]:
            fault = failures.get(endings[game], "")
            found.append(LostGame(SEAT_NAMES[seat], game, None, games.rules, fault))
    return found


def find_mistakes(pairs: GamePairs, count: int, searched: int = MAX_SEARCHED) -> list[Mistake]:
    """The commonest of each kind. Near the end of a game, a search to the end proves them."""
    rules, (boards, moves) = pairs[0].rules, _turns(pairs)
    passed, _, missed, _ = tactics_of_moves(boards, moves, rules).T > 0
    kinds = np.select([passed, missed], ["passed up a win", "missed block"], "").astype(object)
    proved = np.zeros(len(boards), dtype=bool)
    late = np.count_nonzero(boards == EMPTY, axis=1) <= endgame_size(rules)
    for row in np.flatnonzero(late)[:searched]:
        results = np.sign(search_moves(boards[[row]], rules.cells, rules)[0])
        proved[row] = results[moves[row]] < results.max()
        if proved[row] and not kinds[row]:
            kinds[row] = "throws away a win" if results.max() > 0 else "throws away a draw"

    mistakes = []
    for kind in dict.fromkeys(kinds[kinds != ""]):
        rows = np.flatnonzero(kinds == kind)
        for row, times in _commonest(boards[rows], moves[rows], rules, count):
            [text], share = board_texts(boards[[rows[row]]]), times / len(pairs[0])
            move, is_proved = int(moves[rows[row]]), bool(proved[rows[row]])
            mistakes.append(Mistake(text, move, kind, None, share, rules, is_proved))
    return mistakes


def _commonest(boards: Boards, moves: Integers, rules: Rules, count: int) -> list[tuple[int, int]]:
    """A row for each, and how often it was made. Mirror images are one."""
    keys = board_texts(canonical(place(boards, moves), rules))
    return [(keys.index(key), times) for key, times in Counter(keys).most_common(count)]
