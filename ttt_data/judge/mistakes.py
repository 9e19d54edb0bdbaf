"""Find the games that beat a player, and the moves that it gets wrong."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import SEAT_NAMES, Boards, Integers, O, Rules, X, movers
from ttt_data.game.sizes import can_be_listed, fits_a_table
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import reach
from ttt_data.opponents.solver import move_values, optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import failure_probability, random_policy
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.show.board import Board, Gallery
from ttt_data.show.tables import percent


@dataclass(frozen=True)
class LostGame:
    seat: str  # the beaten player's
    moves: tuple[int, ...]  # cells
    chance: float | None  # that it makes its moves, given the opponent's; None if sampled
    rules: Rules = field(repr=False)
    fault: str = ""  # what an agent did after these moves, if it lost by making no move

    def __str__(self) -> str:
        squares = " ".join(str(self.rules.number_of(cell)) for cell in self.moves)
        if self.fault:
            when = f"after the moves {squares}" if squares else "on the empty board"
            return f"As {self.seat} it {self.fault} {when}, which loses the game."
        if self.chance is None:
            return f"As {self.seat} it lost the game {squares}."
        chance = percent(self.chance)
        return f"As {self.seat} it loses the game {squares}, and plays along {chance} of the time."

    def gallery(self) -> Gallery:
        """The board after each move."""
        empty = Board(rules=self.rules)
        return Gallery(
            Board(empty.play(*self.moves[: ply + 1]), rules=self.rules, ring=move)
            for ply, move in enumerate(self.moves)
        )


@dataclass(frozen=True)
class Mistake:
    board: str
    move: int  # a cell
    kind: str  # such as missed block; docs/commands.md lists them
    chance: float | None  # that the player makes this move on this board; None if sampled
    frequency: float  # that a game has this mistake, with the player in this seat
    rules: Rules = field(repr=False)
    proved: bool = True  # that another move ends better against best play

    def __str__(self) -> str:
        move = f"{self.rules.noun} {self.rules.number_of(self.move)}"
        if self.chance is None:
            return f"{self.board}  {move}: {self.kind}{', proved by a search' * self.proved}"
        return f"{self.board}  {move}, {percent(self.chance)} likely: {self.kind}"


def can_try_every_reply(player: Player) -> bool:
    """Whether every reply can be tried. Past a table's size, that takes one move per board."""
    is_greedy = bool(player.network) and player.gamma == math.inf and not player.randomness
    fits = can_be_listed if is_greedy else fits_a_table
    return fits(player.rules) and player.is_deterministic and not player.searches


def lost_games(player: Player, count: int) -> Iterator[LostGame]:
    """The shortest in each seat."""
    rules = player.rules
    for seat in (X, O):
        for boards in every_reply(player, seat, rules).shortest_games(won_by(-seat, rules), count):
            moves = np.abs(np.diff(boards, axis=0)).argmax(axis=1)
            own = np.flatnonzero(movers(boards[:-1]) == seat)
            chance = player(boards[own])[np.arange(len(own)), moves[own]].prod()
            if fault := (player.failures or {}).get(board_texts(boards)[-1], ""):
                chance *= failure_probability(player(boards[-1:]))[0]
            yield LostGame(SEAT_NAMES[seat], tuple(moves.tolist()), float(chance), rules, fault)


def likeliest_mistakes(player: Player, count: int) -> list[Mistake]:
    """In games against U."""
    rules, graph, opponent = player.rules, position_graph(player.rules), random_policy(player.rules)
    reached = {X: reach(player, opponent, rules)[0], O: reach(opponent, player, rules)[0]}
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
        [text] = board_texts(board)
        mistake = Mistake(text, int(move), kind, float(chance), float(frequency), rules)
        mistakes.setdefault(canonical(board, rules).tobytes(), mistake)
    return list(mistakes.values())


def _kind(board: Boards, position: Integers, move: int, rules: Rules) -> str:
    value = move_values(position, rules)[0, move]
    empty = rules.cells - np.count_nonzero(board)  # the size of a result at this very move
    wins, blocks = rules.wins_and_blocks(board)
    if wins.any():
        return "missed win"
    if value >= 0:
        return "missed forced win"
    if rules.misere:
        return "completes a line" if value == -empty else "is forced to lose"
    if value == 1 - empty:
        return "missed block" if blocks.any() else "sets up their win"
    return "walks into a fork"
