"""What a score holds, and how it reads."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any

from ttt_data.judge.tactics import describe_tactics
from ttt_data.show.tables import html_table, percent, text_table

RESULTS = ("win", "draw", "loss")


@dataclass(frozen=True)
class SeatScore:
    """Fractions of 1. `intervals` has a 95% interval for each result that was sampled."""

    win: float
    draw: float
    loss: float
    worst_case_loss: float | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Score:
    """How `player` does against `opponent`, in each seat."""

    player: str
    opponent: str
    as_x: SeatScore
    as_o: SeatScore
    exact: bool
    method: str  # in words
    optimal_share: float | None = None
    against_search: "Score | None" = None  # a second opponent, where there is no worst case
    wins_passed_up: float | None = None  # of the positions that offer a win in one
    wins_offered: int | None = None
    blocks_missed: float | None = None  # of those where only the opponent has one
    blocks_needed: int | None = None
    points: float | None = None  # the share of them, over both seats; a draw is half
    points_interval: tuple[float, float] | None = None
    distinct_games: int | None = None  # if sampled, in both seats together
    failures: int = 0  # boards on which an agent made no move, and so lost
    heading: str = field(default="", compare=False, repr=False)  # who played, and at what gamma
    example: str = field(default="", compare=False, repr=False)  # of a failure

    def to_dict(self) -> dict[str, Any]:
        """What --json prints. What was not measured is None."""
        words = ("heading", "example")
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if k not in words})

    def _rows(self) -> list[list[str]]:
        """The score as a table of text, headings first."""
        rows = [["", *RESULTS]]
        for name, seat in (("as X", self.as_x), ("as O", self.as_o)):
            rows.append([name])
            for result in RESULTS:
                rows[-1].append(_with_span(getattr(seat, result), seat.intervals.get(result)))
            if seat.worst_case_loss is not None:
                rows[0][4:] = ["worst-case loss"]
                rows[-1].append(percent(seat.worst_case_loss))
        return rows

    def __str__(self) -> str:
        more = ["", str(self.against_search)] if self.against_search else []
        return "\n".join([self._title(), text_table(self._rows()), *self._footer(), *more])

    def _repr_html_(self) -> str:
        footer = "".join(f"<p>{escape(line)}</p>" for line in self._footer())
        more = self.against_search._repr_html_() if self.against_search else ""
        return f"<p><b>{escape(self._title())}</b></p>{html_table(self._rows())}{footer}{more}"

    def _title(self) -> str:
        return f"{self.heading} ({self.method})"

    def _footer(self) -> list[str]:
        lines = []
        if self.optimal_share is not None:
            lines.append(f"Optimal share: {percent(self.optimal_share)}")
        elif self.points is not None:
            lines.append(f"Points: {_with_span(self.points, self.points_interval)}")
        lines += describe_tactics(vars(self), " in its games" * (self.distinct_games is not None))
        if self.failures:
            lines.append(f"Boards on which it fails, scored as lost: {self.failures:,}")
            lines.append(self.example)
        return lines

    def row(self) -> dict[str, Any]:
        """For a table. Names end in _x or _o for the seat, and `win` is the mean of both."""
        row: dict[str, Any] = {"player": self.player}
        for suffix, seat in (("x", self.as_x), ("o", self.as_o)):
            row |= {f"{key}_{suffix}": getattr(seat, key) for key in (*RESULTS, "worst_case_loss")}
        mean_win = (self.as_x.win + self.as_o.win) / 2
        return row | {"win": mean_win, "optimal_share": self.optimal_share, "exact": self.exact}


def _with_span(share: float, interval: tuple[float, float] | None) -> str:
    return percent(share) + (f" ({' to '.join(map(percent, interval))})" if interval else "")
