"""`weaknesses`: how to beat a player, and where it goes wrong.

Where it can, it tries every reply to the player's moves. Otherwise it uses `sampled_mistakes.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from html import escape

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import SEAT_NAMES, Boards, O, Rules, X, movers
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import forward_pass
from ttt_data.judge.mistakes import LostGame, Mistake, can_try_every_reply
from ttt_data.judge.sampled_games import GamePairs, probability_of_moves
from ttt_data.judge.sampled_mistakes import find_mistakes, sample_games, shortest_losses
from ttt_data.opponents.solver import move_values, optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import failure_probability, random_policy
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.show.board import Board, Gallery
from ttt_data.show.drawing import Drawing
from ttt_data.system.checks import check_whole_number
from ttt_data.system.seeding import Seed, make_rng

MAX_SYMMETRIES = 8  # the ways to turn or mirror a square board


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
        return sorted({game.seat for game in self.games}, reverse=True)  # X comes first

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
        if not self.games:
            return f"No way to beat {name} was found, but a sample of its answers is no proof."
        verdict = f"{name} can be beaten."
        for seat in ("X", "O"):
            if seat not in self.beaten_seats and self.player.estimate is None:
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
            key = "the ring marks the bad move"
            if self._sample is None:
                key += ", and each number is its chance of playing there"
            parts.append(f"<p>{self._mistakes_heading()} {key}.</p>")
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


def shortest_lost_games(player: Player, count: int) -> list[LostGame]:
    """Return up to `count` games that the player can lose as X, then as O, the shortest first."""
    rules = player.rules
    lost_games = []
    for seat in (X, O):
        is_lost = won_by(-seat, rules)
        for boards in every_reply(player, seat, rules).shortest_games(is_lost, count):
            lost_games.append(_lost_game(player, seat, boards))
    return lost_games


def _lost_game(player: Player, seat: int, boards: Boards) -> LostGame:
    """Describe a game that is given as its boards, from the empty one to the last."""
    changes = np.diff(boards, axis=0)
    moves = np.abs(changes).argmax(axis=1)  # the one cell that differs from the board before
    own_turns = np.flatnonzero(movers(boards[:-1]) == seat)
    probability = probability_of_moves(player, boards[own_turns], moves[own_turns])

    # If the game ends because an agent fails to move, that failure has a probability too.
    failures = player.failures or {}
    last_board = boards[-1:]
    fault = failures.get(board_texts(last_board)[0], "")
    if fault:
        probability *= float(failure_probability(player(last_board))[0])

    return LostGame(SEAT_NAMES[seat], tuple(moves.tolist()), probability, player.rules, fault)


def likeliest_mistakes(player: Player, count: int, *, unreached: bool = False) -> list[Mistake]:
    """Return up to `count` moves that are not optimal: the most frequent in games against U.

    Of boards that are rotations or reflections of each other, only the likeliest is listed. With
    `unreached`, they are on boards to which its own games never come, and random games often do.
    """
    rules = player.rules
    graph = position_graph(rules)
    # There are enough candidates even if each comes in all its symmetries.
    candidates = _frequent_bad_moves(player, MAX_SYMMETRIES * count, unreached)

    mistakes: dict[bytes, Mistake] = {}  # by the canonical form of the board
    for frequency, position, move, chance in sorted(candidates, reverse=True):
        if frequency == 0 or len(mistakes) == count:
            break
        board = graph.boards[[position]]
        kind = _kind_of_mistake(position, move, rules)
        mistake = Mistake(board_texts(board)[0], move, kind, chance, frequency, rules)
        mistakes.setdefault(canonical(board, rules).tobytes(), mistake)
    return list(mistakes.values())


def _frequent_bad_moves(
    player: Player, per_batch: int, unreached: bool
) -> list[tuple[float, int, int, float]]:
    """Return the most frequent bad moves in each batch of positions, in games against U.

    Each comes as its frequency, its position, the move, and its probability in that position.
    """
    rules = player.rules
    graph = position_graph(rules)
    opponent = random_policy(rules)
    reach_as_x, _ = forward_pass(player, opponent, rules)
    reach_as_o, _ = forward_pass(opponent, player, rules)
    if unreached:
        reach_at_random, _ = forward_pass(opponent, opponent, rules)
        reach_as_x = reach_at_random * (reach_as_x == 0)
        reach_as_o = reach_at_random * (reach_as_o == 0)

    candidates = []
    for mover, batch in graph.batches():
        reach_probability = reach_as_x if mover == X else reach_as_o
        positions = batch[reach_probability[batch] > 0]
        move_probabilities = player(graph.boards[positions])
        bad_move_probabilities = move_probabilities * ~optimal_moves(positions, rules)
        moves = bad_move_probabilities.argmax(axis=1)
        chances = bad_move_probabilities.max(axis=1)
        frequencies = reach_probability[positions] * chances

        most_frequent_first = np.argsort(-frequencies)
        for row in most_frequent_first[:per_batch]:
            candidate = (
                frequencies.item(row),
                positions.item(row),
                moves.item(row),
                chances.item(row),
            )
            candidates.append(candidate)
    return candidates


def _kind_of_mistake(position: int, move: int, rules: Rules) -> str:
    """Name what is wrong with a move that is not optimal. docs/commands.md explains the names."""
    board = position_graph(rules).boards[[position]]
    wins, blocks = rules.wins_and_blocks(board)
    if wins.any():
        return "missed win"

    value = move_values(np.array([position]), rules)[0, move]
    if value >= 0:
        return "missed forced win"

    # The move loses. The solver values a loss by the cells that are empty before the last move.
    empty_cells = rules.cells - np.count_nonzero(board)
    loses_at_once = value == -empty_cells
    loses_at_next_move = value == -(empty_cells - 1)
    if rules.misere:
        return "completes a line" if loses_at_once else "walks into a forced loss"
    if loses_at_next_move:
        return "missed block" if blocks.any() else "sets up their win"
    return "walks into a fork"
