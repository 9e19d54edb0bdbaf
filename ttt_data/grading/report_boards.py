"""The parts of a report that show boards: failures, lost games and mistakes."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.grading.html_pages import count_of
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.student_wording import for_student
from ttt_data.judge.better_moves import Review, losing_move, review_move
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.sampled_mistakes import (
    count_tactics,
    find_mistakes,
    join_pairs,
    shortest_losses,
)
from ttt_data.judge.tactics import describe_tactics
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.show.board import Board
from ttt_data.show.tables import percent
from ttt_data.yours.agents.faults import cell_of_fault, group_faults

SHOWN_BOARDS = 4  # of each kind of failure, and of mistakes
SHOWN_KINDS = 4  # of failures
SEARCHED_LOSSES = 20  # in each seat of a final, for a game that could have been saved
ALWAYS = 1 - 1e-9  # a chance that differs from 1 only by rounding

Captioned = tuple[Board, str]


def failures(student: StudentRecord, rules: Rules) -> list[str]:
    """Show where the agent makes no move, kind by kind."""
    boards = student.failed_boards()
    if not boards:
        return []
    where = f"On {count_of(len(boards), 'board')}"
    if student.games:
        where = f"In {count_of(len(boards), 'game')}"
    elif not student.exact:
        where += ", at least some of the time,"
    parts = ["<h2>Mend this first</h2>"]
    parts.append(f"<p>{where} your agent makes no move, which loses the game.</p>")

    groups = group_faults(boards, student.failures)
    for kind, its_boards in groups[:SHOWN_KINDS]:
        share = f"{'In' if student.games else 'On'} {len(its_boards):,} of them it"
        subject = share if len(groups) > 1 else "It"
        words = f"{subject} {for_student(kind)}."
        if cell_of_fault(student.failures[its_boards[0]]) is not None:
            words += " The ring is where it tried to play."
        parts.append(f"<p>{escape(words)}</p>")
        parts.append(_failed_boards(student, its_boards, kind, rules))
    n_others = sum(len(its_boards) for _, its_boards in groups[SHOWN_KINDS:])
    if n_others:
        parts.append(f"<p>That leaves {n_others:,}, where it fails in other ways.</p>")
    return parts


def exact_weaknesses(student: StudentRecord, rules: Rules) -> list[str]:
    """Say whether the agent can be beaten on a small board, and show how."""
    found = weaknesses(student.player(rules), count=SHOWN_BOARDS)
    seats = " and as ".join(found.beaten_seats)
    if not seats and student.exact:
        parts = ["<h2>It is unbeatable</h2>"]
    elif not seats:
        parts = [
            "<h2>No way to beat it was found</h2><p>That is no proof, since a rare slip can hide "
            "from a sample of its answers. For a proof, let it answer from the board alone, and "
            "return the probability of each move instead of drawing one.</p>"
        ]
    elif student.remembers:
        parts = [
            f"<h2>It can probably be beaten as {seats}</h2><p>What follows is pieced together "
            "from moves that it made in different games. It remembers between moves, so within "
            "one game it may play otherwise.</p>"
        ]
    else:
        parts = [f"<h2>It can be beaten as {seats}</h2>"]

    for _, games_in_seat in groupby(found.games, key=lambda game: game.seat):
        parts += _whole_game(next(games_in_seat), student)
    if found.mistakes:
        parts += ["<h2>Its commonest mistakes</h2>", *_mistakes(found.mistakes)]
    return parts


def mistakes_in_final(student: StudentRecord, rules: Rules) -> list[str]:
    """Show the wins and blocks that the agent missed, and a lost game that it could have saved."""
    pairs = join_pairs(student.games)
    parts = []
    tactics = describe_tactics(count_tactics(pairs))
    if tactics:
        parts += ["<h2>Wins and blocks</h2>", *(f"<p>{line}</p>" for line in tactics)]
        parts += _mistakes(find_mistakes(pairs, SHOWN_BOARDS // 2, max_searches=0))

    openings = default_openings(rules)
    lost_games = shortest_losses(pairs, SEARCHED_LOSSES, student.failures)
    played_out = [game for game in lost_games if not game.fault]
    for game in sorted(played_out, key=lambda game: len(game.moves)):
        if turning_point := losing_move(game, openings):
            return parts + _turning_point(game, *turning_point, openings)
    return parts


def _failed_boards(student: StudentRecord, boards: list[str], kind: str, rules: Rules) -> str:
    """Draw the emptiest of the boards that have one kind of fault."""
    emptiest_first = sorted(dict.fromkeys(boards), key=lambda board: -board.count("."))
    figures = []
    for board in emptiest_first[:SHOWN_BOARDS]:
        fault = student.failures[board]
        caption = "" if fault == kind else f"It {for_student(fault)}"
        figures.append((Board(board, rules=rules, ring=cell_of_fault(fault)), caption))
    return _figures(figures)


def _whole_game(game: LostGame, student: StudentRecord) -> list[str]:
    """Tell a lost game on a small board, move by move."""
    words = f"Here your agent is {game.seat}, and loses"
    if game.moves:
        words += f". {_moves_in_words(game)}"
    else:
        words += " on the empty board"
    words += ", and then it makes no move." if game.fault else "."
    if game.chance is not None and game.chance < ALWAYS and not student.remembers:
        words += " Its moves vary, so it does not always play like this."

    figures = []
    board = Board(rules=game.rules)
    for move in game.moves:
        caption = "Yours" if board.to_move == game.seat else "Theirs"
        board = board.play(move)
        figures.append((Board(board, ring=move), caption))
    if turning_point := losing_move(game):
        ply, review = turning_point
        better = _place(review.best_move, game.rules)
        figures[ply] = (figures[ply][0], f"Yours, which loses. Better: {better}")
    return [f"<p>{words}</p>", _figures(figures)]


def _turning_point(game: LostGame, ply: int, review: Review, openings: int) -> list[str]:
    """Tell a long lost game by the move that lost it, a better one, and the end."""
    played = _place(game.moves[ply], game.rules)
    better = _place(review.best_move, game.rules)
    if review.best_value > 0:
        outcome = "it could have forced a win"
    elif review.is_complete:
        outcome = "it could have held a draw"
    else:
        outcome = f"the other side cannot force a win in the next {review.depth - 1} moves"
    words = (
        f"Here your agent is {game.seat}. {_moves_in_words(game)}, of which the first {openings} "
        f"were drawn at random. At move {ply + 1} it plays {played}, which loses. "
        f"After {better}, {outcome}."
    )

    start = Board(rules=game.rules)
    before = start.play(*game.moves[:ply])
    figures = [
        (Board(before.play(game.moves[ply]), ring=game.moves[ply]), f"Move {ply + 1}, which loses"),
        (Board(before.play(review.best_move), ring=review.best_move), "A better move"),
        (Board(start.play(*game.moves), ring=game.moves[-1]), "How the game ended"),
    ]
    return ["<h2>Where it lost a game</h2>", f"<p>{words}</p>", _figures(figures)]


def _mistakes(mistakes: Iterable[Mistake]) -> list[str]:
    """Draw each mistake, and name a better move. Where all moves are as bad, there is none."""
    figures = []
    for mistake in mistakes:
        board = Board(mistake.board, rules=mistake.rules, ring=mistake.move)
        review = review_move(np.asarray(board), mistake.move, mistake.rules)
        if review.best_move == mistake.move:
            continue
        caption = f"As {board.to_move}: {mistake.kind}"
        if mistake.chance is not None and mistake.chance < ALWAYS:
            caption += f", {percent(mistake.chance)} of the time"
        figures.append((board, f"{caption}. Better: {_place(review.best_move, mistake.rules)}"))
    if not figures:
        return []
    return ["<p>The ring is where your agent plays.</p>", _figures(figures)]


def _moves_in_words(game: LostGame) -> str:
    numbers = " ".join(str(game.rules.number_of(cell)) for cell in game.moves)
    return f"The {game.rules.noun}s played are {numbers}"


def _place(cell: int, rules: Rules) -> str:
    """Name a move as the pictures number it, and as code does: "square 5 (index 4)"."""
    return f"{rules.noun} {rules.number_of(cell)} (index\N{NO-BREAK SPACE}{rules.choice_of(cell)})"


def _figures(boards: Iterable[Captioned]) -> str:
    """Draw each board as a picture of its own, so that on a phone they wrap and do not shrink."""
    figures = (
        f"<figure>{board.drawing().svg()}<figcaption>{escape(caption)}</figcaption></figure>"
        for board, caption in boards
    )
    return f'<div class="boards">{"".join(figures)}</div>'
