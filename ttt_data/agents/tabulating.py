"""Make a table of a function's answers on every position.

The function is asked once about each position. It is *steady* if it draws no random numbers, and
gives the same answers when it is asked again. Its table is then exact.

Any other function varies, or remembers something between its moves. It is shown whole games, in
order, and the table holds its mean answers there. That table is an estimate.
"""

import math
import random
import time
from collections.abc import Callable, Iterator

import numpy as np

from ttt_data.agents.fresh_games import asking_in_games
from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.seeding import watching_chance
from ttt_data.game.graph import Graph, position_graph
from ttt_data.game.rules import Boards, Floats, Integers, O, X, mover_at, movers
from ttt_data.game.text import board_texts
from ttt_data.players.models import Estimate, Table
from ttt_data.players.player import Player
from ttt_data.policy import mask, sharpen
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.system.progress import progress
from ttt_data.system.seeding import seeded

EMPTY_BOARD = 0  # its number in the position graph

# The checks of steadiness. Each ends early for a slow function, after so much processor time.
CHECKED_GAMES = 100  # per seat
SPOT_CHECKS = 150  # boards of each ply
CHECKS_IF_UNBEATEN = 200  # of each board that its own games reach
CHECK_SECONDS = 2

# The games per seat of an estimate: the most of these that fit in the time. The steps are large,
# so that the same seed gives the same table on nearly any machine.
SCORED_GAMES = (5, 50, 500, 5000)
ESTIMATE_SECONDS = 30


def table_player(agent: FunctionAgent, gamma: float, seed: int) -> Player:
    """Ask the function about every unfinished position, and return a player of its answers."""
    graph = position_graph(agent.rules)
    with seeded(seed):
        with watching_chance() as has_drawn:
            answers = np.zeros(graph.boards.shape)
            # From the end of the game, where a search fails sooner and fills its cache cheaply.
            for _, batch in progress(list(graph.batches(backward=True)), f"Asking {agent.name}"):
                answers[batch] = agent.ask(graph.boards[batch])
            is_steady = not has_drawn() and _answers_alike_again(agent, answers) and not has_drawn()
        if is_steady or gamma == 0:  # at gamma 0 its answers play no part
            return _player(agent, answers, gamma)

        # Gamma acts on each answer. To sharpen their mean would hide the function's slips.
        mean_answers, n_games = _mean_answers_in_games(agent, answers, gamma, seed)
    return _player(agent, mean_answers, gamma=1, estimate=Estimate(n_games, games=n_games))


def _player(
    agent: FunctionAgent, rows: Floats, gamma: float, estimate: Estimate | None = None
) -> Player:
    return Player(
        agent.name,
        Table(rows, agent.rules),
        agent.rules,
        gamma,
        origin={"settings": estimate.to_settings() if estimate else {}},
        failures=agent.failures or None,
        estimate=estimate,
    )


