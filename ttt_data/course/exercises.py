"""Each exercise's check by its name, and the line that tells the student the result."""

from collections.abc import Callable
from typing import Any

from ttt_data.course import (
    data_exercises,
    formula_exercises,
    game_exercises,
    gradient_exercises,
    practice_exercises,
    predictions,
)
from ttt_data.course.answers import Answer, Solved, WrongAnswer
from ttt_data.show.drawing import Picture
from ttt_data.system.plain_text import printable

# The check of each exercise, in the order of the notebooks.
EXERCISES: dict[str, Callable[[Answer], Solved]] = {
    "predict a share": predictions.SHARE,
    "one-hot": data_exercises.check_one_hot,
    "inputs": practice_exercises.check_inputs,
    "predict a chance": predictions.CHANCE,
    "gamma": formula_exercises.check_gamma,
    "mask": practice_exercises.check_mask,
    "predict a loss": predictions.LOSS,
    "backpropagation": gradient_exercises.check_backpropagation,
    "step": gradient_exercises.check_step,
    "predict a precision": predictions.PRECISION,
    "cure": practice_exercises.check_cure,
    "split": practice_exercises.check_split,
    "predict an accuracy": predictions.ACCURACY,
    "beat L": game_exercises.check_beat_l,
    "groups": practice_exercises.check_groups,
    "predict the seeds": predictions.SEEDS,
    "interval": practice_exercises.check_interval,
    "seeds": practice_exercises.check_seeds,
    "experiment": data_exercises.check_experiment,
    "scrabble": game_exercises.check_scrabble,
    "unbeatable": game_exercises.check_unbeatable,
    "filter": data_exercises.check_filter,
    "opening": game_exercises.check_opening,
    "feature": data_exercises.check_feature,
    "minimax": game_exercises.check_minimax,
    "q-update": formula_exercises.check_q_update,
    "next try": formula_exercises.check_next_try,
    "prune": game_exercises.check_prune,
}


def check(exercise: str, answer: Any) -> tuple[bool, Picture | None]:
    """Check an answer, and print the result. Return whether it is right, and any picture."""
    if exercise not in EXERCISES:
        raise ValueError(f"There is no exercise {exercise!r}. Choose from: {list(EXERCISES)}.")

    check_answer = EXERCISES[exercise]
    try:
        solved = check_answer(Answer(answer))
    except WrongAnswer as wrong:
        _print_verdict("Not yet", wrong.message)
        return False, wrong.picture
    _print_verdict("Solved", solved.message)
    return True, solved.picture


def _print_verdict(verdict: str, message: str) -> None:
    """Print the message on one line, since it may quote an error or a value of several lines."""
    one_line = " ".join(message.split())
    print(f"{verdict}: {printable(one_line)}")
