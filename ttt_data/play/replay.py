"""Watch two players play."""

from ttt_data.opponents.catalog import PlayerLike, load_pair, play_games
from ttt_data.selfplay.games import Seed
from ttt_data.show.board import Board, Gallery


def replay(x: PlayerLike, o: PlayerLike, seed: Seed = 0) -> Gallery:
    """One game, move by move, with the probabilities behind each move."""
    players = load_pair(x, o)
    rules, moves = players[0].rules, play_games(*players, n_games=1, seed=seed).moves[0]
    board, pictures = Board(rules=rules), []
    for ply, cell in enumerate(moves[moves >= 0].tolist()):
        player = players[ply % 2]
        caption = f"{player.name} ({board.to_move}) plays {rules.number_of(cell)}"
        heat = player.probabilities(board)[0]
        pictures.append(Board(board, rules=rules, heat=heat, ring=cell, caption=caption))
        board = board.play(cell)
    ending = (
        "A draw"
        if board.winner == "draw"
        else f"{players[board.winner == 'O'].name} ({board.winner}) wins"
    )
    return Gallery([*pictures, Board(board, rules=rules, caption=ending)])
