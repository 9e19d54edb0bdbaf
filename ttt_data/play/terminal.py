"""Games between a human and a player, in a terminal."""

import copy
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.text import Text

from ttt_data.game.number_scrabble import CARDS
from ttt_data.game.rules import Floats
from ttt_data.play.record import append_game
from ttt_data.players.player import Player
from ttt_data.show.board import Board

QUIT_WORDS = ("q", "quit", "exit")
SCRABBLE_SUM = 15  # what three cards must add up to
MARK_STYLES = {"X": "bold blue", "O": "bold dark_orange"}


@dataclass
class Terminal:
    """A series of games, in which a human types moves and `player` replies."""

    player: Player
    seat: str  # the human's: "X" or "O"
    rng: np.random.Generator  # draws the player's moves
    scrabble: bool = False  # whether to show the game as Number Scrabble
    show: bool = False  # whether to print the player's probabilities, and any move values
    record: Path | None = None  # a CSV file to which each game is added

    def run(self) -> None:
        """Play games until the human quits, and print the score after each."""
        name = self.player.name
        print(f"You are {self.seat}, against {name}. {self._goal()} q quits.")

        winners: Counter[str | None] = Counter()
        try:
            while True:
                final_board = self._play_game()
                self._print_ending(final_board)
                winners[final_board.winner] += 1
                print(
                    f"Score: you {winners[self.seat]}, {name} {winners[self._player_seat]}, "
                    f"draws {winners['draw']}."
                )
                if not self._ask_to_play_again():
                    break
        except (EOFError, KeyboardInterrupt):
            print()
        print("Bye.")

    @property
    def _player_seat(self) -> str:
        """The seat that the human does not have."""
        return "O" if self.seat == "X" else "X"

    def _goal(self) -> str:
        """Return a sentence that says how the game is won."""
        rules = self.player.rules
        if self.scrabble:
            return f"Take cards in turn: the first to hold three that sum to {SCRABBLE_SUM} wins."
        if rules.misere:
            return f"{rules.line} in a row loses."
        return f"Get {rules.line} in a row."

    # One game.

    def _play_game(self) -> Board:
        """Play one game, and return its final board."""
        board = Board(rules=self.player.rules)
        moves: list[int] = []
        try:
            while board.winner is None:
                if board.to_move == self.seat:
                    self._print_board(board)
                    cell = self._ask_for_move(board)
                else:
                    cell = self._let_player_move(board)
                moves.append(cell)
                board = board.play(cell)
        finally:  # a game that is left early is recorded too, with no winner
            self._record_game(moves, board.winner)
        return board

    def _let_player_move(self, board: Board) -> int:
        """Draw the player's move, announce it, and return its cell."""
        if self.show:
            same_rng = copy.deepcopy(self.rng)  # so that a random search is the one that moves
            probabilities = self.player.probabilities(board, seed=same_rng)[0]
            self._print_per_move("probabilities", board, probabilities, number_format=".0%")
        if self.show and self.player.has_values:
            values = self.player.values(board)[0]
            self._print_per_move("move values", board, values, number_format="+.2f")

        cell = self.player.move(board, seed=self.rng)
        action = "takes card" if self.scrabble else f"plays {self.player.rules.noun}"
        print(f"{self.player.name} {action} {self._number_of(cell)}.")
        return cell

    def _record_game(self, moves: list[int], winner: str | None) -> None:
        """Add a game to the record, if one is kept and the human has made a move."""
        if self.seat == "X":
            names = ["human", self.player.name]
            human_has_moved = len(moves) >= 1
        else:
            names = [self.player.name, "human"]
            human_has_moved = len(moves) >= 2

        if self.record and human_has_moved:
            self.record = append_game(self.record, names, moves, winner, self.player.rules)

    def _number_of(self, cell: int) -> int:
        """Return the number by which the human knows a cell: its card, square or column."""
        if self.scrabble:
            return CARDS[cell]
        return self.player.rules.number_of(cell)

    # Asking the human.

    def _ask_for_move(self, board: Board) -> int:
        """Ask until the human types the number of a legal move, and return its cell."""
        rules = self.player.rules
        noun = "card" if self.scrabble else rules.noun
        legal_cells = {str(self._number_of(cell)): cell for cell in board.legal_moves}
        all_numbers = [str(number) for number in range(1, rules.choices + 1)]

        while True:
            answer = self._ask(f"Your {noun}: ")
            if answer in legal_cells:
                return legal_cells[answer]
            if answer in all_numbers:
                state = "full" if rules.gravity else "taken"
                print(f"{noun.title()} {answer} is {state}. Choose another.")
            else:
                print(f"Type a {noun} from 1 to {rules.choices}, or q to quit.")

    def _ask_to_play_again(self) -> bool:
        """Ask until the human answers yes or no, and return whether it was yes."""
        while True:
            answer = self._ask("Play again? (y/n) ")
            if answer in ("y", "yes"):
                return True
            if answer in ("n", "no"):
                return False
            print("Type y or n.")

    def _ask(self, prompt: str) -> str:
        """Return what the human types, in lower case. Quitting raises EOFError, as Ctrl+D does."""
        try:
            answer = input(prompt).strip().lower()
        except UnicodeDecodeError:
            answer = ""
        if answer in QUIT_WORDS:
            raise EOFError
        return answer

    # Printing.

    def _print_board(self, board: Board) -> None:
        """Print the grid or the cards, between blank lines."""
        if self.scrabble:
            holders = [(".", "Table"), (self.seat, "You"), (self._player_seat, self.player.name)]
            lines = [_cards_text(board, mark, holder) for mark, holder in holders]
        else:
            lines = [_grid_text(board)]
        Console().print("", *lines, "", sep="\n", soft_wrap=True)

    def _print_per_move(self, title: str, board: Board, scores: Floats, number_format: str) -> None:
        """Print the score of each legal move on one line. `scores` has shape (cells,)."""
        cells = sorted(board.legal_moves, key=self._number_of)
        entries = [f"{self._number_of(cell)}: {scores[cell]:{number_format}}" for cell in cells]
        print(f"{self.player.name}'s {title}  {'  '.join(entries)}")

    def _print_ending(self, board: Board) -> None:
        """Print the final board, and who won."""
        self._print_board(board)
        if board.winner == "draw":
            print("A draw.")
            return

        message = "You win" if board.winner == self.seat else f"{self.player.name} wins"
        if self.scrabble:
            message += f" with {_winning_sum(board)}"
        print(f"{message}!")


