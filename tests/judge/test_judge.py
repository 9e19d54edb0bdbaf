import math
import re
from dataclasses import replace

import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, X
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.results import SeatScore
from ttt_data.opponents.solver import optimal_moves
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.show.tables import percent


def test_random_play_has_the_known_values():
    score = ttt.score("random")
    x, o = score.as_x, score.as_o
    assert (x.win, x.draw, x.loss) == pytest.approx((737 / 1260, 8 / 63, 121 / 420), abs=1e-12)
    assert o.win == pytest.approx(float(plain.random_wins(plain.EMPTY, "O")), abs=1e-12)
    assert (x.worst_case_loss, o.worst_case_loss) == pytest.approx((887 / 945, 191 / 192))
    assert score.optimal_share == pytest.approx(0.579650, abs=1e-6)


@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_minimax_has_the_known_values(name):
    score = ttt.score(ttt.load(name))
    assert (score.as_x.win, score.as_o.win) == pytest.approx((0.967811, 0.777484), abs=1e-6)
    assert (score.as_x.worst_case_loss, score.as_o.worst_case_loss) == (0, 0)
    assert score.optimal_share == 1


def test_the_ceilings_and_counts_are_the_known_ones(boards):
    expected = [[191 / 192, 887 / 945], [191 / 192, 866 / 945]]
    assert np.allclose(ttt.ceilings(), expected, rtol=0, atol=1e-12)
    optimal = optimal_moves(position_graph(TIC_TAC_TOE).find(boards), TIC_TAC_TOE)
    assert (optimal != (boards == 0)).any(axis=1).sum() == 3191
    tree = every_reply(ttt.load("U"), X, TIC_TAC_TOE)
    assert tree.count_games() == 255_168
    assert tree.expected_reward(won_by(X, TIC_TAC_TOE)) == pytest.approx([737 / 1260])


def test_the_worst_case_agrees_with_plain_recursion(boards, texts):
    player = ttt.load("S")
    score, chances = ttt.score(player), dict(zip(texts, player(boards), strict=True))
    assert score.as_x.worst_case_loss == pytest.approx(plain.worst_case_loss(chances, "X"))
    assert score.as_o.worst_case_loss == pytest.approx(plain.worst_case_loss(chances, "O"))


def test_sampled_scores_surround_the_exact_ones():
    players = ttt.load("L"), ttt.load("S")
    exact, sampled = ttt.match(*players), ttt.match(*players, games=100_000)
    assert exact.exact and not sampled.exact
    for truth, estimate in ((exact.as_x, sampled.as_x), (exact.as_o, sampled.as_o)):
        for result, (low, high) in estimate.intervals.items():
            share = getattr(truth, result)
            error = math.sqrt(share * (1 - share) / 100_000)
            assert abs(getattr(estimate, result) - share) < 4 * error
            assert high - low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_the_games_that_beat_a_player_really_do():
    player = ttt.load("L", gamma=math.inf)
    found = ttt.weaknesses(player)
    assert not found.unbeatable
    for game in found.games:
        board = plain.EMPTY
        for cell in game.moves:
            assert plain.mover(board) != game.seat or player.move(board) == cell
            board = plain.after(board, cell)
        assert plain.winner(board) not in (None, "draw", game.seat)
    shortest = {game.seat: len(game.moves) for game in ttt.weaknesses(ttt.load("U"), 1).games}
    assert shortest == {"X": 6, "O": 5}
    assert ttt.weaknesses("minimax").mistakes == ()


def test_mistakes_are_named_for_what_they_are():
    def can_win(board):
        wins = (plain.winner(plain.after(board, cell)) for cell in plain.free(board))
        return plain.mover(board) in wins

    mistakes = ttt.weaknesses(ttt.load("U"), 150).mistakes
    for mistake in mistakes:
        after = plain.after(mistake.board, mistake.move)
        assert np.sign(-plain.value(after)) < np.sign(plain.value(mistake.board))
        if can_win(mistake.board):
            assert mistake.kind == "missed win"
        elif can_win(after):
            assert mistake.kind == "missed block"
        else:
            assert mistake.kind == (
                "walks into a fork" if plain.value(after) else "missed forced win"
            )
    assert len({mistake.kind for mistake in mistakes}) == 4


