"""Check the exercises that ask the student to work out a number before any code is run."""

import math
from dataclasses import dataclass
from numbers import Real

from ttt_data.course.answers import Answer, Solved, WrongAnswer


@dataclass(frozen=True)
class Prediction:
    """The right number, how far from it an answer may be, and why it is right."""

    value: float
    tolerance: float
    reason: str
    unit: str = "%"

    def __call__(self, answer: Answer) -> Solved:
        """Check the student's number."""
        if not isinstance(answer.value, Real) or math.isnan(answer.value):
            raise WrongAnswer("give your prediction as one number, with no quotes.")

        number = float(answer.value)
        error = number - self.value
        if abs(error) <= self.tolerance:
            return Solved(self.reason)
        if self.unit == "%" and 0 < number < 1:
            raise WrongAnswer(f"that is {number:.2g}%. Give a percentage, from 0 to 100.")
        direction = "high" if error > 0 else "low"
        raise WrongAnswer(f"{number:g}{self.unit} is too {direction}.")


SHARE = Prediction(
    value=100 * 1 / (1 + 1 / 2 + 0),
    tolerance=1,
    reason="of 300 games, 100 are kept with square 3 and 50 with square 6.",
)
CHANCE = Prediction(
    value=100 * 0.3**2 / (0.3**2 + 0.2**2),
    tolerance=1,
    reason="the taken squares drop out, and 0.09 is 69% of 0.09 + 0.04.",
)
LOSS = Prediction(
    value=-math.log(1 / 10),
    tolerance=0.01,
    reason="equal scores give each of the ten digits a probability of 0.1, which costs 2.30.",
    unit="",
)
PRECISION = Prediction(
    value=100 * 9 / (9 + 99),
    tolerance=0.5,
    reason="on 1,000 boards it gives 9 right warnings, and 99 false alarms.",
)
ACCURACY = Prediction(
    value=100 * (4**2 + 2**2 + 1 + 1 + 1) / 9**2,
    tolerance=1,
    reason="each share times itself, added up, is 23/81. The most common move does better.",
)
SEEDS = Prediction(
    value=25 * 4**2,
    tolerance=50,  # the t distribution's factor shrinks a little too
    reason="an interval a quarter as wide takes about 16 times as many seeds.",
    unit=" seeds",
)
