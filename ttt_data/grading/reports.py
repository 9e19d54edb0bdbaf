"""The report for each student: how the agent did, and what to change."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.grading.gradebook import EXACT_COLUMNS, Gradebook
from ttt_data.grading.html_pages import (
    EXACT_KEY,
    FINAL_KEY,
    HEADINGS,
    html_page,
    percent_or_dash,
    rating_cells,
)
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.sampled_mistakes import find_mistakes, join_pairs, shortest_losses
from ttt_data.judge.tables import score_table
from ttt_data.judge.tactics import TACTIC_COUNTS, describe_tactics
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.catalog import load
from ttt_data.show.board import Board
from ttt_data.show.tables import html_table, percent

SHOWN_BOARDS = 4  # of each kind: failures and mistakes
SHOWN_LAST_MOVES = 4  # of a long game

Row = dict[Any, Any]  # of the table of grades
Captioned = tuple[Board, str]


def reports(students: list[StudentRecord], book: Gradebook) -> Iterator[bytes]:
    """Yield the page of each student, in their order."""
    settings = book.settings
    ranked = book.ranked()
    student_rows = ranked[ranked["error"].notna()].to_dict("records")
    rows = {row["name"]: row for row in student_rows}
    class_size = int(ranked["place"].count())
    baselines = [] if settings.is_final else _baseline_scores(settings)

    for student in students:
        row = rows[student.name]
        parts = []
        if student.file:
            parts.append(f"<p>File: {escape(row['file'])}</p>")
        notes = [f"<p>{escape(note)}</p>" for note in student.notes]
        if student.error:
            parts.append(f"<p><b>It could not be graded.</b> {escape(row['error'])}</p>")
            parts += notes
        elif settings.is_final:
            parts += _rating(row, class_size, book)
            parts += notes
            parts += _failures(student, row, settings.rules)
            parts += _mistakes_in_games(student, row, settings.rules)
        else:
            parts += _scores(row, class_size, baselines)
            parts += notes
            parts += _failures(student, row, settings.rules)
            parts += _exact_weaknesses(student, settings.rules)
        if student.printed:
            parts.append(f"<h2>What it printed</h2><pre>{escape(student.printed)}</pre>")
        yield html_page(student.name, parts, settings)


def _baseline_scores(settings: GradingSettings) -> list[Row]:
    """Return the scores that stand beside each student's."""
    labels = {"minimax": "Perfect play (minimax)"}
    if settings.rules == TIC_TAC_TOE:
        labels = {"L": "The course's L", "P": "Perfect play (P)"}
    players = [load(name, gamma=settings.gamma, board=settings.board) for name in labels]
    return score_table(players).assign(name=list(labels.values())).to_dict("records")


def _scores(row: Row, class_size: int, baselines: list[Row]) -> list[str]:
    parts = []
    if class_size > 1:
        points = percent_or_dash(row["points"])
        place = f"Place {row['place']:.0f} of {class_size}, with {points} of the points."
        parts.append(f"<p><b>{place}</b></p>")
    table = [["", "Yours", *(baseline["name"] for baseline in baselines)]]
    for column in EXACT_COLUMNS:
        cells = [percent_or_dash(scores[column]) for scores in (row, *baselines)]
        table.append([HEADINGS[column], *cells])
    return [*parts, html_table(table), EXACT_KEY]


def _rating(row: Row, class_size: int, book: Gradebook) -> list[str]:
    rated = [row | {"name": "Yours"}, *book.landmarks.to_dict("records")]
    rated.sort(key=lambda player: -player["rating"])
    table = [["", "Rating", "95% interval"]]
    table += [[player["name"], *rating_cells(player)] for player in rated]
    place = f"Place {row['place']:.0f} of {class_size}, with a rating of {row['rating']:.0f}."
    points = f"It took {percent(row['points'])} of the points in its {row['games']:.0f} games."
    return [f"<p><b>{place}</b> {points}</p>", html_table(table), FINAL_KEY]


