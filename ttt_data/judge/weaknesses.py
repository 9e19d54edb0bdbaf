"""`weaknesses`: how to beat a player, and where it goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from html import escape

from ttt_data.game.rules import O, X
from ttt_data.judge.exact_mistakes import likeliest_mistakes, shortest_lost_games
from ttt_data.judge.mistakes import LostGame, Mistake, can_try_every_reply
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.judge.sampled_mistakes import find_mistakes, sample_games, shortest_losses
from ttt_data.players.player import Player
from ttt_data.show.board import Board, Gallery
from ttt_data.show.drawing import Drawing
from ttt_data.system.checks import check_whole_number
from ttt_data.system.seeding import Seed, make_rng


@dataclass(frozen=True, repr=False)
class Weaknesses:
    """The games that beat a player and the moves that it gets wrong, as `weaknesses` returns them.

    It shows itself as text, and in a notebook with pictures of the boards.

    Attributes
    ----------
    player : Player
        The player that was examined.
    games : tuple of LostGame
        The shortest games that it loses: first those as X, then those as O.
    mistakes : tuple of Mistake
        Its likeliest mistakes against U, or its commonest ones in the sampled games.
    unbeatable : bool
        Whether it is proved that no opponent can beat it.
    beaten_seats : list of str
        The seats in which it lost a game: "X", "O", both or neither.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> found = ttt.weaknesses("L")
    >>> found.unbeatable
    False
    >>> found.beaten_seats
    ['X', 'O']
    """

    player: Player
    games: tuple[LostGame, ...]
    _mistake_count: int  # how many mistakes to list
    _sample: GamePairs | None = None  # the games that it rests on, if not every reply was tried

    @property
    def unbeatable(self) -> bool:
        """Whether it is proved that no opponent can beat the player. A sample never proves that."""
        return self._sample is None and self.player.estimate is None and not self.games

    @property
    def beaten_seats(self) -> list[str]:
        """The seats in which it lost a game: "X", "O", both or neither."""
        seats = {game.seat for game in self.games}
        return [seat for seat in ("X", "O") if seat in seats]

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        """The player's likeliest mistakes. They are found at first use, since that can be slow."""
        if self._sample is not None:
            return tuple(find_mistakes(self._sample, self._mistake_count))
        return tuple(likeliest_mistakes(self.player, self._mistake_count))

    def verdict(self) -> str:
        """Say whether the player can be beaten.

        Returns
        -------
        str
            One or two sentences. If they rest on a sample, they say so.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.weaknesses("minimax").verdict()
        'minimax is unbeatable: no line of play beats it in either seat.'
        """
        if self._sample is not None:
            return self._verdict_on_sample(self._sample)

        name = self.player.name
        if self.unbeatable:
            return f"{name} is unbeatable: no line of play beats it in either seat."
        if self.player.estimate:
            if self.games:
                return f"{name} can be beaten."
            return f"No way to beat {name} was found, but a sample of its answers is no proof."
        verdict = f"{name} can be beaten."
        for seat in ("X", "O"):
            if seat not in self.beaten_seats:
                verdict += f" It is unbeatable as {seat}."
        return verdict

    def pictures(self, render: Callable[[Drawing], str]) -> str:
        """Draw the shortest lost game in each seat, and the mistakes, as HTML.

        Parameters
        ----------
        render : callable
            A function that takes the drawing of a row of boards, and returns HTML for it.

        Returns
        -------
        str
            Paragraphs of text, each followed by its picture.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> html = ttt.weaknesses("L").pictures(lambda drawing: drawing.html())
        >>> html[:25]
        '<p>As X it loses the game'
        """
        parts = []
        for seat in self.beaten_seats:
            shortest = next(game for game in self.games if game.seat == seat)
            gallery = shortest.gallery()
            if self._sample is not None:  # a game on a large board is long, so show only its end
                gallery = gallery[-1:]
            parts.append(f"<p>{escape(str(shortest))}</p>")
            parts.append(render(gallery.drawing()))

        if self.mistakes:
            gallery = Gallery(self._draw_mistake(mistake) for mistake in self.mistakes)
            parts.append(f"<p>{self._mistakes_heading()} {self._key_to_mistakes()}</p>")
            parts.append(render(gallery.drawing()))
        return "".join(parts)

    def __repr__(self) -> str:
        lines = [self.verdict()]
        lines += [f"  {game}" for game in self.games]
        if self.mistakes:
            lines.append(self._mistakes_heading())
            lines += [f"  {mistake}" for mistake in self.mistakes]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.verdict())}</b></p>{self.pictures(Drawing.html)}"

    def _verdict_on_sample(self, sample: GamePairs) -> str:
        as_x, as_o = sample
        lost = (as_x.winners == O).sum() + (as_o.winners == X).sum()
        played = len(as_x) + len(as_o)
        name = self.player.name
        verdict = f"{name} lost {lost:,} of {played:,} sampled games, against U and a search."
        if not self.games:
            verdict += " A sample cannot prove that it is unbeatable."
        return verdict

    def _mistakes_heading(self) -> str:
        if self._sample is not None:
            return "Mistakes in the sample:"
        return "Its likeliest mistakes against U:"

    def _key_to_mistakes(self) -> str:
        """Say how to read the pictures of the mistakes."""
        if self._sample is not None:
            return "the ring marks the bad move."
        return "the ring marks the bad move, and each number is its chance of playing there."

    def _draw_mistake(self, mistake: Mistake) -> Board:
        """Return the board of a mistake, with a caption and a ring around the move."""
        board = Board(mistake.board, rules=mistake.rules)
        caption = f"{board.to_move}: {mistake.kind}"
        if self._sample is None:
            move_probabilities = self.player.probabilities(board)[0]
            return Board(board, heat=move_probabilities, ring=mistake.move, caption=caption)

        if mistake.proved:
            caption += " (proved)"
        return Board(board, ring=mistake.move, caption=caption)


def weaknesses(player: Player, count: int = 3, *, seed: Seed = 0) -> Weaknesses:
    """Find the games that beat a player, and its mistakes. `ttt.weaknesses` says more."""
    check_whole_number("count", count, low=1)
    if can_try_every_reply(player):
        games = shortest_lost_games(player, count)
        return Weaknesses(player, tuple(games), count)

    sample = sample_games(player, make_rng(seed))
    games = shortest_losses(sample, count, failures=dict(player.failures or {}))
    return Weaknesses(player, tuple(games), count, sample)
