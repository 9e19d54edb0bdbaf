import plain
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.opponents.solver import move_values


def test_the_solver_agrees_with_plain_recursion(boards, texts):
    values = move_values(position_graph(TIC_TAC_TOE).find(boards), TIC_TAC_TOE)
    assert values.max(axis=1).tolist() == [plain.value(text) for text in texts]


def test_plain_minimax_visits_the_whole_tree_and_each_aid_prunes():
    aids = [{"pruning": False}, {}, {"ordering": True}, {"ordering": True, "table": True}]
    nodes = [ttt.search(plain.EMPTY, **options).nodes for options in aids]
    assert nodes[0] == 549_946
    assert nodes == sorted(set(nodes), reverse=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"pruning": False}, {"pruning": False, "table": True}, {}, {"ordering": True, "table": True}],
)
def test_searches_agree_with_plain_recursion_everywhere(options, texts):
    for text in texts:
        found = ttt.search(text, **options)
        assert found.value == plain.value(text) == -plain.value(plain.after(text, found.move))


def test_alphabeta_and_minimax_are_the_same_policy(boards):
    assert (ttt.load("alphabeta")(boards) == ttt.load("minimax")(boards)).all()


def test_a_depth_limit_hides_what_lies_past_it():
    assert ttt.search("XO.......", depth=2).value == 0
    assert ttt.search("XO.......", depth=5).value > 0
    with pytest.raises(ValueError, match="too long"):
        ttt.search("." * 16, rules="4x4x4", pruning=False)
