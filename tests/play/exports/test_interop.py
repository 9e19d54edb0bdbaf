import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules

pytestmark = pytest.mark.programs


@pytest.fixture
def pyspiel():
    return pytest.importorskip("pyspiel")


@pytest.mark.parametrize("seat", ["player_1", "player_2"])
def test_p_loses_no_game_in_pettingzoo(seat):
    env = pytest.importorskip("pettingzoo").make("aec", "classic/tictactoe-v3")
    act, rng, rewards = ttt.pettingzoo_agent(ttt.load("P")), np.random.default_rng(0), []
    for game in range(200):
        env.reset(seed=game)
        for agent in env.agent_iter():
            observation, reward, finished, _, _ = env.last()
            if finished:
                rewards += [reward] * (agent == seat)
                env.step(None)
            elif agent == seat:
                env.step(act(observation))
            else:
                env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
    assert min(rewards) >= 0 and np.mean(rewards) > 0.8 and len(rewards) == 200


@pytest.mark.parametrize(("name", "seats"), [("P", (0, 1)), ("P-3x4x3", (0,))])
def test_p_loses_no_game_in_openspiel(pyspiel, name, seats):
    player = ttt.load(name)
    game = ttt.openspiel_game(player.rules)
    for seat in seats:
        bots = [pyspiel.make_uniform_random_bot(1 - seat, 0)]
        bots.insert(seat, ttt.openspiel_bot(player, seed=0))
        returns = [
            pyspiel.evaluate_bots(game.new_initial_state(), bots, n)[seat] for n in range(200)
        ]
        assert min(returns) >= 0 and np.mean(returns) > 0.8


@pytest.mark.parametrize("board", ["3x3x3", "3x4x3", "3x3x3-misere", "4x4x4-gravity"])
def test_the_rules_agree_with_openspiel_on_every_position(pyspiel, board):
    graph = position_graph(Rules.parse(board))
    states = {0: ttt.openspiel_game(board).new_initial_state()}
    for number, children in enumerate(graph.children.tolist()):
        state = states.pop(number)
        actions = {
            graph.rules.number_of(c) - 1: child for c, child in enumerate(children) if child >= 0
        }
        assert state.legal_actions() == sorted(actions)
        assert state.returns()[0] == graph.winners[number]
        for action, child in actions.items():
            if child not in states:
                states[child] = state.child(action)


@pytest.mark.parametrize("board", ["connect-four", "3x3x3-misere"])
def test_a_bot_plays_other_rules(pyspiel, board):
    bots = [
        ttt.openspiel_bot(ttt.load("alphabeta", board=board), 0),
        pyspiel.make_uniform_random_bot(1, 0),
    ]
    assert pyspiel.evaluate_bots(ttt.openspiel_game(board).new_initial_state(), bots, 0)[0] >= 0


def test_scores_agree_with_openspiels_own(pyspiel):
    from open_spiel.python import policy
    from open_spiel.python.algorithms import expected_game_score

    game, player = ttt.openspiel_game(), ttt.load("L", gamma=np.inf)
    table = policy.TabularPolicy(game)
    boards = [str(state) for state in table.states]
    table.action_probability_array[:] = player.probabilities(boards)
    score, uniform = ttt.score(player), policy.UniformRandomPolicy(game)
    for seat, ours in enumerate([score.as_x, score.as_o]):
        sides = [table, uniform][:: -1 if seat else 1]
        theirs = expected_game_score.policy_value(game.new_initial_state(), sides)[seat]
        assert ours.win - ours.loss == pytest.approx(theirs, abs=1e-12)
    assert ttt.score(ttt.from_openspiel(table, "L")) == score


def test_the_wrong_game_is_refused(pyspiel):
    with pytest.raises(ValueError, match="3x4x3"):
        ttt.openspiel_bot(ttt.load("P")).step(ttt.openspiel_game("3x4x3").new_initial_state())
    with pytest.raises(ValueError, match="3x3x3 only"):
        ttt.pettingzoo_agent(ttt.load("P-3x4x3"))


def test_a_policy_that_minds_the_order_of_moves_is_an_estimate(pyspiel):
    from open_spiel.python import policy
    from open_spiel.python.algorithms import expected_game_score

    class Fickle(policy.Policy):
        def action_probabilities(self, state, player_id=None):
            legal, opening = state.legal_actions(), sum(state.history()[:1])
            return {
                action: 0.5 / len(legal) + 0.5 * (n == opening % len(legal))
                for n, action in enumerate(legal)
            }

    game = ttt.openspiel_game("2x3x3")
    fickle = Fickle(game, [0, 1])
    score = ttt.score(ttt.from_openspiel(fickle))
    sides = [fickle, policy.UniformRandomPolicy(game)]
    truth = expected_game_score.policy_value(game.new_initial_state(), sides)[0]
    assert not score.exact and score.as_x.win - score.as_x.loss == pytest.approx(truth)


def test_a_policy_from_cpp(pyspiel):
    policy = pyspiel.UniformRandomPolicy(ttt.openspiel_game("2x3x3"))
    score = ttt.score(ttt.from_openspiel(policy, board="2x3x3"))
    assert score.exact and score.as_x.win == pytest.approx(
        ttt.score(ttt.load("U", board="2x3x3")).as_x.win
    )
