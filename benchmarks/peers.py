"""The peers' side of speed.py, run in their own environment. Prints JSON: seconds per unit of work.

Where a peer has several ordinary ways to do the work, each is timed.
"""

import json
import random
import statistics
import time
from functools import partial
from importlib.metadata import version

import jax
import numpy as np
import pgx
import pyspiel
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import exploitability, tabular_qlearner, value_iteration
from timing import best_time

GAME = pyspiel.load_game("tic_tac_toe")
MAX_Q_GAMES = 400_000


def pgx_game(batch):
    env = pgx.make("tic_tac_toe")

    def ply(state, key):
        ends = state.legal_action_mask.cumsum(axis=1)
        moves = (jax.random.uniform(key, (batch, 1)) * ends[:, -1:] < ends).argmax(axis=1)
        return jax.vmap(env.step)(state, moves), (moves, state.rewards)

    @jax.jit
    def play(key):
        state = jax.vmap(env.init)(jax.random.split(key, batch))
        return jax.lax.scan(ply, state, jax.random.split(key, 9))[1]

    keys = list(jax.random.split(jax.random.key(0), 2**19 // batch))
    return best_time(lambda: jax.block_until_ready([play(key) for key in keys])) / 2**19


def python_loop_game(game, count=3000):
    def play():
        for _ in range(count):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
            state.history()

    return best_time(play, 3) / count


def bots_game(game, count=10_000):
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    def play():
        for seed in range(count):
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            state.history()

    return best_time(play, 3) / count


def q_learning(seed):
    """Seconds of training at the library's defaults, and whether it became unbeatable in them."""
    np.random.seed(seed)  # noqa: NPY002
    env = rl_environment.Environment(GAME)
    agents = [tabular_qlearner.QLearner(seat, 9) for seat in (0, 1)]
    seconds = 0
    for _ in range(MAX_Q_GAMES // 5000):
        start = time.perf_counter()
        for _ in range(5000):
            step = env.reset()
            while not step.last():
                step = env.step([agents[step.observations["current_player"]].step(step).action])
            for agent in agents:
                agent.step(step)
        seconds += time.perf_counter() - start
        if not any(can_lose(agent, seat, env) for seat, agent in enumerate(agents)):
            return seconds, True
    return seconds, False


def can_lose(agent, seat, env):
    known = {}

    def visit(state):
        if state.is_terminal():
            return state.returns()[seat] < 0
        if str(state) not in known:
            moves = state.legal_actions()
            if state.current_player() == seat:
                env.set_state(state)
                moves = np.flatnonzero(agent.step(env.get_time_step(), is_evaluation=True).probs)
            known[str(state)] = any(visit(state.child(move)) for move in moves)
        return known[str(state)]

    return visit(GAME.new_initial_state())


def main():
    five = pyspiel.load_game("mnk", {"m": 5, "n": 5, "k": 4})
    by_pgx = {"pgx, jit and vmap": min(map(pgx_game, (1024, 4096, 16_384)))}
    uniform = pyspiel.UniformRandomPolicy(GAME)
    in_python = partial(exploitability.exploitability, GAME, policy.UniformRandomPolicy(GAME))
    learned = [q_learning(seed) for seed in range(3)]
    capped = sum(not unbeatable for _, unbeatable in learned)
    cap = f" (stopped, still beatable, at {MAX_Q_GAMES:,} games on {capped} of 3 seeds)"
    times = {
        "random": by_pgx,
        "trained": by_pgx,
        "large": {
            "OpenSpiel, Python loop": python_loop_game(five),
            "OpenSpiel, C++ bots": bots_game(five),
        },
        "solve": {
            "OpenSpiel value iteration": best_time(
                lambda: value_iteration.value_iteration(GAME, -1, 0.01), 3
            )
        },
        "worst": {
            "OpenSpiel exploitability, Python": best_time(in_python, 1),
            "OpenSpiel exploitability, C++": best_time(
                lambda: pyspiel.exploitability(GAME, uniform), 3
            ),
        },
        "q": {"OpenSpiel QLearner" + cap * bool(capped): statistics.median(s for s, _ in learned)},
    }
    versions = {name: version(name) for name in ("pgx", "jax", "open-spiel")}
    print(json.dumps({"times": times, "versions": versions}))


if __name__ == "__main__":
    main()
