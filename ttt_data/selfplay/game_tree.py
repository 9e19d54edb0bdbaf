"""Play out every game that two policies can produce, so that results need no sampling.

The games are built forward, one ply at a time. Games that reach the same position share it, so
the work grows with the number of positions and not of games. Rewards then flow backward.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ttt_data.game.rules import Boards, Floats, Integers, Rules, X, in_batches, mover_at, place
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.game.symmetry import canonical, unique_boards
from ttt_data.policy import Policy, failure_probability, random_policy

# Takes finished boards, and returns what each is worth: (boards,).
Reward = Callable[[Boards], Floats]

NO_PARENT = -1  # the parent of a position at which a game starts


@dataclass(frozen=True)
class _Ply:
    """The positions with the same number of marks. A position is an index into `boards`."""

    boards: Boards  # (positions, cells), all different
    finished: Integers  # the positions in which the game is over
    failed: Integers  # the positions in which an agent may fail to move

    # The two ways into this ply.
    arrivals: Integers  # for each move of the ply before, the position to which it leads
    start_indices: Integers  # which of the tree's starting boards belong to this ply
    start_positions: Integers  # the position of each of those

    # The moves out of it.
    parents: Integers  # for each move, the position in which it is made
    probabilities: Floats  # for each move, how likely the policy is to make it


class GameTree:
    """All the games between `x` and `o` that go on from the boards in `starts`.

    With `use_symmetries`, the players see each board in its canonical orientation, so that games
    which are rotations or mirror images of each other are played once.
    """

    def __init__(
        self, x: Policy, o: Policy, starts: Boards, rules: Rules, *, use_symmetries: bool = False
    ) -> None:
        self._plies: list[_Ply] = []
        self._n_starts = len(starts)
        ply_of_start = np.count_nonzero(starts, axis=1)

        boards = rules.empty(0)  # the boards after each move of the ply before
        for ply in range(rules.cells + 1):
            # Add the games that start here, and merge all that are in the same position.
            n_arrivals = len(boards)
            start_indices = np.flatnonzero(ply_of_start == ply)
            boards = np.concatenate([boards, starts[start_indices]])
            if use_symmetries:
                boards = canonical(boards, rules)
            boards, positions = unique_boards(boards)

            # Follow every move that the policy might make.
            is_finished = in_batches(rules.finished, boards)
            unfinished = np.flatnonzero(~is_finished)
            policy = x if mover_at(ply) == X else o
            probabilities = in_batches(policy, boards[unfinished])
            rows, moves = np.nonzero(probabilities)
            parents = unfinished[rows]

            self._plies.append(
                _Ply(
                    boards=boards,
                    finished=np.flatnonzero(is_finished),
                    failed=unfinished[failure_probability(probabilities) > 0],
                    arrivals=positions[:n_arrivals],
                    start_indices=start_indices,
                    start_positions=positions[n_arrivals:],
                    parents=parents,
                    probabilities=probabilities[rows, moves],
                )
            )
            boards = place(boards[parents], moves)

    def expected_reward(self, reward: Reward) -> Floats:
        """Return the expected reward of a game from each start: (starts,)."""
        values = self._back_up(reward, weighted=True)
        return self._values_at_starts(values)

    def count_games(self) -> int:
        """Count the different games. Games that share an ending still count separately."""
        counts = self._back_up(lambda boards: np.ones(len(boards)), weighted=False)
        return int(self._values_at_starts(counts).sum())

    def positions(self) -> Boards:
        """Return every position of the games once, finished ones too."""
        return np.concatenate([ply.boards for ply in self._plies])

    def positions_leading_to(self, reward: Reward) -> Boards:
        """Return the positions, finished ones too, from which some game earns a reward."""
        totals = self._back_up(reward, weighted=False)
        boards = [ply.boards[total > 0] for ply, total in zip(self._plies, totals, strict=True)]
        return np.concatenate(boards)

    def shortest_games(self, reward: Reward, count: int) -> list[Boards]:
        """Return up to `count` games that earn a reward, or end in an agent's failure to move.

        The shortest come first, and among those the likeliest. Each game is its boards in order.
        Only the likeliest path to each final position is given, as in the Viterbi algorithm.
        """
        games: list[Boards] = []
        best_parents: list[Integers] = []  # by ply and position: where its likeliest path came from

        # For each move of the ply before: where it was made, and the probability of its path.
        parents: Integers = np.zeros(0, dtype=np.intp)
        move_probabilities: Floats = np.zeros(0)

        for depth, ply in enumerate(self._plies):
            path_probabilities, came_from = _likeliest_paths(ply, parents, move_probabilities)
            best_parents.append(came_from)

            is_rewarded = reward(ply.boards[ply.finished]) > 0
            endings = np.append(ply.finished[is_rewarded], ply.failed)
            likeliest_first = endings[np.argsort(-path_probabilities[endings], kind="stable")]
            n_wanted = count - len(games)
            for position in likeliest_first[:n_wanted]:
                games.append(self._trace_back(depth, position, best_parents))
            if len(games) == count:
                break

            parents = ply.parents
            move_probabilities = path_probabilities[parents] * ply.probabilities
        return games

    def _trace_back(self, depth: int, position: int, best_parents: list[Integers]) -> Boards:
        """Return the boards of the likeliest game that ends in this position, in order of play."""
        boards = []
        while position != NO_PARENT:
            boards.append(self._plies[depth].boards[position])
            position = best_parents[depth][position]
            depth -= 1
        boards.reverse()
        return np.array(boards)

    def _back_up(self, reward: Reward, *, weighted: bool) -> list[Floats]:
        """Return the value of every position, as one array for each ply.

        A finished position is worth its reward. Any other is worth the sum over its moves, each
        times its probability if `weighted`.
        """
        values_by_ply = []
        move_values: Floats = np.zeros(0)  # the last ply has no moves
        for ply in reversed(self._plies):
            if weighted:
                move_values = move_values * ply.probabilities
            sums = np.bincount(ply.parents, weights=move_values, minlength=len(ply.boards))
            values = sums.astype(np.float64, copy=False)  # with no moves, the sums are integers
            values[ply.finished] = reward(ply.boards[ply.finished])
            values_by_ply.append(values)
            move_values = values[ply.arrivals]
        values_by_ply.reverse()
        return values_by_ply

    def _values_at_starts(self, values_by_ply: list[Floats]) -> Floats:
        """Pick out the value of each starting board: (starts,)."""
        start_values = np.zeros(self._n_starts)
        for ply, values in zip(self._plies, values_by_ply, strict=True):
            start_values[ply.start_indices] = values[ply.start_positions]
        return start_values


def _likeliest_paths(
    ply: _Ply, parents: Integers, move_probabilities: Floats
) -> tuple[Floats, Integers]:
    """Return the probability of the likeliest path to each position, and the position before."""
    # A game that starts at this ply is one more way in, with probability 1.
    n_starts = len(ply.start_positions)
    positions = np.concatenate([ply.arrivals, ply.start_positions])
    probabilities = np.concatenate([move_probabilities, np.ones(n_starts)])
    parents = np.concatenate([parents, np.full(n_starts, NO_PARENT)])

    best_probabilities = np.zeros(len(ply.boards))
    np.maximum.at(best_probabilities, positions, probabilities)

    is_best = probabilities == best_probabilities[positions]
    best_parents = np.zeros(len(ply.boards), dtype=np.intp)
    best_parents[positions[is_best]] = parents[is_best]
    return best_probabilities, best_parents


def every_reply(player: Policy, seat: int, rules: Rules) -> GameTree:
    """Return the games of `player`, in this seat, against an opponent who tries every reply."""
    check_can_try_every_reply(rules)
    return against_random(player, seat, rules.empty(), rules)


def against_random(
    player: Policy, seat: int, starts: Boards, rules: Rules, *, use_symmetries: bool = False
) -> GameTree:
    """Return all the games of `player`, in this seat, against U from these boards on."""
    opponent = random_policy(rules)
    x = player if seat == X else opponent
    o = opponent if seat == X else player
    return GameTree(x, o, starts, rules, use_symmetries=use_symmetries)


def check_can_try_every_reply(rules: Rules) -> None:
    """Raise a ValueError if the board is too large for `every_reply`."""
    check_can_be_listed(rules, "has too many games to try every reply", "Sample games instead.")


def won_by(seat: int, rules: Rules) -> Reward:
    """Return the reward that is 1 for a game that this seat has won, and otherwise 0."""
    return lambda boards: (rules.winners(boards) == seat).astype(np.float64)
