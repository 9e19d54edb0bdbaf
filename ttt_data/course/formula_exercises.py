"""Check the exercises that ask for one formula: sharpening, the Q-learning update and PUCT."""

import math

import numpy as np

from ttt_data.course.answers import Answer, Solved, WrongAnswer
from ttt_data.game.rules import EMPTY, Floats
from ttt_data.policy import normalise
from ttt_data.selfplay.tree_search import puct
from ttt_data.show.board import Board

# Each case is (board, gamma).
GAMMA_CASES = [
    ("XX.OO....", 1),
    (".........", 3),
    ("X...O...X", 2),
    ("X...O....", 0.5),
    ("XX.OO....", 0),
]
ROUNDING = 0.0051  # a chance that was rounded to two decimals is still right

# Each case is (description, value, reward, values of the replies, learning rate, discount).
Q_UPDATE_CASES: list[tuple[str, float, int, list[float], float, float]] = [
    ("for a move that wins the game", 0.2, 1, [], 0.5, 0.9),
    ("for a move that ends in a draw", 0.6, 0, [], 0.25, 0.9),
    ("where the opponent has a good reply", 0.2, 0, [-0.4, 0.8, 0.1], 0.5, 0.9),
    ("where all the opponent's replies are bad", -0.1, 0, [-0.9, -0.5], 0.1, 0.8),
]

# Each case is (mean values, priors, visit counts) of three moves.
PUCT_CASES = [
    ([0.0, 0.0, 0.0], [0.2, 0.7, 0.1], [0, 0, 0]),
    ([0.1, -0.3, 0.6], [0.4, 0.4, 0.2], [30, 30, 30]),
    ([0.2, 0.3, 0.1], [0.3, 0.5, 0.2], [1, 20, 4]),
    ([0.5, 0.0, -0.9], [0.5, 0.3, 0.2], [95, 4, 0]),
    ([0.5, -0.2, -0.9], [0.5, 0.3, 0.2], [95, 4, 1]),
    # Close calls, which go the other way if the bonus is a little too small, or too large.
    ([0.5, 0.0, -0.8], [0.2, 0.6, 0.2], [5, 3, 0]),
    ([0.5, -0.05, -0.8], [0.2, 0.6, 0.2], [5, 3, 0]),
]


def check_gamma(answer: Answer) -> Solved:
    """Check `sharpen(probabilities, board, gamma)`, which masks, sharpens and renormalises."""
    [probabilities] = normalise(np.array([[2, 1, 4, 1, 3, 2, 1, 1, 5]]))
    for board, gamma in GAMMA_CASES:
        _check_gamma_case(answer, probabilities, board, gamma)
    return Solved("that is how S and L choose their moves.")


def _check_gamma_case(answer: Answer, probabilities: Floats, board: str, gamma: float) -> None:
    """Raise WrongAnswer for the first of: a taken square, a wrong sum, wrong probabilities."""
    case = f'on "{board}" at gamma {gamma}'
    given = answer.call_for_list(case, probabilities.copy(), board, gamma, length=9)
    picture = Board(board, heat=given, caption=f"yours, gamma {gamma}")

    legal = np.array(Board(board)) == EMPTY
    illegal_cells = np.flatnonzero(~np.isclose(given, 0, atol=1e-6) & ~legal)
    if len(illegal_cells) > 0:
        square = illegal_cells[0] + 1
        raise WrongAnswer(f"{case}, square {square} is taken, but has a chance.", picture)

    weights = legal * probabilities**gamma  # masked last, since 0**0 is 1
    expected = weights / weights.sum()
    errors = np.abs(given - expected)
    if errors.max() <= ROUNDING:
        return

    total = given.sum()
    if abs(total - 1) > ROUNDING:
        raise WrongAnswer(f"{case}, your chances sum to {total:.2f}. They must sum to 1.", picture)
    cell = errors.argmax()
    amount = "little" if given[cell] < expected[cell] else "much"
    raise WrongAnswer(f"{case}, square {cell + 1} gets {given[cell]:.1%}: too {amount}.", picture)


def check_q_update(update: Answer) -> Solved:
    """Check `q_update(value, reward, replies, rate, discount)`, one step of Q-learning."""
    for situation, value, reward, replies, rate, discount in Q_UPDATE_CASES:
        case = f"{situation} ({value=}, {reward=}, {replies=}, {rate=}, {discount=})"
        given = update.call_for_number(case, value, reward, replies.copy(), rate, discount)

        # What is good for the opponent is bad for the mover, hence the minus.
        target = reward - discount * max(replies, default=0)
        expected = value + rate * (target - value)
        if not math.isclose(given, expected, abs_tol=5e-4):  # it may be rounded
            direction = "high" if given > expected else "low"
            raise WrongAnswer(f"{case}, {update.name} gives {given:.4g}, which is too {direction}.")
    return Solved("that is the step from which Q learns.")


def check_next_try(next_try: Answer) -> Solved:
    """Check `next_try(means, priors, visits)`, which picks the move with the best PUCT score."""
    for numbers in PUCT_CASES:
        means, priors, visit_counts = np.array(numbers)
        [exploration_bonus] = puct(priors[None], visit_counts[None])
        expected = (means + exploration_bonus).argmax()

        case = "for means {}, priors {} and visits {}".format(*numbers)
        given = next_try.call_for_number(case, means, priors, visit_counts)
        gives = f"{case}, {next_try.name} gives {given:g}"
        if given not in range(len(means)):
            raise WrongAnswer(f"{gives}. It must give the index of a move: 0, 1 or 2.")
        if given != expected:
            raise WrongAnswer(f"{gives}, but the move at another index has a higher score.")
    return Solved("that is the rule by which the search grows its tree.")
