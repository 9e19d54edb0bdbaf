"""The leaderboard and the students' reports, each as one HTML file with no script."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.classroom.exam import Exam
from ttt_data.classroom.proctor import Paper
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.judge.exact import survey
from ttt_data.judge.tables import score_table
from ttt_data.judge.tactics import in_words, named
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.catalog import load
from ttt_data.players.player import Player
from ttt_data.show.board import Board, Gallery
from ttt_data.show.drawing import Drawing
from ttt_data.show.tables import html_table, percent
from ttt_data.system.plain_text import printable

MEASURES = {
    "win_x": "Wins as X",
    "win_o": "Wins as O",
    "worst_case_loss_x": "Worst-case loss as X",
    "worst_case_loss_o": "Worst-case loss as O",
    "optimal_share": "Optimal share",
}
SHOWN_FAILURES = 10
_STYLE = """body{font:15px/1.5 system-ui,sans-serif;max-width:860px;margin:2em auto;padding:0 1em}
table{border-collapse:collapse;display:block;overflow:auto}
td,th{padding:3px 10px;border-bottom:1px solid #d0d4d9;text-align:right}
td:first-child,th:first-child{text-align:left}svg{max-width:100%;height:auto}pre{white-space:pre-wrap}"""
_KEY = """<p>Wins are against a random player. The worst-case loss is the chance of losing to the
opponent who best exploits the agent: 0% is unbeatable. The optimal share is how often its move
throws nothing away, over all positions.</p>"""


def ranked(grades: pd.DataFrame) -> pd.DataFrame:
    """Best first, in percentages."""
    order = grades.sort_values("points", ascending=False, kind="stable")
    shown = order[["points", *MEASURES]].map(
        lambda share: "-" if pd.isna(share) else percent(share)
    )
    return pd.concat([order["name"], shown], axis=1)


def leaderboard(grades: pd.DataFrame, duels: pd.DataFrame, exam: Exam) -> bytes:
    table = ranked(grades)
    order = [name for name in table["name"] if name in duels]
    matrix = duels.loc[order, order].map(lambda share: "" if np.isnan(share) else f"{share:.0%}")
    parts = [
        html_table([["Name", "Points", *MEASURES.values()], *table.to_numpy()]),
        _KEY,
        "<h2>Round robin</h2><p>The share of the points that each row takes from each column, over "
        "both seats and all possible games. A draw is half a point.</p>",
        html_table([["", *order], *np.column_stack([order, matrix])]),
    ]
    return _page("Leaderboard", parts, exam)


def yardsticks(exam: Exam) -> list[dict[Any, Any]]:
    """The scores to stand beside each student's."""
    is_plain = Rules.parse(exam.board) == TIC_TAC_TOE
    names = {"L": "L, two generations", "P": "P, perfect"} if is_plain else {"minimax": "minimax"}
    table = score_table(load(name, gamma=exam.gamma, board=exam.board) for name in names)
    return table.assign(name=list(names.values())).to_dict("records")


def report(paper: Paper, row: dict[Any, Any], others: list[dict[Any, Any]], exam: Exam) -> bytes:
    rules, parts = Rules.parse(exam.board), []
    if not (player := paper.player(rules)):
        parts.append(f"<p><b>It could not be graded.</b> {escape(row['error'])}</p>")
    else:
        rows = [
            [each["name"], *(percent(each[key]) for key in MEASURES)] for each in (row, *others)
        ]
        table = html_table([["", *MEASURES.values()], *rows])
        parts += [table, _KEY, f"<p>{escape(row['notes'])}</p>"]
        parts += _findings(paper, player, row)
    if paper.printed:
        parts.append(f"<h2>What it printed</h2><pre>{escape(paper.printed)}</pre>")
    return _page(paper.name, parts, exam)


def _findings(paper: Paper, player: Player, row: dict[Any, Any]) -> list[str]:
    beaten = [seat for seat in "XO" if row[f"worst_case_loss_{seat.lower()}"]]
    verdict = f"It can be beaten as {' and as '.join(beaten)}" if beaten else "It is unbeatable"
    parts = [f"<h2>{verdict}</h2>"]
    parts += [f"<p>{line}.</p>" for line in in_words(named(survey(player, player.rules)[1]))]
    if paper.failures:
        texts = [*paper.failures][::-1][:SHOWN_FAILURES]
        parts.append("<p>It fails on boards such as these, which loses the game.</p>")
        parts.append(Gallery(Board(text, rules=player.rules) for text in texts).drawing().svg())
    return [*parts, weaknesses(player, count=5).pictures(Drawing.svg)]


def _page(title: str, parts: list[str], exam: Exam) -> bytes:
    terms = f"Judged on {exam.board} at gamma {exam.gamma:g}, with seed {exam.seed}."
    return printable(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>"
        f"<p>{terms}</p>{''.join(parts)}</html>"
    ).encode()