def _failures(student: StudentRecord, row: Row, rules: Rules) -> list[str]:
    if not row["failures"]:
        return []
    commonest = student.commonest_fault()
    boards = [board for board, fault in student.failures.items() if fault == commonest]
    shown = boards[::-1][:SHOWN_BOARDS]  # the last that were asked are the earliest in a game
    where = "its games" if student.games else "the boards"
    return [
        "<h2>Mend this first</h2>",
        f"<p>In {row['failures']:,.0f} of {where} your agent makes no move, which loses the game. "
        f"On these, for example, it {escape(commonest)}.</p>",
        _figures((Board(board, rules=rules), "") for board in shown),
    ]


def _exact_weaknesses(student: StudentRecord, rules: Rules) -> list[str]:
    found = weaknesses(student.player(rules), count=SHOWN_BOARDS)
    verdict = "It is unbeatable"
    if not found.unbeatable:
        verdict = f"It can be beaten as {' and as '.join(found.beaten_seats)}"
    parts = [f"<h2>{verdict}</h2>"]
    for _, games_in_seat in groupby(found.games, key=lambda game: game.seat):
        parts += _lost_game(next(games_in_seat))
    if found.mistakes:
        parts += ["<h2>Its commonest mistakes</h2>", _mistakes(found.mistakes)]
    return parts


def _mistakes_in_games(student: StudentRecord, row: Row, rules: Rules) -> list[str]:
    counts = {column: int(row[column]) for column in TACTIC_COUNTS}
    parts = ["<h2>Wins and blocks</h2>"]
    parts += [f"<p>{line}</p>" for line in describe_tactics(counts)]

    pairs = join_pairs(student.games)
    mistakes = find_mistakes(pairs, SHOWN_BOARDS // 2, max_searches=0)
    if mistakes:
        parts.append(_mistakes(mistakes))

    lost_games = list(shortest_losses(pairs, 1, student.failures))
    if lost_games:
        shortest = min(lost_games, key=lambda game: len(game.moves))
        parts.append("<h2>A game that it lost</h2>")
        parts += _lost_game(shortest, openings=default_openings(rules))
    return parts


def _lost_game(game: LostGame, openings: int = 0) -> list[str]:
    """Tell a lost game in words and boards. Its first `openings` moves were random."""
    words = f"Here your agent is {game.seat}, and loses"
    if game.moves:
        numbers = " ".join(str(game.rules.number_of(cell)) for cell in game.moves)
        words += f". The {game.rules.noun}s played are {numbers}"
    else:
        words += " on the empty board"
    words += ", and then it makes no move." if game.fault else "."
    if openings:
        words += f" The first {openings} moves of each game are drawn at random."
    if game.chance is not None and game.chance < 1 - 1e-9:
        words += " Its moves vary, so it does not always play like this."

    boards = []
    board = Board(rules=game.rules)
    for ply, move in enumerate(game.moves):
        if ply < openings:
            caption = "At random"
        elif board.to_move == game.seat:
            caption = "Yours"
        else:
            caption = "Theirs"
        board = board.play(move)
        boards.append((Board(board, ring=move), caption))
    is_sampled = game.chance is None  # and so on a large board, where games are long
    if is_sampled:
        boards = boards[-SHOWN_LAST_MOVES:]
    return [f"<p>{words}</p>", _figures(boards)]


def _mistakes(mistakes: Iterable[Mistake]) -> str:
    boards = []
    for mistake in mistakes:
        board = Board(mistake.board, rules=mistake.rules, ring=mistake.move)
        boards.append((board, f"As {board.to_move}: {mistake.kind}"))
    return f"<p>The ring is where your agent plays.</p>{_figures(boards)}"


def _figures(boards: Iterable[Captioned]) -> str:
    """Draw each board as a picture of its own, so that on a phone they wrap and do not shrink."""
    figures = (
        f"<figure>{board.drawing().svg()}<figcaption>{caption}</figcaption></figure>"
        for board, caption in boards
    )
    return f'<div class="boards">{"".join(figures)}</div>'
