"""What a score holds, and how it and an agent's failures read, as text and in a notebook."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any

from ttt_data.judge.tactics import describe_tactics
from ttt_data.show.tables import html_table, percent, text_table

RESULTS = ("win", "draw", "loss")
# These fields of a Score are only shown, and are no part of its JSON.
DISPLAY_FIELDS = ("heading", "example", "opponent_example")
WORST_CASE_NOTE = "Worst-case loss is how often it loses to an opponent who knows its weak spots."

Failures = Mapping[str, str]  # what an agent did wrong, by the text of the board


@dataclass(frozen=True, repr=False)
class SeatScore:
    """How a player does in one seat: as X, or as O.

    Attributes
    ----------
    win, draw, loss : float
        The probability of each result, from 0 to 1. They add up to 1.
    worst_case_loss : float or None
        The probability of losing to the opponent that best exploits this player. 0 means that it is
        unbeatable in this seat. It is None in a match, and if the games were sampled.
    intervals : dict of str to (float, float)
        If the games were sampled, the 95% Wilson interval of "win", "draw" and "loss". Otherwise it
        is empty.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> as_x = ttt.score("U").as_x
    >>> as_x
    SeatScore(win: 58.5%, draw: 12.7%, loss: 28.8%, worst_case_loss: 93.9%)
    >>> round(as_x.win, 4)
    0.5849
    """

    win: float
    draw: float
    loss: float
    worst_case_loss: float | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)

    def __repr__(self) -> str:
        parts = [f"{result}: {_result_text(self, result)}" for result in RESULTS]
        if self.worst_case_loss is not None:
            parts.append(f"worst_case_loss: {percent(self.worst_case_loss)}")
        return f"SeatScore({', '.join(parts)})"


@dataclass(frozen=True, repr=False)
class Score:
    """How a player does against an opponent in each seat, as `score` and `match` return it.

    It shows itself as a small table. Shares and probabilities run from 0 to 1, and whatever was not
    measured is None.

    Attributes
    ----------
    player, opponent : str
        Their names. All figures are from the side of `player`.
    as_x, as_o : SeatScore
        The results when the player moves first, and when it moves second.
    exact : bool
        Whether the figures were computed over all possible games. If not, they are estimates.
    method : str
        What the figures rest on, in words.
    optimal_share : float or None
        The probability that the player's move keeps the position's minimax value, averaged over all
        unfinished positions. `score` measures it, unless it samples games.
    against_search : Score or None
        A second match, against a search. A sampled `score` has it in place of the worst-case loss.
    wins_offered : int or None
        The number of positions in which the player can win in one move. `score` counts among all
        positions, or if it samples games, among those of its games in that match.
    wins_passed_up : float or None
        The expected number of those positions in which it plays another move.
    blocks_needed : int or None
        The number of positions in which only the opponent has a win in one move.
    blocks_missed : float or None
        The expected number of those positions in which the player does not block.
    illegal_choices : int or None
        The number of boards on which the model's first choice is a taken square, or another illegal
        move. A player masks those, and an app that uses the bare model must too. It is None for a
        search, and for a function that is asked as the games go on.
    boards_checked : int or None
        The number of boards among which those were counted: all positions, or if `score` samples
        games, those of its games against U.
    points : float or None
        The player's share of the points over both seats. A win is 1 point, and a draw is a half.
    points_interval : (float, float) or None
        If the games were sampled, the 95% confidence interval of `points`.
    distinct_games : int or None
        If the games were sampled, how many of them differ, in both seats together. The count stops
        at a million per seat.
    failures : int
        The number of boards on which an agent made no legal move, and so lost.
    heading : str
        The title of the table: who played, and at what gamma.
    example : str
        A sentence about one of the failures. It is empty if there were none.
    opponent_failures : int
        The number of boards on which the opponent made no legal move, and so lost.
    opponent_example : str
        A sentence about one of those. It is empty if there were none.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> result = ttt.match("minimax", "U")
    >>> result
    minimax against U (exact)
            win   draw  loss
    as X  96.8%   3.2%    0%
    as O  77.7%  22.3%    0%
    Points: 93.6%
    >>> result.as_o.loss
    0.0
    """

    player: str
    opponent: str
    as_x: SeatScore
    as_o: SeatScore
    exact: bool
    method: str
    optimal_share: float | None = None
    against_search: "Score | None" = None
    wins_passed_up: float | None = None
    wins_offered: int | None = None
    blocks_missed: float | None = None
    blocks_needed: int | None = None
    points: float | None = None
    points_interval: tuple[float, float] | None = None
    distinct_games: int | None = None
    failures: int = 0
    heading: str = field(default="", compare=False)
    example: str = field(default="", compare=False)
    opponent_failures: int = 0
    opponent_example: str = field(default="", compare=False)
    # This tells of the model, and not of how the player plays.
    illegal_choices: int | None = field(default=None, compare=False)
    boards_checked: int | None = None

    @property
    def win(self) -> float:
        """The probability of winning, averaged over both seats."""
        return (self.as_x.win + self.as_o.win) / 2

    def to_dict(self) -> dict[str, Any]:
        """Return the score as nested dicts, which is what the option --json prints.

        Returns
        -------
        dict
            Every attribute but `heading` and the two examples. What was not measured is None.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.match("minimax", "minimax").to_dict()["as_x"]
        {'win': 0.0, 'draw': 1.0, 'loss': 0.0, 'worst_case_loss': None, 'intervals': {}}
        """
        return asdict(self, dict_factory=_without_display_fields)

    def row(self) -> dict[str, Any]:
        """Return the main figures as a flat dict, to be one row of a table.

        Returns
        -------
        dict
            The columns of `score_table`. A name that ends in _x or _o is for that seat, and `win`
            is the mean of both seats. What was not measured is None.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> row = ttt.score("U").row()
        >>> round(row["win_x"], 3), round(row["win_o"], 3), round(row["win"], 3)
        (0.585, 0.288, 0.437)
        """
        row: dict[str, Any] = {"player": self.player}
        for suffix, seat in (("x", self.as_x), ("o", self.as_o)):
            row[f"win_{suffix}"] = seat.win
            row[f"draw_{suffix}"] = seat.draw
            row[f"loss_{suffix}"] = seat.loss
            row[f"worst_case_loss_{suffix}"] = seat.worst_case_loss
        row["win"] = self.win
        row["optimal_share"] = self.optimal_share
        row["exact"] = self.exact
        return row

    def __repr__(self) -> str:
        lines = [self._title(), text_table(self._table_rows()), *self._footer_lines()]
        if self.against_search is not None:
            lines += ["", str(self.against_search)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{escape(self._title())}</b></p>", html_table(self._table_rows())]
        parts += [f"<p>{escape(line)}</p>" for line in self._footer_lines()]
        if self.against_search is not None:
            parts.append(self.against_search._repr_html_())
        return "".join(parts)

    def _title(self) -> str:
        return f"{self.heading} ({self.method})"

    def _table_rows(self) -> list[list[str]]:
        """Return the cells of the table as text: the headings, and then a row for each seat."""
        headings = ["", *RESULTS]
        if self.as_x.worst_case_loss is not None:
            headings.append("worst-case loss")

        rows = [headings]
        for label, seat in (("as X", self.as_x), ("as O", self.as_o)):
            cells = [_result_text(seat, result) for result in RESULTS]
            if seat.worst_case_loss is not None:
                cells.append(percent(seat.worst_case_loss))
            rows.append([label, *cells])
        return rows

    def _footer_lines(self) -> list[str]:
        """Return the lines under the table, which hold the figures that are for both seats."""
        lines = []
        if self.as_x.worst_case_loss is not None:
            lines.append(WORST_CASE_NOTE)
        if self.optimal_share is not None:
            share = percent(self.optimal_share)
            lines.append(f"Optimal share: {share} of its moves are as good as a perfect player's.")
        elif self.points is not None:
            lines.append(f"Points: {_percent_with_interval(self.points, self.points_interval)}")

        is_sampled = self.distinct_games is not None
        where = " in its games" if is_sampled else ""
        lines += describe_tactics(vars(self), where)
        if self.illegal_choices:
            lines.append(
                f"Its first choice is a taken square, or otherwise illegal, on "
                f"{self.illegal_choices:,} of {self.boards_checked:,} boards{where}. "
                "Here it plays a legal move instead, and your own app must see to that too."
            )

        if self.failures:
            lines.append(f"Boards on which it fails, scored as lost: {self.failures:,}")
            lines.append(self.example)
        if self.opponent_failures:
            label = f"Boards on which its opponent, {self.opponent}, fails and so loses"
            lines.append(f"{label}: {self.opponent_failures:,}")
            lines.append(self.opponent_example)
        return lines


def _without_display_fields(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in items if name not in DISPLAY_FIELDS}


def _result_text(seat: SeatScore, result: str) -> str:
    """Return the seat's share of one of `RESULTS` as text, with its interval if it has one."""
    return _percent_with_interval(getattr(seat, result), seat.intervals.get(result))


def _percent_with_interval(share: float, interval: tuple[float, float] | None) -> str:
    """Return text such as "94.0%", or with an interval "94.0% (87.5% to 97.2%)"."""
    if interval is None:
        return percent(share)
    low, high = interval
    return f"{percent(share)} ({percent(low)} to {percent(high)})"


def example_of_failure(failures: Failures | None) -> str:
    """Return a sentence about the latest failure, or "" if there was none."""
    if not failures:
        return ""
    board, fault = list(failures.items())[-1]
    return f"On {board} it {fault}."


def warn_of_failures(name: str, n_boards: int, example: str) -> None:
    """Warn the caller of a function whose table has no place for an agent's failures, if any."""
    if n_boards == 0:
        return
    boards = "1 board" if n_boards == 1 else f"{n_boards:,} boards"
    message = f"{name} fails on {boards}, and loses each game in which it fails. {example}"
    warnings.warn(message, stacklevel=3)