def _answers_alike_again(agent: FunctionAgent, answers: Floats) -> bool:
    """Return whether the function repeats its answers: in games, and where they matter most."""
    graph = position_graph(agent.rules)
    trial = agent.trial_copy()

    ask = asking_in_games(trial)
    rng = random.Random(0)
    for _ in _repeats(CHECKED_GAMES):
        for position, answer in _play_both_seats(ask, graph, rng):
            if not np.allclose(answer, answers[position]):
                return False

    # Before it is called unbeatable in a seat, ask it many times wherever an opponent can lead it.
    checks = [(batch[:: 1 + len(batch) // SPOT_CHECKS], 1) for _, batch in graph.batches()]
    greedy = _player(agent, answers, gamma=math.inf)
    for seat in (X, O):
        games = every_reply(greedy, seat, agent.rules)
        if not games.shortest_games(won_by(-seat, agent.rules), count=1):
            boards = games.positions()
            reached = graph.find(boards[movers(boards) == seat])
            plies = [np.intersect1d(reached, batch) for _, batch in graph.batches()]
            checks += [(positions, CHECKS_IF_UNBEATEN) for positions in plies]

    for positions, times in progress(checks, "Asking again"):
        for _ in _repeats(times if len(positions) else 0):
            if not np.allclose(trial.ask(graph.boards[positions]), answers[positions]):
                return False
    return True


def _repeats(count: int) -> Iterator[int]:
    """Count up to `count`, or until the time for one check is over."""
    deadline = time.process_time() + CHECK_SECONDS
    for number in range(count):
        yield number
        if time.process_time() > deadline:
            return


def _mean_answers_in_games(
    agent: FunctionAgent, first_answers: Floats, gamma: float, seed: int
) -> tuple[Floats, int]:
    """Return the mean answer on each position, and the number of games per seat behind them."""
    graph = position_graph(agent.rules)
    first_failures = dict(agent.failures or {})
    if agent.failures:
        agent.failures.clear()  # those boards came out of order
    ask_function = asking_in_games(agent)

    def ask(boards: Boards) -> Floats:
        answers = ask_function(boards)
        is_one_move_each = np.count_nonzero(answers) <= len(answers)
        return (
            answers if gamma == 1 or is_one_move_each else _sharpened(answers, boards, agent, gamma)
        )

    sums = np.zeros(graph.boards.shape)
    counts = np.zeros(len(graph))
    rng = random.Random(seed)
    began = time.process_time()
    played = 0
    seconds_per_pair = 0.0
    for n_games in SCORED_GAMES:
        if n_games * seconds_per_pair > ESTIMATE_SECONDS:
            break
        for _ in progress(range(n_games - played), "Playing in order"):
            for position, answer in _play_both_seats(ask, graph, rng):
                sums[position] += answer
                counts[position] += 1
        played = n_games
        seconds_per_pair = (time.process_time() - began) / played

    # Ask about each position that those games missed, at the end of a game that leads to it.
    missed = np.flatnonzero(~graph.finished & (counts == 0))
    if len(missed) * seconds_per_pair / 2 < ESTIMATE_SECONDS:
        parents = _find_parents(graph)
        for position in progress(missed.tolist(), "Asking in order"):
            sums[position] = _ask_after_game(position, parents, agent, ask)
    else:  # that would take too long, so the first answers stand
        sums[missed] = _sharpened(first_answers[missed], graph.boards[missed], agent, gamma)
        if agent.failures is not None:
            texts = board_texts(graph.boards[missed])
            agent.failures |= {
                text: first_failures[text] for text in texts if text in first_failures
            }
    return sums / np.maximum(counts, 1)[:, None], played


def _sharpened(answers: Floats, boards: Boards, agent: FunctionAgent, gamma: float) -> Floats:
    """Return the answers as they are played at this gamma. A failure stays a row of 0."""
    chances = mask(answers, agent.rules.legal(boards))
    return np.asarray(sharpen(chances, gamma) * answers.any(axis=1, keepdims=True))


def _play_both_seats(
    ask: Callable[[Boards], Floats], graph: Graph, rng: random.Random
) -> Iterator[tuple[int, Floats]]:
    """Play a game as X and one as O, against random moves. Yield each position and answer."""
    for seat in (X, O):
        position = EMPTY_BOARD
        for ply in range(graph.boards.shape[1]):
            weights = graph.children[position] >= 0  # the legal moves
            if mover_at(ply) == seat:
                [answer] = ask(graph.boards[position : position + 1])
                yield position, answer
                weights = weights * answer
            if not weights.any():  # the function failed, which ends the game
                break
            [position] = rng.choices(graph.children[position].tolist(), weights.tolist())
            if graph.finished[position]:
                break


def _ask_after_game(
    position: int, parents: Integers, agent: FunctionAgent, ask: Callable[[Boards], Floats]
) -> Floats:
    """Show the function its earlier turns of a game that leads to a position, and then that."""
    game = [position]
    while game[0] != EMPTY_BOARD:
        game.insert(0, parents[game[0]])
    own_turns = position_graph(agent.rules).boards[game[(len(game) - 1) % 2 :: 2]]

    # The earlier turns only set the function's state, so a failure there does not count.
    failures = agent.failures
    agent.failures = {}
    if len(own_turns) > 1:
        ask(own_turns[:-1])
    agent.failures = failures
    return np.asarray(ask(own_turns[-1:])[0])


def _find_parents(graph: Graph) -> Integers:
    """Return one parent of each position, and -1 for the empty board."""
    parents = np.full(len(graph), -1)
    positions, cells = np.nonzero(graph.children >= 0)
    parents[graph.children[positions, cells]] = positions
    return parents
