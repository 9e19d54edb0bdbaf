"""When an agent fails, search for the convention that it was written for, and word the advice."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from ttt_data.players.conventions import ASK_FOR_CODES, Convention

# New values for some options of a convention, such as {"count_from": 1}.
Changes = dict[str, Any]

# Another convention is better if it fails this many times less often. It need not be flawless,
# because the agent may have a small bug as well.
MIN_IMPROVEMENT_FACTOR = 3

# Each (option, value) that is tried, in order, with the advice to give if it helps.
ADVICE: dict[tuple[str, Any], str] = {
    ("count_from", 1): "this looks like squares from 1: pass count_from=1 (--count-from 1)",
    ("answers", "scores"): "these look like scores: pass answers='scores' (--answers scores)",
    ("inputs", "grid"): "it works on rows of marks: pass inputs='grid' (--inputs grid)",
    ("inputs", "signed"): f"it works on a number for each square: {ASK_FOR_CODES}",
    ("inputs", "x-o"): "it works on the one-hot inputs: pass inputs='x-o' (--inputs x-o)",
    ("inputs", "mover-opponent"): (
        "it works on one-hot inputs with the mover's first: "
        "pass inputs='mover-opponent' (--inputs mover-opponent)"
    ),
}


def find_best_changes(
    convention: Convention, n_failures: int, count_failures: Callable[[Changes, int], int]
) -> list[Changes]:
    """Return the changes under which an agent fails least, if that is far below `n_failures`.

    Changes that tie are all returned. `count_failures(changes, limit)` tries the agent with some
    changes, and may stop counting once it is past the limit.
    """
    best: list[Changes] = []
    fewest_failures = n_failures // MIN_IMPROVEMENT_FACTOR

    for changes in _candidate_changes(convention):
        # An agent that is flawless on one input per cell was not written for two per cell.
        has_flawless = bool(best) and fewest_failures == 0
        if has_flawless and changes.get("inputs") == "x-o":
            break

        limit = fewest_failures
        if best and len(changes) > len(best[0]):
            limit -= 1  # the simpler change wins a tie
        if limit < 0:
            continue

        count = count_failures(changes, limit)
        if count < fewest_failures:
            best = [changes]
            fewest_failures = count
        elif count <= limit:
            best.append(changes)
    return best


def _candidate_changes(convention: Convention) -> list[Changes]:
    """Return every change of one option, then of two. What the user has given is never changed."""
    settings = [(option, value) for option, value in ADVICE if getattr(convention, option) is None]

    candidates = [{option: value} for option, value in settings]
    for (option, value), (other_option, other_value) in combinations(settings, 2):
        if option != other_option:
            candidates.append({option: value, other_option: other_value})
    return candidates


def advice_for(best_changes: list[Changes]) -> str:
    """Word the changes as advice. If several fit, name them all, as they may play differently."""
    alternatives = [
        " and ".join(ADVICE[setting] for setting in changes.items()) for changes in best_changes
    ]
    either = ", or ".join(alternatives)
    if len(alternatives) == 1:
        return either
    return f"either {either}; choose the one that it was written for"
