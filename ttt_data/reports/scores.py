"""The judge's scores of players given by name, as tables to read."""

from dataclasses import asdict, dataclass, field, replace
from html import escape
from typing import Any

from ttt_data.catalog import PlayerLike, load, load_pair
from ttt_data.game.rules import O, X
from ttt_data.game.sizes import fits_a_table, search_depth
from ttt_data.judge import exact as exactly
from ttt_data.judge.scores import (
    RESULTS,
    SAMPLED_GAMES,
    SEARCHED_GAMES,
    SeatScore,
    is_exact,
    sampled,
)
from ttt_data.judge.search import alphabeta_model
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng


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
    heading: str = field(default="", compare=False, repr=False)  # who played, and at what gamma

    def to_dict(self) -> dict[str, Any]:
        """What --json prints. What was not measured is None."""
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if k != "heading"})

    def _rows(self) -> list[list[str]]:
        """The score as a table of text, headings first."""
        rows = [["", *RESULTS]]
        for name, seat in (("as X", self.as_x), ("as O", self.as_o)):
            rows.append([name])
            for result in RESULTS:
                span = " to ".join(map(percent, seat.intervals.get(result, ())))
                rows[-1].append(percent(getattr(seat, result)) + (f" ({span})" if span else ""))
            if seat.worst_case_loss is not None:
                rows[0][4:] = ["worst-case loss"]
                rows[-1].append(percent(seat.worst_case_loss))
        return rows

    def __str__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        more = ["", str(self.against_search)] if self.against_search else []
        return "\n".join([self._title(), *table, *self._footer(), *more])

    def _repr_html_(self) -> str:
        head, *body = self._rows()
        rows = ["<th>" + "<th>".join(head), *("<th>" + "<td>".join(row) for row in body)]
        return (
            f"<p><b>{escape(self._title())}</b></p><table><tr>{'<tr>'.join(rows)}</table>"
            + "".join(f"<p>{line}</p>" for line in self._footer())
            + (self.against_search._repr_html_() if self.against_search else "")
        )

    def _title(self) -> str:
        return f"{self.heading} ({self.method})"

    def _footer(self) -> list[str]:
        share = self.optimal_share
        lines = [] if share is None else [f"Optimal share: {percent(share)}"]
        if self.wins_offered:
            passed = f"{self.wins_passed_up:,.1f}".removesuffix(".0")
            lines.append(f"Immediate wins passed up: {passed} of {self.wins_offered:,}")
        return lines


def percent(share: float) -> str:
    """Never rounds to 0% or 100%, since "never loses" and "rarely loses" are different claims."""
    if share in (0, 1):
        return f"{share:.0%}"
    if not 0.00005 <= share < 0.99995:
        return "<0.01%" if share < 0.5 else ">99.99%"
    return f"{share:.1%}" if 0.001 <= share <= 0.999 else f"{share:.2%}"


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    *,
    exact: bool | None = None,
    games: int | None = None,
    seed: Seed = 0,
) -> Score:
    """`player` against `opponent` in each seat: exactly if possible, unless `games` are given."""
    player, opponent = players = load_pair(player, opponent)
    rules, heading = player.rules, " against ".join(map(_as_played, players))
    if is_exact(players, exact, games):
        seats = [SeatScore(*exactly.outcomes(player, opponent, seat, rules)) for seat in (X, O)]
        asks, method = (
            max(each.asks for each in players),
            estimate_of(max(players, key=lambda each: each.asks)),
        )
        return Score(
            player.name, opponent.name, seats[0], seats[1], not asks, method, heading=heading
        )
    if games is None:
        games = SEARCHED_GAMES if player.searches or opponent.searches else SAMPLED_GAMES
    rng = make_rng(seed)
    seats = [sampled(player, opponent, seat, games, rng) for seat in (X, O)]
    method = f"estimated from {games:,} games per seat, with 95% intervals"
    return Score(player.name, opponent.name, seats[0], seats[1], False, method, heading=heading)


def score(
    player: PlayerLike, *, exact: bool | None = None, games: int | None = None, seed: Seed = 0
) -> Score:
    """Results against U, worst-case loss and optimal share.

    A sampled score has results against depth-limited alpha-beta in place of the last two.
    """
    player = load(player)
    rules = player.rules
    result = match(player, "U", exact=exact, games=games, seed=seed)
    if not is_exact([player], exact, games):
        searcher = Player(
            f"alphabeta to depth {search_depth(rules)}", alphabeta_model(rules), rules
        )
        return replace(
            result, against_search=match(player, searcher, games=SEARCHED_GAMES, seed=seed)
        )
    passed, offered = exactly.wins_passed_up(player, rules) if fits_a_table(rules) else (None, None)
    return replace(
        result,
        wins_passed_up=passed,
        wins_offered=offered,
        as_x=replace(result.as_x, worst_case_loss=exactly.worst_case_loss(player, X, rules)),
        as_o=replace(result.as_o, worst_case_loss=exactly.worst_case_loss(player, O, rules)),
        optimal_share=float(exactly.optimal_chances(player, rules).mean()),
    )


def estimate_of(player: Player) -> str:
    if not player.asks:
        return "exact"
    calls = player.origin["settings"].get("calls")
    in_all = f", {calls:,} in all" if isinstance(calls, int) else ""
    return f"estimated from up to {player.asks} answers per position{in_all}"


def _as_played(player: Player) -> str:
    gamma = f" at gamma {player.gamma:g}" * (player.gamma != 1)
    randomness = f" with randomness {player.randomness:g}" * (player.randomness != 0)
    return player.name + gamma + randomness
