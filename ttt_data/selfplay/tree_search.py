"""Monte Carlo tree search (MCTS), on a batch of boards at once.

Each board is the root of its own tree. A node is a position, and an edge is a move from it. An
edge has a prior P, which is a first guess at how promising the move is. It also has a visit count
N, and a mean value Q for the side that makes the move, from -1 (a loss) to +1 (a win). One
simulation takes four steps, in all the trees together:

1. Selection. From the root, follow the edge with the highest Q + exploration bonus, until an edge
   has no node at its end yet.
2. Expansion. Make that move, and add the new position as a node.
3. Evaluation. Estimate the value of the new position, and the priors of its moves.
4. Backup. Count a visit on each edge of the path, and average the value into its Q.

Good moves gather the most visits, so the visit counts at the root are the answer.

There are two formulas for the bonus. `puct`, with a network to evaluate, gives the search of
AlphaZero (Silver et al., 2018). `uct`, with random games to evaluate, gives the upper confidence
bounds for trees of Kocsis and Szepesvari (2006).

As in MCTS-Solver (Winands et al., 2008), a move whose result is certain is marked as proved. Its Q
is then exact, and nothing below it is searched again. A node whose result is certain is solved.
"""

from collections.abc import Callable

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, in_batches, movers, place
from ttt_data.system.checks import check_whole_number

# Takes unfinished boards. Returns priors (boards, cells), and values for the movers (boards,).
Evaluator = Callable[[Boards], tuple[Floats, Floats]]
# Takes priors and visit counts. Returns a bonus for each move. All three are (nodes, choices).
ExplorationBonus = Callable[[Floats, Floats], Floats]
# For each depth from the roots down: which of the paths go that deep, and the edge that each takes.
SearchPaths = list[tuple[Integers, Integers]]

C_PUCT = 1.5  # the exploration constant of PUCT
C_UCT = 2  # the exploration constant of UCT
UNTRIED_BONUS = 100  # in UCT, more than any tried move can score
DISCOUNT = 0.99  # per move, so that a quick win is better than a slow one
MIN_MOVE_WEIGHT = 1e-9  # so that a move with no visits and no prior can still be played
FIRST_MOVE_MARGIN = 0.5  # wide, since a game that starts differently stays different

MAX_SIMULATIONS = 10_000
MAX_EDGES_IN_MEMORY = 3_000_000  # about 100 MB
MAX_BOARDS_PER_SEARCH = 50
MAX_SIMULATIONS_OVER_ALL_BOARDS = 50_000


def puct(priors: Floats, visits: Floats) -> Floats:
    """Return AlphaZero's exploration bonus: high for a move with a high prior and few visits."""
    parent_visits = 1 + visits.sum(axis=1, keepdims=True)
    return np.asarray(C_PUCT * priors * np.sqrt(parent_visits) / (1 + visits))


def uct(priors: Floats, visits: Floats) -> Floats:
    """Return UCT's exploration bonus, which turns Q into an upper confidence bound.

    Every move is first tried once, in the order of the priors.
    """
    parent_visits = 1 + visits.sum(axis=1, keepdims=True)
    uncertainty = np.sqrt(np.log(parent_visits) / np.maximum(visits, 1))
    return np.where(visits > 0, C_UCT * uncertainty, UNTRIED_BONUS + priors)


