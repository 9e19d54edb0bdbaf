"""One game between two players, as a row of pictures."""

from ttt_data.front.loading import load_pair
from ttt_data.game.text import BoardLike
from ttt_data.opponents.names import PlayerLike
from ttt_data.policy import sample
from ttt_data.show.board import Board, Gallery
from ttt_data.system.seeding import Seed, make_rng


def replay(x: PlayerLike, o: PlayerLike, seed: Seed = 0, *, start: BoardLike = None) -> Gallery:
    """Play one game, and show it move by move with the probabilities behind each move.

    Parameters
    ----------
    x : Player, str, path or estimator
        The player with the X marks: a player, its name or its file.
    o : Player, str, path or estimator
        The player with the O marks.
    seed : int, numpy.random.Generator or None, default=0
        Decides which moves are drawn. With None, each call plays a new game.
    start : str, Board or list, default=None
        The position to play on from, such as "X...O....". By default it is the empty board.

    Returns
    -------
    Gallery
        The board before each move, with the mover's probabilities as a heat map and a ring on the
        move that it drew, and then the final board. Captions count squares from 1.

    See Also
    --------
    play_games : Play many games, and keep only their moves and winners.
    widget : Play against a player yourself.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.replay("P", "U", start="XX.OO....")
    XX.OO....  P (X) plays 3
    XXXOO....  P (X) wins
    """
    start_rules = getattr(start, "rules", None)  # only a Board knows its rules
    x_player, o_player = load_pair(x, o, start_rules)
    players = {"X": x_player, "O": o_player}
    board = Board(start, rules=x_player.rules)
    rng = make_rng(seed)

    pictures = []
    while board.winner is None:
        player = players[board.to_move]
        probabilities = player.probabilities(board, seed=rng)  # shape (1, cells)
        cell = int(sample(probabilities, rng)[0])

        caption = f"{player.name} ({board.to_move}) plays {board.rules.number_of(cell)}"
        pictures.append(Board(board, heat=probabilities[0], ring=cell, caption=caption))
        board = board.play(cell)

    if board.winner == "draw":
        ending = "A draw"
    else:
        ending = f"{players[board.winner].name} ({board.winner}) wins"
    pictures.append(Board(board, caption=ending))
    return Gallery(pictures)
