"""`as_player`: from your own function or fitted model to a player."""

from dataclasses import replace
from typing import Any

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.players.conventions import Convention, InputFormat
from ttt_data.players.player import Player
from ttt_data.players.predictors import is_function, predictor_player
from ttt_data.players.source import own_board


def as_player(
    agent: Any,
    name: str | None = None,
    *,
    gamma: float | None = None,
    board: Rules | str = TIC_TAC_TOE,
    seed: int = 0,
    inputs: InputFormat | None = None,
    count_from: int | None = None,
    answers: str | None = None,
    allow_failures: bool = False,
) -> Player:
    """Make a player of your own function or fitted model.

    A function is asked about every position now, and the player keeps its answers. If it varies
    or remembers, the player keeps the frequencies of its moves in many games, and its scores are
    marked as estimates. On a board with too many positions for that, such as 4x4x4, the function
    is asked as each position comes up.

    Parameters
    ----------
    agent : callable or fitted model
        A function of one board, or a model whose `predict` takes a batch of boards. A function
        returns a cell, a (row, column) pair, a probability for each cell, or a dict from moves to
        probabilities. Under gravity, a column will do for a cell.
    name : str, default=None
        The player's name. None takes the name of the function, or of the model's class.
    gamma : float, default=None
        The sharpening exponent: moves are drawn in proportion to ``probability ** gamma``. None
        means 1 for a function, 3 for a classifier, and infinity (greedy) for a regressor, for
        scores and for outcomes.
    board : str or Rules, default="3x3x3"
        The rules that the agent plays by, such as "4x4x4" or "connect-four". A Pipeline that
        begins with a `BoardEncoder` has that encoder's board by default.
    seed : int, default=0
        Seeds the `random` and `numpy.random` modules while a function is asked about every
        position. Their states are restored afterwards.
    inputs : str or callable, default=None
        The form in which the agent takes a board:

        - "text", such as "XX.OO....". This is the default for a function.
        - "grid": a list of rows of "X", "O" and None.
        - An encoding: "x-o", "mover-opponent", "signed" or "lines". "x-o" is the default for a
          model.
        - One number for each cell, in the agent's own code: "x=2,o=1,empty=0", or from the side
          that moves, "mover=1,opponent=-1,empty=0".
        - "kaggle": `obs` and `config`, as in Kaggle's ConnectX. This is the default for a function
          of two arguments, and under gravity for one that reads `obs.board`.
        - A function that takes an array of shape (n_boards, n_cells), with 1 for X, -1 for O and
          0 for empty, and returns one item for each board.
    count_from : {0, 1}, default=None
        The number of the agent's first cell, row or column. None means 0, unless a classifier's
        classes show that they count from 1.
    answers : {"probabilities", "scores", "outcome"}, default=None
        What the agent's numbers for the cells are. Scores, such as logits or move values, may have
        any sign. None means scores for a scikit-learn regressor, and otherwise probabilities.
        Unequal numbers that add up to more than 1 are refused until you say which they are.

        With "outcome", the agent predicts how a position ends for X: 1 for a win, 0 for a draw and
        -1 for a loss. The player tries each legal move, and takes the best for its own side.
    allow_failures : bool, default=False
        Whether to accept a function that raises an error or moves illegally on some boards. It
        then loses those games when it is scored.

    Returns
    -------
    Player
        A player that you can score, match or export like any other.

    Raises
    ------
    ValueError
        If the agent raises an error, or its answer is not a legal move. Where another value of
        `inputs`, `count_from` or `answers` would help, the message names it.

    See Also
    --------
    load : Load a player by name or from a file, such as "agent.py:choose".
    score : Measure how well a player plays.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> def first_empty_cell(board):
    ...     return board.index(".")
    >>> player = ttt.as_player(first_empty_cell)
    >>> player.name
    'first_empty_cell'
    >>> player.move("XO.......")
    2
    """
    if board is TIC_TAC_TOE:  # the default
        board = own_board(agent) or board
    rules = Rules.parse(board)
    convention = Convention(inputs, count_from, answers)
    if isinstance(agent, Player):
        raise ValueError(f"{agent.name} is a player already.")
    if not is_function(agent, rules, convention):
        player = predictor_player(agent, name, rules, convention)
        return player if gamma is None else replace(player, gamma=gamma)

    from ttt_data.agents.adapting import player_of_function  # a model needs none of that

    if name is None:
        name = getattr(agent, "__name__", type(agent).__name__)
    return player_of_function(agent, name, rules, convention, gamma, seed, allow_failures)