def search(
    boards: Boards,
    rules: Rules,
    evaluate: Evaluator,
    bonus: ExplorationBonus,
    simulations: int,
    margin: float = 0,
) -> Floats:
    """Search from each unfinished board, and return a weight for each move: (boards, cells).

    A move's weight is about its visit count. It is 0 if the move is illegal, or proved to be worse
    than another. `evaluate` does the evaluation step, and `bonus` is `puct` or `uct`.

    With a `margin`, the weights go by value instead, and are shared among the moves whose values
    are within that margin of the best. Visits cannot do that: nearly all of them go to one move.
    """

    def search_batch(roots: Boards) -> Floats:
        trees = SearchTrees(roots, rules, evaluate, simulations)
        if margin:
            trees.level_root_priors()
        for _ in range(simulations):
            unsolved_roots = trees.unsolved_roots()
            if len(unsolved_roots) == 0:
                break
            paths, leaf_edges = trees.select(unsolved_roots, bonus)
            values = trees.expand_and_evaluate(leaf_edges)
            trees.back_up_values(paths, values)
            trees.back_up_proofs(paths)
        weights = trees.root_weights_by_value(margin) if margin else trees.root_weights()
        return np.asarray(rules.per_cell(weights) * rules.legal(roots))

    edges_per_tree = simulations * rules.choices
    trees_per_batch = max(1, MAX_EDGES_IN_MEMORY // edges_per_tree)
    return in_batches(search_batch, boards, size=trees_per_batch)


class SearchTrees:
    """One search tree for each root, all stored in the same arrays.

    Nodes are numbered as they are added, the roots first. The arrays about edges have shape
    (nodes, choices), where a choice is a cell, or under gravity a column. An edge is known by its
    flat index, `node * choices + choice`: `array.take(edges)` reads, and `array.put` writes.
    """

    def __init__(self, roots: Boards, rules: Rules, evaluate: Evaluator, simulations: int) -> None:
        self.rules = rules
        self.evaluate = evaluate
        self.n_roots = len(roots)
        self.n_nodes = 0

        max_nodes = len(roots) * (simulations + 1)  # a simulation adds at most one node to a tree
        shape = (max_nodes, rules.choices)
        self.boards = rules.empty(max_nodes)
        self.priors = np.zeros(shape)
        self.visit_counts = np.zeros(shape)
        self.q_values = np.zeros(shape)
        self.children = np.zeros(shape, dtype=np.int32)  # 0 for none, as node 0 is nobody's child
        self.is_proved = np.zeros(shape, dtype=bool)

        self._add_nodes(roots)

        # Prove the wins in one move now, so that even the shortest search never misses one.
        winning_cells, _ = rules.wins_and_blocks(roots)
        winning_edges = np.flatnonzero(rules.per_choice(winning_cells))
        self.q_values.put(winning_edges, 1)
        self.is_proved.put(winning_edges, True)

    def level_root_priors(self) -> None:
        """Give a root's moves equal priors, so that each good one is tried enough to be valued."""
        roots = slice(self.n_roots)
        legal = self.rules.per_choice(self.rules.legal(self.boards[roots]))
        self.priors[roots] = legal / legal.sum(axis=1, keepdims=True)

    def unsolved_roots(self) -> Integers:
        """Return the roots whose result is not certain yet."""
        roots = np.arange(self.n_roots)
        return np.flatnonzero(~self._is_solved(roots))

    def select(self, roots: Integers, bonus: ExplorationBonus) -> tuple[SearchPaths, Integers]:
        """Walk down from each root to a move that is untried, or is a proved draw.

        Return the paths, and the last edge of each: (roots,).
        """
        paths: SearchPaths = []
        leaf_edges = np.zeros(len(roots), dtype=np.intp)
        active = np.arange(len(roots))  # the paths that are still going down
        nodes = roots  # where each of those is now

        while len(nodes) > 0:
            q_values = self.q_values[nodes]  # (active, choices)
            scores = q_values + bonus(self.priors[nodes], self.visit_counts[nodes])
            is_proved_loss = self.is_proved[nodes] & (q_values < 0)
            scores[is_proved_loss] = -np.inf

            edges = nodes * self.rules.choices + scores.argmax(axis=1)
            paths.append((active, edges))
            leaf_edges[active] = edges

            children = self.children.take(edges)
            goes_deeper = (children > 0) & ~self.is_proved.take(edges)
            active = active[goes_deeper]
            nodes = children[goes_deeper]
        return paths, leaf_edges

    def expand_and_evaluate(self, edges: Integers) -> Floats:
        """Make these moves, and return the value of each to the side that made it: (edges,)."""
        rules = self.rules
        parents, choices = np.divmod(edges, rules.choices)
        before = self.boards[parents]
        cells = rules.landing_cells(rules.legal(before), choices)
        after = place(before, cells)

        # A move that ends the game has an exact value, and so has a proved draw. They need no node.
        winners, finished = rules.winners_and_finished(after)
        values = (winners * movers(before)).astype(np.float64)
        is_exact = finished | self.is_proved.take(edges)
        self.q_values.put(edges[is_exact], values[is_exact])
        self.is_proved.put(edges, is_exact)

        # Every other move leads to a new node, where it is the opponent's turn.
        to_expand = np.flatnonzero(~is_exact)
        if len(to_expand) > 0:
            new_nodes = self.n_nodes + np.arange(len(to_expand))
            self.children.put(edges[to_expand], new_nodes)
            opponents_values = self._add_nodes(after[to_expand])
            values[to_expand] = -DISCOUNT * opponents_values
        return values

    def back_up_values(self, paths: SearchPaths, values: Floats) -> None:
        """Average each path's value into the Q of its edges, from the leaf up to the root."""
        for active, edges in reversed(paths):
            visit_counts = self.visit_counts.take(edges) + 1
            self.visit_counts.put(edges, visit_counts)

            q_values = self.q_values.take(edges)
            self.q_values.put(edges, q_values + (values[active] - q_values) / visit_counts)
            values[active] *= -DISCOUNT  # the move before this one was the other side's

    def back_up_proofs(self, paths: SearchPaths) -> None:
        """Prove each move on the paths that leads to a solved node, by the minimax rule."""
        has_a_proof = any(self.is_proved.take(edges).any() for _, edges in paths)
        if not has_a_proof:
            return

        for _, edges in reversed(paths):
            children = self.children.take(edges)
            has_solved_child = (children > 0) & self._is_solved(children)
            proved_edges = edges[has_solved_child]
            solved = children[has_solved_child]

            replies = np.where(self.is_proved[solved], self.q_values[solved], -np.inf)
            self.q_values.put(proved_edges, -DISCOUNT * replies.max(axis=1))
            self.is_proved.put(proved_edges, True)

    def root_weights(self) -> Floats:
        """Return the visit counts at the roots, with ties broken by the priors: (roots, choices).

        Proofs overrule the counts. If a win is proved, only the quickest such wins keep their
        weight. Proved losses lose theirs, but if every move loses, the slowest keep it.
        """
        roots = slice(self.n_roots)
        weights = self.visit_counts[roots] + self.priors[roots] + MIN_MOVE_WEIGHT

        # An unproved move counts as a draw here: worse than any win, and better than any loss.
        proved_values = np.where(self.is_proved[roots], self.q_values[roots], 0)
        is_best = proved_values == proved_values.max(axis=1, keepdims=True)
        return np.where(is_best, weights, 0)

    def root_weights_by_value(self, margin: float) -> Floats:
        """Return weights that fall from 1 for the best Q to 0 at `margin` below: (roots, choices).

        For each side's first move, all moves within FIRST_MOVE_MARGIN weigh the same instead.
        Proofs overrule the values, as they do in `root_weights`.
        """
        is_allowed = self.root_weights() > 0
        q_values = np.where(is_allowed, self.q_values[: self.n_roots], -np.inf)
        gaps = q_values.max(axis=1, keepdims=True) - q_values
        weights = np.maximum(1 - gaps / margin, 0)

        marks = np.count_nonzero(self.boards[: self.n_roots], axis=1, keepdims=True)
        is_first_move = marks < 2
        return np.asarray(np.where(is_first_move, gaps < FIRST_MOVE_MARGIN, weights))

    def _add_nodes(self, boards: Boards) -> Floats:
        """Evaluate unfinished boards and store them. Return their values for their movers."""
        priors, values = self.evaluate(boards)
        legal = self.rules.per_choice(self.rules.legal(boards))

        new_nodes = slice(self.n_nodes, self.n_nodes + len(boards))
        self.n_nodes += len(boards)
        self.boards[new_nodes] = boards
        self.priors[new_nodes] = self.rules.per_choice(priors)
        # Until it is tried, a move is taken to be as good as its position. An illegal move counts
        # as a proved loss, so that it is never selected.
        self.q_values[new_nodes] = np.where(legal, values[:, None], -np.inf)
        self.is_proved[new_nodes] = ~legal
        return values

    def _is_solved(self, nodes: Integers) -> Flags:
        """Return which nodes have a certain result: one move is a proved win, or all are proved."""
        is_proved = self.is_proved[nodes]
        is_proved_win = is_proved & (self.q_values[nodes] > 0)
        return np.asarray(is_proved_win.any(axis=1) | is_proved.all(axis=1))


def check_simulations(count: int) -> None:
    """Raise a ValueError unless a search can run this many simulations."""
    check_whole_number("The number of simulations in a search", count, low=1, high=MAX_SIMULATIONS)


def search_batch_size(simulations: int) -> int:
    """Return how many boards to search together: little slower than one, and still quick."""
    return min(MAX_BOARDS_PER_SEARCH, MAX_SIMULATIONS_OVER_ALL_BOARDS // simulations)
