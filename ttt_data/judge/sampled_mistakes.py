"""Find a player's lost games and mistakes in sampled games, where not every reply can be tried."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Flags, Integers, O, Rules, X, place
from ttt_data.game.sizes import max_endgame_cells
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import MATCH_SECONDS, GamePairs, play_match
from ttt_data.judge.scores import baseline_search
from ttt_data.judge.tactics import named_counts, tactics_of_moves
from ttt_data.opponents.heuristic import search_move_values
from ttt_data.players.player import Player
from ttt_data.selfplay.finished_games import Games

GAMES_PER_SEAT = 50  # against each of the two opponents
SECONDS_PER_OPPONENT = MATCH_SECONDS / 4
SEARCH_RANDOMNESS = 0.1  # the share of the search's moves that are random, so that games differ
MAX_SEARCHED_ENDGAMES = 300


def sample_games(player: Player, rng: np.random.Generator) -> GamePairs:
    """Play from the empty board against U, who leaves it wins to take, and against a search."""
    search = baseline_search(player.rules)
    random_player = replace(search, name="U", gamma=0)  # at gamma 0, all moves are equally likely
    varied_search = replace(search, randomness=SEARCH_RANDOMNESS)

    batches: list[GamePairs] = []
    for opponent in (random_player, varied_search):
        batches += play_match(
            player,
            opponent,
            games=None,
            openings=0,
            rng=rng,
            seconds=SECONDS_PER_OPPONENT,
            default_games=GAMES_PER_SEAT,
        )
    return join_pairs(batches)


def join_pairs(batches: list[GamePairs]) -> GamePairs:
    """Join several batches of games into one."""
    batches_as_x, batches_as_o = zip(*batches, strict=True)
    return Games.join(batches_as_x), Games.join(batches_as_o)


def forfeited_boards(pairs: GamePairs) -> list[str]:
    """Return the last board of each game that the player lost by making no move."""
    as_x, as_o = pairs
    lost_as_x = as_x.boards()[as_x.winners == O, -1]
    lost_as_o = as_o.boards()[as_o.winners == X, -1]
    last_boards = np.concatenate([lost_as_x, lost_as_o])
    if len(last_boards) == 0:
        return []

    # A game that was lost on an unfinished board was forfeited.
    is_finished = as_x.rules.finished(last_boards)
    return board_texts(last_boards[~is_finished])


def count_tactics(pairs: GamePairs) -> dict[str, int]:
    """Return the `TACTIC_COUNTS` of the player's moves in these games."""
    boards, moves = _own_turns(pairs)
    return named_counts(tactics_of_moves(boards, moves, pairs[0].rules).sum(axis=0))


def shortest_losses(pairs: GamePairs, count: int, failures: dict[str, str]) -> list[LostGame]:
    """Return up to `count` different games that the player lost as X, then as O, shortest first.

    `failures` says, by board, what an agent did there instead of moving.
    """
    lost_games = []
    for seat, games in zip((X, O), pairs, strict=True):
        lost = games[np.flatnonzero(games.winners == -seat)]
        last_boards = board_texts(lost.boards()[:, -1])

        faults = {}  # by the moves of the game, so that a repeated game is listed once
        for padded_moves, last_board in zip(lost.moves, last_boards, strict=True):
            moves = tuple(padded_moves[padded_moves >= 0].tolist())
            faults[moves] = failures.get(last_board, "")

        for moves in sorted(faults, key=len)[:count]:
            fault = faults[moves]
            game = LostGame(SEAT_NAMES[seat], moves, chance=None, rules=games.rules, fault=fault)
            lost_games.append(game)
    return lost_games


def find_mistakes(
    pairs: GamePairs, count: int, max_searches: int = MAX_SEARCHED_ENDGAMES
) -> list[Mistake]:
    """Return the player's commonest mistakes in these games, up to `count` of each kind.

    Up to `max_searches` of its moves near the end of a game are checked by a search to the end.
    """
    rules = pairs[0].rules
    games_per_seat = len(pairs[0])
    boards, moves = _own_turns(pairs)
    kinds, is_proved = _classify_moves(boards, moves, rules, max_searches)

    mistakes = []
    kinds_found = dict.fromkeys(kinds[kinds != ""])  # each kind once, in order of appearance
    for kind in kinds_found:
        rows = np.flatnonzero(kinds == kind)
        for index, times_made in _commonest_moves(boards[rows], moves[rows], rules, count):
            row = rows[index]
            mistake = Mistake(
                board=board_texts(boards[[row]])[0],
                move=int(moves[row]),
                kind=kind,
                chance=None,
                frequency=times_made / games_per_seat,
                rules=rules,
                proved=bool(is_proved[row]),
            )
            mistakes.append(mistake)
    return mistakes


def _own_turns(pairs: GamePairs) -> tuple[Boards, Integers]:
    """Return the boards on which the player moved, in either seat, and its moves there."""
    as_x, as_o = pairs
    x_boards, x_moves = as_x.turns(X)
    o_boards, o_moves = as_o.turns(O)
    return np.concatenate([x_boards, o_boards]), np.concatenate([x_moves, o_moves])


def _classify_moves(
    boards: Boards, moves: Integers, rules: Rules, max_searches: int
) -> tuple[NDArray[np.object_], Flags]:
    """Return each move's kind of mistake, or "" if none is seen, and whether a search proved it."""
    passes_up_win, _, misses_block, _ = tactics_of_moves(boards, moves, rules).T
    kinds = np.full(len(boards), "", dtype=object)
    kinds[passes_up_win] = "passed up a win"
    kinds[misses_block] = "missed block"

    is_proved = np.zeros(len(boards), dtype=bool)
    empty_cells = np.count_nonzero(boards == EMPTY, axis=1)
    endgames = np.flatnonzero(empty_cells <= max_endgame_cells(rules))
    for row in endgames[:max_searches]:
        [values] = search_move_values(boards[[row]], rules.cells, rules)  # to the end of the game
        results = np.sign(values)  # of each move, with best play: 1 wins, 0 draws, -1 loses
        best_result = results.max()
        is_proved[row] = results[moves[row]] < best_result
        if is_proved[row] and kinds[row] == "":
            kinds[row] = "throws away a win" if best_result > 0 else "throws away a draw"
    return kinds, is_proved


def _commonest_moves(
    boards: Boards, moves: Integers, rules: Rules, count: int
) -> list[tuple[int, int]]:
    """Return the `count` commonest moves, each as its first row and how often it was made.

    Moves count as the same if they lead to the same board, or to a rotation or reflection of it.
    """
    boards_after = board_texts(canonical(place(boards, moves), rules))
    commonest = Counter(boards_after).most_common(count)
    return [(boards_after.index(board), times_made) for board, times_made in commonest]
