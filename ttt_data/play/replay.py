"""Watch two players play."""

from ttt_data.game.text import BoardLike
from ttt_data.opponents.catalog import PlayerLike, load_pair
from ttt_data.policy import sample
from ttt_data.selfplay.games import Seed, make_rng
from ttt_data.show.board import Board, Gallery


def replay(x: PlayerLike, o: PlayerLike, seed: Seed = 0, *, start: BoardLike = None) -> Gallery:
    """One game, move by move, with the probabilities behind each move. It can `start` anywhere."""
    players = dict(zip("XO", load_pair(x, o, getattr(start, "rules", None)), strict=True))
    board, rng, pictures = Board(start, rules=players["X"].rules), make_rng(seed), []
    while not board.winner:
        player = players[board.to_move]
        chances = player.probabilities(board)
        cell = int(sample(chances, rng)[0])
        caption = f"{player.name} ({board.to_move}) plays {board.rules.number_of(cell)}"
        pictures.append(Board(board, heat=chances[0], ring=cell, caption=caption))
        board = board.play(cell)
    winner = players.get(board.winner)
    ending = f"{winner.name} ({board.winner}) wins" if winner else "A draw"
    return Gallery([*pictures, Board(board, caption=ending)])
