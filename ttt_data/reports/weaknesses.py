"""How to beat a player, and where it goes wrong."""

import math
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import groupby

import numpy as np

from ttt_data.catalog import PlayerLike, load
from ttt_data.charts.board import Board, Gallery
from ttt_data.game.graph import MAX_CELLS, position_graph
from ttt_data.game.rules import SEAT_NAMES, Boards, Integers, O, Rules, X, movers
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import reach
from ttt_data.judge.solver import move_values, optimal_moves
from ttt_data.players.models import MAX_TABLE_CELLS, Network
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.reports.scores import percent
from ttt_data.selfplay.tree import check_walkable, every_reply, won_by


@dataclass(frozen=True)
class LostGame:
    seat: str  # the beaten player's
    moves: tuple[int, ...]  # cells
    chance: float  # that the player makes its moves of this game, if the opponent makes the others

    def __str__(self) -> str:
        squares = " ".join(str(cell + 1) for cell in self.moves)
        chance = percent(self.chance)
        return f"As {self.seat} it loses the game {squares}, and plays along {chance} of the time."


@dataclass(frozen=True)
class Mistake:
    board: str
    move: int  # a cell
    kind: str  # missed win, missed block, walks into a fork, or missed forced win
    chance: float  # that the player makes this move on this board
    frequency: float  # that a game against U has this mistake, with the player in this seat

    def __str__(self) -> str:
        return f"{self.board}  square {self.move + 1}, {percent(self.chance)} likely: {self.kind}"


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
        return likeliest_mistakes(self.player, self._count)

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
        rules = self.player.rules
        parts = [f"<p><b>{escape(self.verdict())}</b></p>"]
        for _, (game, *_) in groupby(self.games, lambda game: game.seat):
            boards = [
                Board(Board(rules=rules).play(*game.moves[: ply + 1]), rules=rules, ring=move)
                for ply, move in enumerate(game.moves)
            ]
            parts += [f"<p>{escape(str(game))}</p>", Gallery(boards).drawing().html()]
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
            parts += ["<p>Its likeliest mistakes against U:</p>", Gallery(boards).drawing().html()]
        return "".join(parts)


def can_walk(player: Player) -> bool:
    """Whether every reply can be tried. Past 12 cells that takes one move per board."""
    is_greedy = (
        player.gamma == math.inf and not player.randomness and isinstance(player.model, Network)
    )
    return player.rules.cells <= (MAX_CELLS if is_greedy else MAX_TABLE_CELLS)


def weaknesses(player: PlayerLike, count: int = 3) -> Weaknesses:
    """Try every reply to the player's moves. Finding no lost game proves it unbeatable."""
    if not (isinstance(count, int) and count >= 1):
        raise ValueError(f"count must be a whole number from 1 up, not {count!r}.")
    player, games = load(player), []
    check_walkable(player.rules)
    if not can_walk(player):
        raise ValueError(
            f"{player.name} has too many games on {player.rules} to try every reply. That takes a "
            "network played greedily (gamma inf). Its score has the worst-case loss."
        )
    for seat in (X, O):
        tree = every_reply(player, seat, player.rules)
        for boards in tree.shortest_games(won_by(-seat, player.rules), count):
            moves = np.abs(np.diff(boards, axis=0)).argmax(axis=1)
            own = np.flatnonzero(movers(boards[:-1]) == seat)
            chance = player(boards[own])[np.arange(len(own)), moves[own]].prod()
            games.append(LostGame(SEAT_NAMES[seat], tuple(moves.tolist()), float(chance)))
    return Weaknesses(player, tuple(games), count)


def likeliest_mistakes(player: Player, count: int) -> tuple[Mistake, ...]:
    rules, graph = player.rules, position_graph(player.rules)
    reached = {seat: reach(player, uniform, seat, rules) for seat in (X, O)}
    candidates = []
    for mover, batch in graph.batches():
        positions = batch[reached[mover][batch] > 0]
        chances = player(graph.boards[positions]) * ~optimal_moves(positions, rules)
        frequencies = reached[mover][positions] * chances.max(axis=1)
        for row in np.argsort(-frequencies)[: 8 * count]:  # enough, even if all are twins
            move = chances[row].argmax()
            candidates.append((frequencies[row], positions[row], move, chances[row, move]))

    mistakes: dict[bytes, Mistake] = {}  # only the likeliest of boards that mirror each other
    for frequency, position, move, chance in sorted(candidates, reverse=True):
        if frequency == 0 or len(mistakes) == count:
            break
        board = graph.boards[[position]]
        kind = _kind(board, np.array([position]), move, rules)
        mistake = Mistake(board_texts(board)[0], int(move), kind, float(chance), float(frequency))
        mistakes.setdefault(canonical(board, rules).tobytes(), mistake)
    return tuple(mistakes.values())


def _kind(board: Boards, position: Integers, move: int, rules: Rules) -> str:
    values = move_values(position, rules)[0]
    empty = rules.cells - np.count_nonzero(board)  # the value of winning with this very move
    if values.max() == empty:
        return "missed win"
    if values[move] == 1 - empty < 0:
        return "missed block"
    return "walks into a fork" if values[move] < 0 else "missed forced win"
