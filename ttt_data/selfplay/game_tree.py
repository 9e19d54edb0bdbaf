"""Play out every game that two policies can produce. Games that meet share the rest of the work."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ttt_data.game.rules import Boards, Floats, Integers, Rules, X, in_batches, place
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.game.symmetry import canonical, unique_boards
from ttt_data.policy import Policy, failure_probability, random_policy

# Finished boards -> what each is worth.
Reward = Callable[[Boards], Floats]


@dataclass(frozen=True)
class _Ply:
    boards: Boards  # the distinct positions
    finished: Integers  # which of them end the game
    failed: Integers  # and where an agent may fail to move
    arrivals: Integers  # where each move of the last ply leads
    starts: Integers  # which starts begin at this ply
    start_places: Integers  # and where each of those stands
    parents: Integers  # for each move made here, its position
    chances: Floats  # and its probability


class GameTree:
    """All the games between `x` and `o` that go on from the boards in `starts`.

    With `turned`, the players see each board in its canonical orientation, so that mirrored games
    are played once.
    """

    def __init__(
        self, x: Policy, o: Policy, starts: Boards, rules: Rules, *, turned: bool = False
    ) -> None:
        self._plies: list[_Ply] = []
        self._n_starts = len(starts)
        start_plies = np.count_nonzero(starts, axis=1)
        boards = rules.empty(0)
        for ply in range(rules.cells + 1):
            joining = np.flatnonzero(start_plies == ply)
            n_moves = len(boards)
            boards = np.concatenate([boards, starts[joining]])
            if turned:
                boards = canonical(boards, rules)
            boards, places = unique_boards(boards)
            arrivals, start_places = np.split(places, [n_moves])
            over = in_batches(rules.finished, boards)
            live = np.flatnonzero(~over)
            chances = in_batches(o if ply % 2 else x, boards[live])
            rows, moves = np.nonzero(chances)
            parents, ends = (
                live[rows],
                (np.flatnonzero(over), live[failure_probability(chances) > 0]),
            )
            moving = parents, chances[rows, moves]
            self._plies.append(_Ply(boards, *ends, arrivals, joining, start_places, *moving))
            boards = place(boards[parents], moves)

    def expected(self, reward: Reward) -> Floats:
        """The mean reward of the games from each start."""
        return self._at_starts(self._back_up(reward, weighted=True))

    def count_games(self) -> int:
        """The number of different games, counted in full even where they share an ending."""
        counts = self._back_up(lambda boards: np.ones(len(boards)), weighted=False)
        return int(self._at_starts(counts).sum())

    def leading_to(self, reward: Reward) -> Boards:
        """The positions, finished ones too, from which some game earns a reward."""
        counts = self._back_up(reward, weighted=False)
        return np.concatenate(
            [ply.boards[count > 0] for ply, count in zip(self._plies, counts, strict=True)]
        )

    def shortest_games(self, reward: Reward, count: int) -> list[Boards]:
        """Games that earn a reward or end in a failure: the shortest first, then the likeliest.

        Each is its boards in order. Only the likeliest way to each final position is given.
        """
        games: list[Boards] = []
        came_from: list[Integers] = []
        inflow: Floats = np.zeros(0)  # the chance of each move into this ply
        sources: Integers = np.zeros(0, dtype=np.intp)  # and where it was made
        for depth, ply in enumerate(self._plies):
            inflow = np.concatenate([inflow, np.ones(len(ply.starts))])
            sources = np.concatenate([sources, np.full(len(ply.starts), -1)])
            places = np.concatenate([ply.arrivals, ply.start_places])
            best = np.zeros(len(ply.boards))
            np.maximum.at(best, places, inflow)
            likeliest = inflow == best[places]
            came_from.append(np.zeros(len(best), dtype=np.intp))
            came_from[-1][places[likeliest]] = sources[likeliest]

            ends = np.append(ply.finished[reward(ply.boards[ply.finished]) > 0], ply.failed)
            for position in ends[np.argsort(-best[ends], kind="stable")][: count - len(games)]:
                path, step = [], depth
                while position >= 0:
                    path.append(self._plies[step].boards[position])
                    position, step = came_from[step][position], step - 1
                games.append(np.array(path[::-1]))
            if len(games) == count:
                break
            inflow, sources = best[ply.parents] * ply.chances, ply.parents
        return games

    def _back_up(self, reward: Reward, *, weighted: bool) -> list[Floats]:
        values, after_moves = [], np.zeros(0)
        for ply in reversed(self._plies):
            gains = after_moves * ply.chances if weighted else after_moves
            here = np.bincount(ply.parents, gains, len(ply.boards)).astype(np.float64)
            here[ply.finished] = reward(ply.boards[ply.finished])
            after_moves = here[ply.arrivals]
            values.append(here)
        return values[::-1]

    def _at_starts(self, values: list[Floats]) -> Floats:
        found = np.zeros(self._n_starts)
        for ply, here in zip(self._plies, values, strict=True):
            found[ply.starts] = here[ply.start_places]
        return found


def every_reply(player: Policy, seat: int, rules: Rules) -> GameTree:
    """The games of `player` against an opponent who tries every reply."""
    check_can_try_every_reply(rules)
    x, o = (player, random_policy(rules)) if seat == X else (random_policy(rules), player)
    return GameTree(x, o, rules.empty(), rules)


def check_can_try_every_reply(rules: Rules) -> None:
    check_can_be_listed(rules, "has too many games to try every reply", "Sample games instead.")


def won_by(seat: int, rules: Rules) -> Reward:
    return lambda boards: (rules.winners(boards) == seat).astype(np.float64)