def test_scores_and_weaknesses_read_the_same_at_a_prompt_as_when_printed():
    exact = ttt.score("L")
    assert repr(exact) == str(exact)
    assert repr(exact).startswith("L at gamma 3 against U (exact)\n")

    sampled = ttt.score("L", games=10)
    assert repr(sampled) == str(sampled)
    assert "against minimax" in repr(sampled)

    found = ttt.weaknesses("L")
    assert repr(found) == str(found)
    assert repr(found).startswith("L can be beaten.\n  As X it loses the game")

    for result in (exact, sampled, found):
        assert not re.search(r"\.\d{3}", repr(result))


def test_a_seat_score_has_a_short_repr_that_keeps_its_intervals():
    exact = SeatScore(win=2 / 3, draw=1 / 3, loss=0.0, worst_case_loss=1 - 1e-9)
    assert repr(exact) == "SeatScore(win: 66.7%, draw: 33.3%, loss: 0%, worst_case_loss: >99.99%)"
    sampled = SeatScore(win=0.5, draw=0.5, loss=0.0, intervals={"win": (1 / 3, 2 / 3)})
    assert repr(sampled) == "SeatScore(win: 50.0% (33.3% to 66.7%), draw: 50.0%, loss: 0%)"


def test_a_lost_game_has_a_short_repr():
    game = LostGame("O", (0, 3, 1, 4, 2), chance=1 / 48, rules=TIC_TAC_TOE)
    assert repr(game) == "LostGame(seat: O, moves: (0, 3, 1, 4, 2), chance: 2.1%)"
    forfeit = LostGame("X", (0, 4), chance=None, rules=TIC_TAC_TOE, fault="gave no answer")
    assert repr(forfeit) == "LostGame(seat: X, moves: (0, 4), fault: gave no answer)"


def test_a_mistake_has_a_short_repr():
    exact = Mistake("XX..O....", 3, "missed block", chance=1 / 6, frequency=0.1, rules=TIC_TAC_TOE)
    assert repr(exact) == "Mistake(board: XX..O...., move: 3, kind: missed block, chance: 16.7%)"
    sampled = replace(exact, chance=None, proved=False)
    assert repr(sampled) == "Mistake(board: XX..O...., move: 3, kind: missed block, proved: False)"


def test_rounding_never_claims_always_or_never():
    shares = (0, 1e-9, 0.5, 0.9995, 1 - 1e-9, 1)
    assert [*map(percent, shares)] == ["0%", "<0.01%", "50.0%", "99.95%", ">99.99%", "100%"]


FAILS_IN_THE_CENTRE = """
def choose(board):
    return board.index(".") if board[4] == "." or board.count(".") < 7 else 1 // 0
"""


@pytest.mark.slow
def test_every_command_judges_a_failing_agent_alike(run, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "agent.py").write_text(FAILS_IN_THE_CENTRE)
    agent = "class/agent.py:choose"

    def wins(board, seat):
        if plain.winner(board):
            return plain.winner(board) == seat
        if plain.mover(board) != seat:
            return np.mean([wins(plain.after(board, cell), seat) for cell in plain.free(board)])
        fails = board[4] != "." and board.count(".") >= 7
        return 0 if fails else wins(plain.after(board, board.index(".")), seat)

    score, grade = ttt.score(agent), ttt.grade("class").iloc[0]
    assert [score.as_x.win, score.as_o.win] == pytest.approx([wins(plain.EMPTY, s) for s in "XO"])
    assert score.failures == 1 + 8 + 8 and score.as_x.worst_case_loss == 1
    for key in ("win_x", "win_o", "worst_case_loss_x", "worst_case_loss_o", "optimal_share"):
        assert grade[key] == pytest.approx(score.row()[key], abs=1e-12)
    assert ttt.match("U", agent).as_o.loss == pytest.approx(score.as_x.win)
    assert ttt.match("U", agent).as_o.win == pytest.approx(score.as_x.loss)
    assert ttt.score(agent, games=4000).as_x.loss == pytest.approx(score.as_x.loss, abs=0.025)
    assert "after the moves 1 5, which loses the game" in run("beat", agent)
    assert "scored as lost: 17" in run("score", agent)
    with pytest.raises(ValueError, match="ZeroDivisionError"):  # only the judge forgives
        ttt.load(agent)
    forgiven = ttt.load(agent, allow_failures=True)
    assert ttt.score(forgiven) == score
    for board, fault in forgiven.failures.items():
        with pytest.raises(ValueError, match=re.escape(fault)):
            forgiven.move(board)
