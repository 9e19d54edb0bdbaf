"""Monte Carlo tree search, on many positions at once.

Each round grows every tree by one node: select a path, expand its end, and back the value up. A
guide values the new positions: random games in UCT, a network in PUCT. Results that are certain
are passed up as proofs, and never searched again.
"""

from collections.abc import Callable

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, in_batches, movers, place
from ttt_data.system.checks import check_whole_number

# Unfinished boards -> a prior (boards, cells), and each board's value for its mover (boards,).
Guide = Callable[[Boards], tuple[Floats, Floats]]
# Priors and visits (nodes, choices) -> how much each move is favoured for being little tried.
Bonus = Callable[[Floats, Floats], Floats]
# A step of the paths: the trees that go so deep, and the edge that each of them takes.
Step = tuple[Integers, Integers]

MAX_SIMULATIONS = 10_000
MAX_EDGES = 3_000_000  # held at once: about 100 MB
DISCOUNT = 0.99  # per move, so that a quick win is better than a slow one
C_PUCT = 1.5  # PUCT's c


def uct(priors: Floats, visits: Floats) -> Floats:
    """Try every move once, and then by its upper confidence bound (Kocsis and Szepesvari)."""
    doubt = np.sqrt(np.log(1 + visits.sum(axis=1, keepdims=True)) / np.maximum(visits, 1))
    return np.where(visits > 0, 2 * doubt, 100 + priors)


def puct(priors: Floats, visits: Floats) -> Floats:
    """AlphaZero's rule: a move is tried in proportion to its prior."""
    patience = np.sqrt(1 + visits.sum(axis=1, keepdims=True))
    return np.asarray(C_PUCT * priors * patience / (1 + visits))


def search(boards: Boards, rules: Rules, guide: Guide, bonus: Bonus, simulations: int) -> Floats:
    """How often each move was visited, among those that are not known to be worse."""

    def search_some(roots: Boards) -> Floats:
        forest = Forest(roots, rules, guide, simulations)
        for _ in range(simulations):
            trees = np.flatnonzero(~forest.is_settled(np.arange(len(roots))))
            if not len(trees):
                break
            path, ends = forest.select(trees, bonus)
            forest.back_up(path, forest.expand(ends))
        return np.asarray(rules.per_cell(forest.verdicts(len(roots))) * rules.legal(roots))

    return in_batches(search_some, boards, max(1, MAX_EDGES // (simulations * rules.choices)))


class Forest:
    """A tree for each root. The roots are the first nodes, and node n has a row in every array.

    An edge is a move from a node: a place in those arrays, flattened. Values are for the mover.
    """

    def __init__(self, roots: Boards, rules: Rules, guide: Guide, simulations: int) -> None:
        self.rules, self.guide, self.size = rules, guide, 0
        self.boards = rules.empty(len(roots) * (simulations + 1))
        shape = len(self.boards), rules.choices
        self.priors, self.visits, self.means = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        self.children = np.zeros(shape, dtype=np.int32)  # 0 until the move has been tried
        self.proved = np.zeros(shape, dtype=bool)  # where the mean is certain, or the move illegal
        self.add(roots)
        wins = np.nonzero(rules.per_choice(rules.wins_and_blocks(roots)[0]))
        self.means[wins], self.proved[wins] = 1, True  # so that none is ever passed up

    def add(self, boards: Boards) -> Floats:
        """Make nodes of unfinished boards, and give their values."""
        priors, values = self.guide(boards)
        legal = self.rules.per_choice(self.rules.legal(boards))
        new, self.size = slice(self.size, self.size + len(boards)), self.size + len(boards)
        self.boards[new], self.priors[new] = boards, self.rules.per_choice(priors)
        # Until it is tried, a move is taken to be as good as its position.
        self.means[new], self.proved[new] = np.where(legal, values[:, None], -np.inf), ~legal
        return values

    def select(self, trees: Integers, bonus: Bonus) -> tuple[list[Step], Integers]:
        """Go down each tree to an untried move or a proved draw. Gives steps, and last edges."""
        path, ends = list[Step](), np.zeros(len(trees), dtype=np.intp)
        going, nodes = np.arange(len(trees)), trees
        while len(nodes):
            means = self.means[nodes]
            scores = means + bonus(self.priors[nodes], self.visits[nodes])
            scores[self.proved[nodes] & (means < 0)] = -np.inf
            ends[going] = edges = nodes * self.rules.choices + scores.argmax(axis=1)
            path.append((going, edges))
            children = self.children.take(edges) * ~self.proved.take(edges)
            going, nodes = going[children > 0], children[children > 0]
        return path, ends

    def expand(self, edges: Integers) -> Floats:
        """Make these moves, and give what each seems to be worth: (trees,)."""
        rules, (nodes, choices) = self.rules, np.divmod(edges, self.rules.choices)
        before = self.boards[nodes]
        after = place(before, rules.landing(rules.legal(before), choices))
        winners = rules.winners(after)
        values = (winners * movers(before)).astype(np.float64)
        is_certain = (winners != 0) | after.all(axis=1) | self.proved.take(edges)
        self.means.put(edges[is_certain], values[is_certain])
        self.proved.put(edges, is_certain)
        if len(new := np.flatnonzero(~is_certain)):
            self.children.put(edges[new], self.size + np.arange(len(new)))
            values[new] = -DISCOUNT * self.add(after[new])
        return values

    def back_up(self, path: list[Step], values: Floats) -> None:
        """Mix each value into the means along its path, from the end. The side flips each step."""
        for going, edges in reversed(path):
            visits, means = self.visits.take(edges) + 1, self.means.take(edges)
            self.visits.put(edges, visits)
            self.means.put(edges, means + (values[going] - means) / visits)
            values[going] *= -DISCOUNT
        self.prove(path)

    def prove(self, path: list[Step]) -> None:
        """A move that leads to a settled position is certain too."""
        if not any(self.proved.take(edges).any() for _, edges in path):
            return
        for _, edges in reversed(path):
            children = self.children.take(edges)
            found = (children > 0) & self.is_settled(children)
            best = np.where(self.proved[children[found]], self.means[children[found]], -np.inf)
            self.means.put(edges[found], -DISCOUNT * best.max(axis=1))
            self.proved.put(edges[found], True)

    def is_settled(self, nodes: Integers) -> Flags:
        """Whether one move is proved to win, or all are proved."""
        proved = self.proved[nodes]
        return np.asarray(proved.all(axis=1) | (proved & (self.means[nodes] > 0)).any(axis=1))

    def verdicts(self, n_roots: int) -> Floats:
        """The roots' visits, with ties broken by the prior. A proved win or loss overrules them."""
        known = np.where(self.proved[:n_roots], self.means[:n_roots], 0)
        is_best = known == known.max(axis=1, keepdims=True)
        return np.asarray((self.visits[:n_roots] + self.priors[:n_roots] + 1e-9) * is_best)


def check_simulations(count: int) -> None:
    check_whole_number("The number of simulations in a search", count, low=1, high=MAX_SIMULATIONS)


def search_batch_size(simulations: int) -> int:
    """How many boards cost little more than one, and still take only a moment."""
    return min(50, 50_000 // simulations)
