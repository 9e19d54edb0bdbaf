"""The boards that a report shows: failures, lost games and mistakes. report.html words them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ttt_data.agents.faults import group_faults
from ttt_data.game.rules import Rules
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.mistakes import LostGame, Mistake, losing_move, review_move
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.sampled_mistakes import (
    count_tactics,
    find_mistakes,
    join_pairs,
    shortest_losses,
)
from ttt_data.judge.tactics import describe_tactics
from ttt_data.judge.weaknesses import likeliest_mistakes, weaknesses
from ttt_data.players.player import Player
from ttt_data.show.board import Board

SHOWN_BOARDS = 4  # of each kind of failure, and of mistakes
SEARCHED_LOSSES = 20  # in each seat of a final, for a game that could have been saved

Parts = dict[str, Any]  # values for the template


def describe_play(student: StudentRecord, rules: Rules) -> Parts:
    """Return what a report shows of how a graded agent plays."""
    failed_boards = student.failed_boards()
    faults = []
    for kind, texts in group_faults(failed_boards, student.failures):
        emptiest = sorted(dict.fromkeys(texts), key=lambda text: -text.count("."))[:SHOWN_BOARDS]
        shown = [(text, student.failures[text]) for text in emptiest]
        boards = [(Board(text, rules=rules, ring=fault.cell), fault) for text, fault in shown]
        faults.append({"kind": kind, "count": len(texts), "boards": boards})

    parts = _exact_weaknesses(student.player) if student.player else _weaknesses_in_final(student)
    return parts | {"n_failures": len(failed_boards), "faults": faults}


def _exact_weaknesses(player: Player) -> Parts:
    """Find whether the agent can be beaten on a small board, and how."""
    found = weaknesses(player, count=SHOWN_BOARDS)
    shortest = {game.seat: game for game in reversed(found.games)}
    unreached = []
    if not found.games and not found.mistakes:
        unreached = likeliest_mistakes(player, SHOWN_BOARDS, unreached=True)
    return {
        "lost_games": [_lost_game(shortest[seat], openings=0) for seat in found.beaten_seats],
        "mistakes": _with_better_moves(found.mistakes),
        "unreached_mistakes": _with_better_moves(unreached),
    }


def _weaknesses_in_final(student: StudentRecord) -> Parts:
    """Find the wins and blocks that the agent missed, and a lost game that it could have saved."""
    pairs = join_pairs(student.games)
    openings = default_openings(student.job.rules)
    losses = shortest_losses(pairs, SEARCHED_LOSSES, dict(student.failures))
    losses = sorted((game for game in losses if not game.fault), key=lambda game: len(game.moves))
    reviewed = (_lost_game(game, openings) for game in losses)
    return {
        "tactics": describe_tactics(count_tactics(pairs)),
        "mistakes": _with_better_moves(find_mistakes(pairs, SHOWN_BOARDS // 2, max_searches=0)),
        "openings": openings,
        "saveable_game": next((each for each in reviewed if each["review"]), None),
    }


def _lost_game(game: LostGame, openings: int) -> Parts:
    """Return a game with its boards, and the move that lost it, if a search finds one."""
    ply, review = losing_move(game, openings) or (None, None)
    games_so_far = [game.moves[: n + 1] for n in range(len(game.moves))]
    parts: Parts = {"game": game, "ply": ply, "review": review}
    parts["boards"] = [_ringed_end(moves, game.rules) for moves in games_so_far]
    if review:
        parts["better_board"] = _ringed_end((*game.moves[:ply], review.best_move), game.rules)
    return parts


def _ringed_end(moves: tuple[int, ...], rules: Rules) -> Board:
    return Board(Board(rules=rules).play(*moves), ring=moves[-1])


def _with_better_moves(mistakes: Iterable[Mistake]) -> list[tuple[Mistake, Board, int]]:
    """Return each mistake with its board and a better move. Where all are as bad, there is none."""
    shown = []
    for mistake in mistakes:
        board = Board(mistake.board, rules=mistake.rules, ring=mistake.move)
        better = review_move(np.asarray(board), mistake.move, mistake.rules).best_move
        if better != mistake.move:
            shown.append((mistake, board, better))
    return shown
