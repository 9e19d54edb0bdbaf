"""How good single moves are, whether or not a player's own games come to them.

Two mistakes need no solver: passing up a win in one move, and missing a block. Where all positions
can be listed, `check_every_position` also compares each move with the solver's.
"""

from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, in_batches
from ttt_data.opponents.solver import optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import Policy, failure_probability, is_illegal_favourite, may_fail, normalise
from ttt_data.show.tables import percent
from ttt_data.system.progress import progress

# For wins and then for blocks: how often the mistake was made, and how often it could have been.
TACTIC_COUNTS = ("wins_passed_up", "wins_offered", "blocks_missed", "blocks_needed")


def urgent_moves(boards: Boards, rules: Rules) -> tuple[Flags, Flags]:
    """Return the moves that win at once, and the blocks that are needed: each (boards, cells).

    A player that can win at once has no need to block.
    """
    wins, blocks = rules.wins_and_blocks(boards)
    can_win = wins.any(axis=1, keepdims=True)
    return wins, blocks & ~can_win


def mistake_probability(is_mistake: Flags, move_probabilities: Floats) -> Floats:
    """Return, for each board, the probability of making a flagged move or no move at all."""
    wrong_move = (move_probabilities * is_mistake).sum(axis=1)
    return np.asarray(wrong_move + failure_probability(move_probabilities))


def tactics_per_board(urgent: tuple[Flags, Flags], move_probabilities: Floats) -> Floats:
    """Return what each board adds to each of `TACTIC_COUNTS`: (boards, 4).

    `urgent` is what `urgent_moves` returns. A mistake counts by its probability, so the sum of a
    column is an expected count.
    """
    columns: list[Any] = []
    for is_urgent in urgent:  # first the wins, then the blocks
        has_urgent_move = is_urgent.any(axis=1)
        other_move = mistake_probability(~is_urgent, move_probabilities)
        columns.append(np.where(has_urgent_move, other_move, 0))
        columns.append(has_urgent_move)
    return np.column_stack(columns)


def tactics_of_moves(boards: Boards, moves: Integers, rules: Rules) -> Flags:
    """Return `tactics_per_board` for moves that were really made, so that each entry is a flag."""

    def tactics_of_rows(rows: Any) -> Flags:
        one_hot_moves = np.eye(rules.cells)[moves[rows]]
        return tactics_per_board(urgent_moves(boards[rows], rules), one_hot_moves) > 0

    all_rows: Any = np.arange(len(boards))
    return in_batches(tactics_of_rows, all_rows)


def named_counts(counts: Floats | Integers) -> dict[str, Any]:
    """Return the four totals by name. Those of the mistakes may be expected counts, not whole."""
    wins_passed_up, wins_offered, blocks_missed, blocks_needed = counts.tolist()
    return {
        "wins_passed_up": wins_passed_up,
        "wins_offered": round(wins_offered),
        "blocks_missed": blocks_missed,
        "blocks_needed": round(blocks_needed),
    }


def describe_tactics(counts: Any, where: str = "") -> list[str]:
    """Return a sentence on the wins and one on the blocks, but none on what never came up.

    `counts` is a dict or a table's row with the keys of `TACTIC_COUNTS`. `where` says where the
    positions were counted, such as " in its games".
    """
    lines = []
    if counts["wins_offered"]:
        how_often = _how_often(counts["wins_passed_up"], counts["wins_offered"], where)
        lines.append(f"When it can win in one move, it misses the win {how_often}.")
    if counts["blocks_needed"]:
        how_often = _how_often(counts["blocks_missed"], counts["blocks_needed"], where)
        lines.append(f"When it must block, it misses the block {how_often}.")
    return lines


def _how_often(mistakes: float, positions: int, where: str) -> str:
    """Return text such as "11.2% of the time (over 2,358 positions)"."""
    noun = "position" if positions == 1 else "positions"
    return f"{percent(mistakes / positions)} of the time (over {positions:,} {noun}{where})"


def check_every_position(player: Policy, rules: Rules) -> tuple[Floats, Floats]:
    """Compare the player's moves with the solver's, in all unfinished positions.

    Return the probability of an optimal move in each of them, in the order of the position graph,
    and the four totals that `TACTIC_COUNTS` names.
    """
    graph = position_graph(rules)
    optimal_probabilities = []
    tactic_counts = np.zeros(len(TACTIC_COUNTS))

    for _, positions in progress(list(graph.batches()), "Checking every position"):
        boards = graph.boards[positions]
        is_legal = rules.legal(boards)
        is_mistake = is_legal & ~optimal_moves(positions, rules)
        wins, blocks = urgent_moves(boards, rules)
        is_urgent = wins | blocks

        # Asking the player takes time, so it is asked only where it can go wrong.
        # Elsewhere any move will do, and a random one stands in for its answer.
        can_miss_urgent_move = is_urgent.any(axis=1) & (is_legal != is_urgent).any(axis=1)
        can_go_wrong = is_mistake.any(axis=1) | can_miss_urgent_move | may_fail(player)
        move_probabilities = normalise(is_legal)
        if can_go_wrong.any():
            move_probabilities[can_go_wrong] = player(boards[can_go_wrong])

        optimal_probabilities.append(1 - mistake_probability(is_mistake, move_probabilities))
        tactic_counts += tactics_per_board((wins, blocks), move_probabilities).sum(axis=0)

    return np.concatenate(optimal_probabilities), tactic_counts


def count_illegal_choices(player: Player, boards: Boards) -> int | None:
    """Return on how many boards the model's first choice is illegal, before the player masks it.

    A search has no such choice, and a model that varies cannot be asked again. Both give None.
    """
    if player.model.searches or not player.model.is_deterministic:
        return None
    if len(boards) == 0:
        return 0

    def prefers_illegal(batch: Boards) -> Flags:
        outputs = player.model.outputs(batch)
        return np.asarray(is_illegal_favourite(outputs, player.rules.legal(batch)).any(axis=1))

    return int(in_batches(prefers_illegal, boards).sum())
