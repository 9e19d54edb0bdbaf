"""Teach a tiny network the solver's moves: python benchmarks/smallest.py unbeatable 4

It tries the seeds 0, 1, 2... until a network with that many hidden units reaches the goal, and
writes it to data/small-networks/. docs/small-networks.md explains the method.
"""

import sys
import time
import warnings
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import ttt_data as ttt
from ttt_data.game.encoding import one_hot
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, O, X
from ttt_data.opponents.solver import move_values, optimal_moves

FOLDER = Path(__file__).parents[1] / "data" / "small-networks"
WEIGHT_GAIN = 2  # for a position in which the network goes wrong
FADING = 0.97  # the share of its gains that a position keeps each round
SAFE_MARGIN = 8  # a right move that leads by this much teaches next to nothing
PATIENCE = {"optimal": 400, "unbeatable": 40}  # rounds without a new low in mistakes

GRAPH = position_graph(TIC_TAC_TOE)
POSITIONS = np.arange(len(GRAPH))
INPUTS = one_hot(GRAPH.boards).astype(np.float64)  # (positions, 18)
IS_LEGAL = GRAPH.children >= 0  # (positions, cells)
CELLS = np.arange(TIC_TAC_TOE.cells)


def right_moves(goal):
    """Flag the moves that the goal allows: (positions, cells)."""
    if goal == "optimal":
        return optimal_moves(POSITIONS, TIC_TAC_TOE)
    return move_values(POSITIONS, TIC_TAC_TOE) >= 0  # any move that does not lose


def reachable(moves):
    """Flag the positions in which a player of these moves, in either seat, can be asked to move."""
    is_asked = np.zeros(len(GRAPH), dtype=bool)
    for seat in (X, O):
        is_reached = POSITIONS == 0  # the empty board
        for mover, batch in GRAPH.batches():
            positions = batch[is_reached[batch]]
            if mover == seat:
                is_asked[positions] = True
                children = GRAPH.children[positions, moves[positions]]
            else:
                children = GRAPH.children[positions][IS_LEGAL[positions]]
            is_reached[children] = True
    return is_asked


def fit_round(classifier, rows, labels, weights):
    """Fit a little further. Nine rows of no weight keep all nine cells among the classes."""
    inputs = INPUTS[np.append(rows, np.zeros_like(CELLS))]
    cells = np.append(labels[rows], CELLS)
    sample_weight = np.append(weights[rows], np.zeros_like(CELLS))
    classifier.fit(inputs, cells, sample_weight=sample_weight)


def train(goal, units, seed):
    """Return a classifier that reaches the goal, or None if this start gets stuck."""
    classifier = MLPClassifier(
        (units,),
        activation="tanh",
        solver="lbfgs",
        alpha=1e-3,
        max_iter=40,
        warm_start=True,
        random_state=seed,
    )
    is_right = right_moves(goal)
    is_wrong = IS_LEGAL & ~is_right
    move_matters = is_right.any(axis=1) & is_wrong.any(axis=1)

    # The network has no likes yet, so its first labels are right moves drawn at random.
    rng = np.random.default_rng(seed)
    labels = (rng.random(is_right.shape) * is_right).argmax(axis=1)
    rows = np.flatnonzero(move_matters)
    gains = np.zeros(len(GRAPH))
    mistakes_per_round = []

    while True:
        fit_round(classifier, rows, labels, weights=1 + gains)
        log_probabilities = classifier.predict_log_proba(INPUTS)
        of_right_moves = np.where(is_right, log_probabilities, -np.inf)
        of_wrong_moves = np.where(is_wrong, log_probabilities, -np.inf)
        labels = of_right_moves.argmax(axis=1)
        moves = np.where(IS_LEGAL, log_probabilities, -np.inf).argmax(axis=1)

        if goal == "optimal":
            is_needed = move_matters
            lead_is_safe = of_right_moves.max(axis=1) > of_wrong_moves.max(axis=1) + SAFE_MARGIN
            rows = np.flatnonzero(is_needed & ~lead_is_safe)
        else:
            # These rows are few, and skipping the safe ones makes most starts fail.
            is_needed = move_matters & reachable(labels)
            rows = np.flatnonzero(is_needed)

        is_mistake = is_needed & is_wrong[POSITIONS, moves]
        if not is_mistake.any():
            return classifier
        gains = FADING * gains + WEIGHT_GAIN * is_mistake

        mistakes_per_round.append(is_mistake.sum())
        rounds_since_best = len(mistakes_per_round) - 1 - np.argmin(mistakes_per_round)
        if rounds_since_best >= PATIENCE[goal]:
            tqdm.write(f"Seed {seed} is stuck. Fewest mistakes: {min(mistakes_per_round)}")
            return None


def save_if_proved(classifier, goal, path):
    """Save the greedy player, if the exact judge finds that its file reaches the goal."""
    with TemporaryDirectory() as folder:
        draft = Path(folder) / path.name
        ttt.export(ttt.as_player(classifier, path.stem, gamma=np.inf), draft)
        player = ttt.load(draft)  # the file holds float32, and rounding can change a move

    score = ttt.score(player)
    if goal == "optimal":
        is_proved = score.optimal_share == 1
    else:
        is_proved = score.as_x.worst_case_loss == score.as_o.worst_case_loss == 0
    if is_proved:
        ttt.export(player, path)
    return is_proved


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("goal", choices=PATIENCE)
    parser.add_argument("units", type=int, help="hidden units")
    parser.add_argument("--starts", type=int, default=100, help="give up after this many seeds")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
    args = parser.parse_args()
    if args.units < 1 or args.starts < 1:
        parser.error("units and --starts must be at least 1.")

    path = args.out / f"{args.goal}-{args.units}.json"
    began = time.perf_counter()
    for seed in tqdm(range(args.starts), "Starts", disable=None, leave=False):
        classifier = train(args.goal, args.units, seed)
        if classifier is not None and save_if_proved(classifier, args.goal, path):
            break
    else:
        sys.exit("No start reached the goal. Try more units, or more --starts.")

    print(ttt.score(path))
    print(f"Start {seed + 1} reached the goal, after {time.perf_counter() - began:.0f} s in all.")
    print(f"Wrote {path}")


if __name__ == "__main__":
    # Each round stops early on purpose. One thread is enough, and makes the sums repeatable.
    warnings.simplefilter("ignore", ConvergenceWarning)
    try:
        with threadpool_limits(1):
            main()
    except KeyboardInterrupt:
        sys.exit("Stopped.")
