"""A page for each student: how the agent did, and what to change."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.grading.gradebook import MEASURES, Gradebook
from ttt_data.grading.html_pages import EXACT_KEY, FINAL_KEY, HEADINGS, page, share
from ttt_data.grading.runner import StudentRecord
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.sampled_mistakes import find_mistakes, join_pairs, shortest_losses
from ttt_data.judge.tables import score_table
from ttt_data.judge.tactics import describe_tactics
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.catalog import load
from ttt_data.show.board import Board
from ttt_data.show.tables import html_table, percent

SHOWN = 4  # boards of each kind
LAST_MOVES = 4  # of a long game

Row = dict[Any, Any]


def reports(papers: list[StudentRecord], book: Gradebook) -> Iterator[bytes]:
    ranked = book.ranked()
    rows = {row["name"]: row for row in ranked[ranked["error"].notna()].to_dict("records")}
    others, count = [] if book.is_final else _yardsticks(book), int(ranked["place"].count())
    for paper in papers:
        row, rules = rows[paper.name], book.exam.rules
        parts = [f"<p>File: {escape(row['file'])}</p>"] * bool(paper.file)
        if paper.error:
            parts.append(f"<p><b>It could not be graded.</b> {escape(row['error'])}</p>")
        elif book.is_final:
            parts += _rating(row, count, book)
        else:
            parts += _scores(row, count, others)
        parts += [f"<p>{escape(note)}</p>" for note in paper.notes]
        if not paper.error:
            parts += _failures(paper, row, rules)
            parts += _in_its_games(paper, row) if book.is_final else _against_all(paper, row, rules)
        if paper.printed:
            parts.append(f"<h2>What it printed</h2><pre>{escape(paper.printed)}</pre>")
        yield page(paper.name, parts, book.exam)


def _yardsticks(book: Gradebook) -> list[Row]:
    """The scores to stand beside each student's."""
    exam, plain = book.exam, {"L": "The course's L", "P": "Perfect play (P)"}
    names = plain if exam.rules == TIC_TAC_TOE else {"minimax": "Perfect play (minimax)"}
    table = score_table(load(name, gamma=exam.gamma, board=exam.board) for name in names)
    return table.assign(name=list(names.values())).to_dict("records")


def _scores(row: Row, count: int, others: list[Row]) -> list[str]:
    table = [["", "Yours", *(other["name"] for other in others)]]
    table += [[HEADINGS[key], *(share(each[key]) for each in (row, *others))] for key in MEASURES]
    place = f"Place {row['place']:.0f} of {count}, with {share(row['points'])} of the points."
    return [f"<p><b>{place}</b></p>" * (count > 1), html_table(table), EXACT_KEY]


def _rating(row: Row, count: int, book: Gradebook) -> list[str]:
    both = [row | {"name": "Yours"}, *book.landmarks.to_dict("records")]
    table = [
        [each["name"], f"{each['rating']:.0f}", f"{each['low']:.0f} to {each['high']:.0f}"]
        for each in sorted(both, key=lambda each: -each["rating"])
    ]
    return [
        f"<p><b>Place {row['place']:.0f} of {count}, with a rating of {row['rating']:.0f}.</b> "
        f"It took {percent(row['points'])} of the points in its {row['games']:.0f} games.</p>",
        html_table([["", "Rating", "95% interval"], *table]),
        FINAL_KEY,
    ]


def _failures(paper: StudentRecord, row: Row, rules: Rules) -> list[str]:
    if not row["failures"]:
        return []
    fault = paper.commonest_fault()
    boards = [board for board, why in paper.failures.items() if why == fault][::-1][:SHOWN]
    where = f"{row['failures']:,.0f} of {'its games' if paper.games else 'the boards'}"
    return [
        f"<h2>Mend this first</h2><p>In {where} your agent makes no move, which loses the game. "
        f"On these, for example, it {escape(fault)}.</p>",
        _figures((Board(board, rules=rules), "") for board in boards),
    ]


def _against_all(paper: StudentRecord, row: Row, rules: Rules) -> list[str]:
    found = weaknesses(paper.player(rules), count=SHOWN)
    verdict = "It is unbeatable"
    if not found.unbeatable:
        verdict = f"It can be beaten as {' and as '.join(found.beaten_seats)}"
    parts = [f"<h2>{verdict}</h2>"]
    for _, games in groupby(found.games, lambda game: game.seat):
        parts += _lost(next(games))
    if found.mistakes:
        parts += ["<h2>Its commonest mistakes</h2>", _mistakes(found.mistakes)]
    return parts


def _in_its_games(paper: StudentRecord, row: Row) -> list[str]:
    pairs = join_pairs(paper.games)
    counts = {key: int(value) for key, value in row.items() if key.startswith(("wins", "blocks"))}
    parts = ["<h2>Wins and blocks</h2>", *(f"<p>{line}.</p>" for line in describe_tactics(counts))]
    if mistakes := find_mistakes(pairs, SHOWN // 2, searched=0):
        parts.append(_mistakes(mistakes))
    lost = sorted(shortest_losses(pairs, 1, paper.failures), key=lambda game: len(game.moves))
    if lost:
        parts += ["<h2>A game that it lost</h2>", *_lost(lost[0], default_openings(pairs[0].rules))]
    return parts


def _lost(game: LostGame, opening: int = 0) -> list[str]:
    moves = " ".join(str(game.rules.number_of(cell)) for cell in game.moves)
    words = f"Here your agent is {game.seat}, and loses"
    words += f". The {game.rules.noun}s played are {moves}" if moves else " on the empty board"
    words += ", and then it makes no move." if game.fault else "."
    if opening:
        words += f" The first {opening} moves of each game are drawn at random."
    if game.chance is not None and game.chance < 1 - 1e-9:
        words += " Its moves vary, so it does not always play like this."
    boards, empty = [], Board(rules=game.rules)
    for ply, move in enumerate(game.moves):
        caption = "Yours" if "XO"[ply % 2] == game.seat else "Theirs"
        caption = "At random" if ply < opening else caption
        boards.append((Board(empty.play(*game.moves[: ply + 1]), ring=move), caption))
    return [f"<p>{words}</p>", _figures(boards[-LAST_MOVES:] if game.chance is None else boards)]


def _mistakes(mistakes: Iterable[Mistake]) -> str:
    boards = [(Board(each.board, rules=each.rules, ring=each.move), each.kind) for each in mistakes]
    shown = _figures((board, f"As {board.to_move}: {kind}") for board, kind in boards)
    return f"<p>The ring is where your agent plays.</p>{shown}"


def _figures(boards: Iterable[tuple[Board, str]]) -> str:
    """Each is a picture of its own, so that on a phone they wrap and do not shrink."""
    figures = (
        f"<figure>{board.drawing().svg()}<figcaption>{caption}</figcaption></figure>"
        for board, caption in boards
    )
    return f'<div class="boards">{"".join(figures)}</div>'
