"""How to beat a player, and where it goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import groupby

from ttt_data.judge.mistakes import LostGame, Mistake, can_walk, likeliest_mistakes, lost_games
from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.players.player import Player
from ttt_data.selfplay.tree import check_walkable
from ttt_data.show.board import Board, Gallery
from ttt_data.show.drawing import Drawing
from ttt_data.yours.agents.interview import forgiving


@dataclass(frozen=True)
class Weaknesses:
    """Draws itself in a notebook, and prints as text."""

    player: Player
    games: tuple[LostGame, ...]  # the shortest, in each seat
    _count: int

    @property
    def unbeatable(self) -> bool:
        return not self.games

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        """The likeliest moves that are not optimal. Unlike `games`, these need the solver."""
        return tuple(likeliest_mistakes(self.player, self._count))

    def verdict(self) -> str:
        seats = {game.seat for game in self.games}
        if not seats:
            return f"{self.player.name} is unbeatable: no line of play beats it in either seat."
        safe = "".join(f" It is unbeatable as {seat}." for seat in {"X", "O"} - seats)
        return f"{self.player.name} can be beaten.{safe}"

    def __str__(self) -> str:
        lines = [self.verdict(), *(f"  {game}" for game in self.games)]
        if self.mistakes:
            lines += ["Its likeliest mistakes against U:"]
            lines += [f"  {mistake}" for mistake in self.mistakes]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.verdict())}</b></p>{self.pictures(Drawing.html)}"

    def pictures(self, render: Callable[[Drawing], str]) -> str:
        """The lost games and the mistakes, as HTML."""
        rules = self.player.rules
        parts = []
        for _, (game, *_) in groupby(self.games, lambda game: game.seat):
            parts += [f"<p>{escape(str(game))}</p>", render(game.gallery().drawing())]
        if self.mistakes:
            boards = [
                Board(
                    mistake.board,
                    rules=rules,
                    heat=self.player.probabilities(mistake.board)[0],
                    ring=mistake.move,
                    caption=f"{Board(mistake.board, rules=rules).to_move}: {mistake.kind}",
                )
                for mistake in self.mistakes
            ]
            parts += ["<p>Its likeliest mistakes against U:</p>", render(Gallery(boards).drawing())]
        return "".join(parts)


def weaknesses(player: PlayerLike, count: int = 3) -> Weaknesses:
    """Try every reply to the player's moves. Finding no lost game proves it unbeatable."""
    if not (isinstance(count, int) and count >= 1):
        raise ValueError(f"count must be a whole number from 1 up, not {count!r}.")
    with forgiving():
        player = load(player)
    check_walkable(player.rules)
    if not player.is_steady:
        raise ValueError(
            f"{player.name} may answer differently each time, so only sampled games can judge it."
        )
    if not can_walk(player):
        raise ValueError(
            f"{player.name} has too many games on {player.rules} to try every reply. That takes a "
            "network played greedily (gamma inf). Its score has the worst-case loss."
        )
    return Weaknesses(player, tuple(lost_games(player, count)), count)
