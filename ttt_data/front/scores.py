"""`score`, `match` and `weaknesses`, for players in any form."""

from ttt_data.front.loading import load, load_pair
from ttt_data.judge import scores
from ttt_data.judge.results import Score
from ttt_data.judge.weaknesses import Weaknesses
from ttt_data.judge.weaknesses import weaknesses as find_weaknesses
from ttt_data.opponents.names import PlayerLike
from ttt_data.system.seeding import Seed


def score(
    player: PlayerLike, *, exact: bool | None = None, games: int | None = None, seed: Seed = 0
) -> Score:
    """Measure how good a player is: against the random player U, and in the worst case.

    The player takes each seat in turn: X, who moves first, and O.

    Parameters
    ----------
    player : Player, str, path or estimator
        The player, or a name or file that `load` takes.
    exact : bool, default=None
        True adds up all possible games, or raises a ValueError if that cannot be done. False plays
        a sample. By default the score is exact, unless `games` is given, the board has more than 16
        cells, or the player searches or may answer differently each time.
    games : int, default=None
        Sample this many games per seat against U, and up to 50 against a simple search. By
        default a sample's size suits the player's speed, and it stops after about a minute.
    seed : int, numpy.random.Generator or None, default=0
        The seed of the sampled games.

    Returns
    -------
    Score
        `win` is the share of wins against U, averaged over both seats.
        `as_x` and `as_o` each have a `win`, `draw` and `loss`. `wins_passed_up` and
        `blocks_missed` are expected counts of positions, and so need not be whole. An exact score
        adds each seat's `worst_case_loss`, the chance of losing to the opponent that best exploits
        the player, and the `optimal_share`, the share of its moves that throw nothing away. A
        sampled score has a match `against_search` in their place.

    See Also
    --------
    match : The results against an opponent of your choice.
    weaknesses : The games that beat a player, and its mistakes.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.score("U")
    U against U (exact)
            win   draw   loss  worst-case loss
    as X  58.5%  12.7%  28.8%            93.9%
    as O  28.8%  12.7%  58.5%            99.5%
    Worst-case loss is how often it loses to an opponent who knows its weak spots.
    Optimal share: 58.0% of its moves are as good as a perfect player's.
    When it can win in one move, it misses the win 56.7% of the time (over 2,358 positions).
    When it must block, it misses the block 57.1% of the time (over 1,484 positions).
    """
    player = load(player, allow_failures=True, seed=seed)
    return scores.score(player, exact=exact, games=games, seed=seed)


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    *,
    exact: bool | None = None,
    games: int | None = None,
    seed: Seed = 0,
    openings: int | None = None,
) -> Score:
    """Measure how one player does against another, as X and as O.

    Parameters
    ----------
    player, opponent : Player, str, path or estimator
        The two players, or names or files that `load` takes.
    exact : bool, default=None
        True adds up all possible games, or raises a ValueError if that cannot be done. False plays
        a sample. By default the match is exact, unless `games` is given, the board has more than 16
        cells, or a player searches or may answer differently each time.
    games : int, default=None
        Sample this many games per seat. By default a sample has 10,000, or fewer with openings or
        slow players, and it stops after about a minute.
    seed : int, numpy.random.Generator or None, default=0
        The seed of the sampled games.
    openings : int, default=None
        The number of random moves with which each game begins. Each opening is played from both
        seats. By default there are none, unless sampled games would repeat.

    Returns
    -------
    Score
        The wins, draws and losses of `player` in each seat, and its share of the points.

    See Also
    --------
    tournament : Matches between many players, with Elo ratings.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.match("L", "S")
    L at gamma 3 against S at gamma 3 (exact)
            win   draw   loss
    as X  94.3%   4.9%   0.9%
    as O  56.5%  11.2%  32.3%
    Points: 79.4%
    """
    player, opponent = load_pair(player, opponent, allow_failures=True, seed=seed)
    return scores.match(player, opponent, exact=exact, games=games, seed=seed, openings=openings)


def weaknesses(player: PlayerLike, count: int = 3, *, seed: Seed = 0) -> Weaknesses:
    """Find the games that beat a player and its likeliest mistakes, or prove it unbeatable.

    Every reply to the player's moves is tried, so finding no lost game is a proof. That cannot be
    done on a large board, nor for a player that searches or may answer differently each time. The
    result then rests on sampled games against U and a search, and never proves it unbeatable.

    Parameters
    ----------
    player : Player, str, path or estimator
        The player, or a name or file that `load` takes.
    count : int, default=3
        The most lost games to list in each seat, and the most mistakes. From sampled games, it is
        the most mistakes of each kind.
    seed : int, numpy.random.Generator or None, default=0
        The seed of the sampled games.

    Returns
    -------
    Weaknesses
        Whether the player is `unbeatable`, the `games` that it loses, and its `mistakes`.

    See Also
    --------
    score : How often a player wins, and how often it loses at worst.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.weaknesses("L", count=1)
    L can be beaten.
      As X it loses the game 7 5 9 8 4 2. If O aims for this game, it happens 1.2% of the time.
      As O it loses the game 5 1 4 3 6. If X aims for this game, it happens 56.4% of the time.
    Its likeliest mistakes against U:
      ..X......  here it plays square 1 (walks into a fork) 45.8% of the time
    >>> ttt.weaknesses("minimax").unbeatable
    True
    """
    player = load(player, allow_failures=True, seed=seed)
    return find_weaknesses(player, count, seed=seed)
