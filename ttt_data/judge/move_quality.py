"""How good a player's moves are in every position, whether or not its own games get there."""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Flags, Floats, Rules, in_batches
from ttt_data.judge.tactics import (
    TACTIC_COUNTS,
    mistake_probability,
    tactics_per_board,
    urgent_moves,
)
from ttt_data.opponents.solver import optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import Policy, is_illegal_favourite, may_fail, normalise
from ttt_data.system.progress import progress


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
    if player.searches or not player.model.is_deterministic:
        return None
    if len(boards) == 0:
        return 0

    def prefers_illegal(batch: Boards) -> Flags:
        outputs = player.model.outputs(batch)
        return np.asarray(is_illegal_favourite(outputs, player.rules.legal(batch)).any(axis=1))

    return int(in_batches(prefers_illegal, boards).sum())