def _grid_text(board: Board) -> Text:
    """Return the board as a grid, with its number on each cell where a mark could go."""
    rules = board.rules
    number_width = len(str(rules.choices))
    # Not board.legal_moves, which is empty once the game is over: the last board has numbers too.
    [is_legal] = rules.legal(np.asarray(board)[np.newaxis])

    squares = []
    for cell, mark in enumerate(str(board)):
        if is_legal[cell]:
            label = str(rules.number_of(cell))
        elif mark == ".":  # under gravity, a cell with nothing under it
            label = ""
        else:
            label = mark
        squares.append(Text(f" {label:>{number_width}} ", style=MARK_STYLES.get(mark, "dim")))

    rows = []
    for first_cell in range(0, rules.cells, rules.columns):
        row = squares[first_cell : first_cell + rules.columns]
        rows.append(Text("|").join(row))

    dashes = "-" * (number_width + 2)  # a square has a space on each side
    divider = "+".join([dashes] * rules.columns)
    return Text(f"\n{divider}\n").join(rows)


def _cards_text(board: Board, mark: str, holder: str) -> Text:
    """Return a line that lists the cards with this mark, such as "You: 2 5"."""
    cards = " ".join(str(card) for card in _cards_of(board, mark))
    styled_cards = (cards or "-", MARK_STYLES.get(mark, ""))
    return Text.assemble(f"{holder}: ", styled_cards)


def _cards_of(board: Board, mark: str) -> list[int]:
    """Return the cards that "X" or "O" holds, or for "." the free ones, in ascending order."""
    return sorted(CARDS[cell] for cell, found in enumerate(str(board)) if found == mark)


def _winning_sum(board: Board) -> str:
    """Return the three cards that won a game of Number Scrabble, such as "2 + 5 + 8 = 15"."""
    hand = _cards_of(board, str(board.winner))
    winning_cards = next(cards for cards in combinations(hand, 3) if sum(cards) == SCRABBLE_SUM)
    terms = " + ".join(str(card) for card in winning_cards)
    return f"{terms} = {SCRABBLE_SUM}"
