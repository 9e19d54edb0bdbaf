"""Games in a terminal."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.text import Text

from ttt_data.game.scrabble import CARDS
from ttt_data.play.record import append_game
from ttt_data.players.player import Player
from ttt_data.show.board import Board

_STYLES = {"X": "bold blue", "O": "bold dark_orange"}


@dataclass
class Terminal:
    player: Player
    seat: str  # the person's: X or O
    rng: np.random.Generator
    scrabble: bool = False
    show: bool = False  # the model's probabilities, and its move values if it has them
    record: Path | None = None
    console: Console = field(
        default_factory=lambda: Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    )

    def run(self) -> None:
        rules = self.player.rules
        goal = f"{rules.line} in a row loses." if rules.misere else f"Get {rules.line} in a row."
        if self.scrabble:
            goal = "Take cards in turn: the first to hold three that sum to 15 wins."
        self.console.print(f"You are {self.seat}, against {self.player.name}. {goal} q quits.")
        tally: Counter[str] = Counter()
        try:
            while True:
                tally[self._play_game()] += 1
                self.console.print(
                    f"Score: you {tally['you']}, {self.player.name} {tally['model']}, "
                    f"draws {tally['draw']}."
                )
                while (answer := self._ask("Play again? (y/n) ")) not in ("y", "yes", "n", "no"):
                    self.console.print("Type y or n.")
                if answer.startswith("n"):
                    break
        except (EOFError, KeyboardInterrupt):
            self.console.print()
        self.console.print("Bye.")

    def _play_game(self) -> str:
        board, moves = Board(rules=self.player.rules), list[int]()
        try:
            while board.winner is None:
                if board.to_move == self.seat:
                    self._draw(board)
                    moves.append(self._ask_move(board))
                else:
                    moves.append(self._model_move(board))
                board = board.play(moves[-1])
        finally:  # a game that is left early is recorded too, with no winner
            if self.record and len(moves) > (self.seat == "O"):
                names = ["human", self.player.name][:: 1 if self.seat == "X" else -1]
                self.record = append_game(
                    self.record, names, moves, board.winner, self.player.rules
                )
        self._draw(board)
        if board.winner == "draw":
            self.console.print("A draw.")
            return "draw"
        who = "You win" if board.winner == self.seat else f"{self.player.name} wins"
        self.console.print(f"{who}{self._book(board) if self.scrabble else ''}!")
        return "you" if board.winner == self.seat else "model"

    def _number(self, cell: int) -> int:
        return CARDS[cell] if self.scrabble else self.player.rules.number_of(cell)

    def _free(self, board: Board) -> dict[int, int]:
        """The numbers that may be chosen, in order, each with its cell."""
        return dict(sorted((self._number(cell), cell) for cell in board.legal_moves))

    def _numbers(self, board: Board, mark: str) -> dict[int, int]:
        """The squares or cards that have this mark, in order, each with its cell."""
        cells = [cell for cell, found in enumerate(str(board)) if found == mark]
        return dict(sorted((self._number(cell), cell) for cell in cells))

    def _book(self, board: Board) -> str:
        triples = combinations(self._numbers(board, str(board.winner)), 3)
        book = next(cards for cards in triples if sum(cards) == 15)
        return f" with {' + '.join(map(str, book))} = 15"

    def _model_move(self, board: Board) -> int:
        free = self._free(board).items()
        if self.show:
            chances = self.player.probabilities(board)[0]
            listed = "  ".join(f"{number}: {chances[cell]:.0%}" for number, cell in free)
            self.console.print(f"{self.player.name}'s probabilities  {listed}")
        if self.show and self.player.has_values:
            values = self.player.values(board)[0]
            listed = "  ".join(f"{number}: {values[cell]:+.2f}" for number, cell in free)
            self.console.print(f"{self.player.name}'s move values  {listed}")
        cell = self.player.move(board, seed=self.rng)
        verb = "takes card" if self.scrabble else f"plays {self.player.rules.noun}"
        self.console.print(f"{self.player.name} {verb} {self._number(cell)}.")
        return cell

    def _ask_move(self, board: Board) -> int:
        rules = self.player.rules
        noun, last = "card" if self.scrabble else rules.noun, rules.choices
        free = {str(number): cell for number, cell in self._free(board).items()}
        while (answer := self._ask(f"Your {noun}: ")) not in free:
            if answer in map(str, range(1, last + 1)):
                state = "full" if rules.gravity else "taken"
                self.console.print(f"{noun.title()} {answer} is {state}. Choose another.")
            else:
                self.console.print(f"Type a {noun} from 1 to {last}, or q to quit.")
        return free[answer]

    def _ask(self, prompt: str) -> str:
        try:
            answer = input(prompt).strip().lower()
        except UnicodeDecodeError:
            answer = ""
        if answer in ("q", "quit", "exit"):
            raise EOFError
        return answer

    def _draw(self, board: Board) -> None:
        self.console.print()
        if self.scrabble:
            other = "O" if self.seat == "X" else "X"
            for name, mark in (("Table", "."), ("You", self.seat), (self.player.name, other)):
                cards = " ".join(map(str, self._numbers(board, mark))) or "-"
                self.console.print(Text.assemble(f"{name}: ", (cards, _STYLES.get(mark, ""))))
        else:
            columns, width = self.player.rules.columns, len(str(self.player.rules.choices))
            numbers = np.flatnonzero(self.player.rules.legal(np.asarray(board)[None]))
            free = {cell: self._number(cell) for cell in numbers.tolist()}
            squares = [
                Text(f" {free.get(cell, mark.strip('.')):>{width}} ", _STYLES.get(mark, "dim"))
                for cell, mark in enumerate(str(board))
            ]
            rows = [
                Text("|").join(squares[n : n + columns]) for n in range(0, len(squares), columns)
            ]
            rule = "+".join(["-" * (width + 2)] * columns)
            self.console.print(Text(f"\n{rule}\n").join(rows))
        self.console.print()
