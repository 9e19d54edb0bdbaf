"""How to beat a player, and where it goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import groupby

from ttt_data.game.rules import O, X
from ttt_data.judge.mistakes import (
    LostGame,
    Mistake,
    can_try_every_reply,
    likeliest_mistakes,
    lost_games,
)
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.judge.sampled_mistakes import find_mistakes, sample_games, shortest_losses
from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng
from ttt_data.show.board import Board, Gallery
from ttt_data.show.drawing import Drawing
from ttt_data.system.checks import check_whole_number


@dataclass(frozen=True)
class Weaknesses:
    """Draws itself in a notebook, and prints as text."""

    player: Player
    games: tuple[LostGame, ...]  # the shortest, in each seat
    _count: int = field(repr=False)
    # The games that it rests on, if not every reply was tried.
    _sample: GamePairs | None = field(default=None, repr=False)

    @property
    def unbeatable(self) -> bool:
        """True only where it is proved."""
        return not (self.games or self._sample)

    @property
    def beaten_seats(self) -> list[str]:
        """The seats in which it lost a game: "X", "O", both or neither."""
        seats = {game.seat for game in self.games}
        return [seat for seat in "XO" if seat in seats]

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        """The likeliest moves that are not optimal, or those that sampled games showed."""
        if self._sample:
            return tuple(find_mistakes(self._sample, self._count))
        return tuple(likeliest_mistakes(self.player, self._count))

    def verdict(self) -> str:
        seats = set(self.beaten_seats)
        if self._sample:
            x, o = self._sample
            lost = f"{(x.winners == O).sum() + (o.winners == X).sum():,} of {2 * len(x):,}"
            doubt = "" if seats else " A sample cannot prove that it is unbeatable."
            return f"{self.player.name} lost {lost} sampled games, against U and a search.{doubt}"
        if not seats:
            return f"{self.player.name} is unbeatable: no line of play beats it in either seat."
        safe = "".join(f" It is unbeatable as {seat}." for seat in {"X", "O"} - seats)
        return f"{self.player.name} can be beaten.{safe}"

    def __str__(self) -> str:
        lines = [self.verdict(), *(f"  {game}" for game in self.games)]
        if self.mistakes:
            lines += [self._heading()]
            lines += [f"  {mistake}" for mistake in self.mistakes]
        return "\n".join(lines)

    def _heading(self) -> str:
        return "Mistakes in the sample:" if self._sample else "Its likeliest mistakes against U:"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.verdict())}</b></p>{self.pictures(Drawing.html)}"

    def pictures(self, render: Callable[[Drawing], str]) -> str:
        """The lost games and the mistakes, as HTML."""
        parts = []
        for _, (game, *_) in groupby(self.games, lambda game: game.seat):
            shown = game.gallery()[-1 if self._sample else 0 :]  # a long game, by its end
            parts += [f"<p>{escape(str(game))}</p>", render(shown.drawing())]
        if self.mistakes:
            boards = map(self._picture, self.mistakes)
            parts += [f"<p>{self._heading()}</p>", render(Gallery(boards).drawing())]
        return "".join(parts)

    def _picture(self, mistake: Mistake) -> Board:
        board = Board(mistake.board, rules=mistake.rules)
        heat = None if self._sample else self.player.probabilities(board)[0]
        proof = " (proved)" if self._sample and mistake.proved else ""
        caption = f"{board.to_move}: {mistake.kind}{proof}"
        return Board(board, heat=heat, ring=mistake.move, caption=caption)


def weaknesses(player: PlayerLike, count: int = 3, *, seed: Seed = 0) -> Weaknesses:
    """Try every reply to the player's moves. Finding no lost game proves it unbeatable.

    Where that is too much, it gives what went wrong in sampled games, and proves no such thing.
    """
    check_whole_number("count", count, low=1)
    player = load(player, allow_failures=True)
    if can_try_every_reply(player):
        return Weaknesses(player, tuple(lost_games(player, count)), count)
    sample = sample_games(player, make_rng(seed))
    games = shortest_losses(sample, count, dict(player.failures or {}))
    return Weaknesses(player, tuple(games), count, sample)
