"""What the leaderboard and the reports share. Each is one file, with no script."""

import math
import zlib
from html import escape
from typing import Any

import pandas as pd

from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.swiss_tournament import ROUNDS
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable

HEADINGS = {
    "win_x": "Wins as X",
    "win_o": "Wins as O",
    "worst_case_loss_x": "Worst-case loss as X",
    "worst_case_loss_o": "Worst-case loss as O",
    "optimal_share": "Optimal share",
}
EXACT_KEY = """<p class="key"><b>Points</b> are the share that an agent takes when it plays every
classmate, in both seats, with half for a draw. <b>Wins</b> are against a player that moves at
random. The <b>worst-case loss</b> is the chance of losing to the opponent who best exploits the
agent: an exact 0% is unbeatable. The <b>optimal share</b> is how often its move throws nothing
away, over all positions.</p>"""
ESTIMATE_KEY = """<p class="key">An <b>estimate</b> rests on a sample of the agent's answers. That
is needed if it draws random numbers, or remembers between moves. A sample can miss a rare slip, so
there a worst-case loss of 0% proves nothing.</p>"""
FINAL_KEY = f"""<p class="key">The <b>rating</b> is an Elo rating from {ROUNDS} rounds of games: a
lead of 200 means taking about three quarters of the points. It is an estimate, so where two
<b>intervals</b> overlap much, the order could be the other way round. Names in brackets are
built-in players, as landmarks: U moves at random, medium sees only what wins or loses at once,
and the others search or have learned.</p>"""
MAX_NAME_BYTES = 200  # of a report's file name
_STYLE = """body{font:15px/1.5 system-ui,sans-serif;max-width:860px;margin:2em auto;padding:0 1em}
h1,p,li{overflow-wrap:anywhere}
table{border-collapse:collapse;margin:1em 0;display:block;overflow:auto}
td,th{padding:3px 7px;border-bottom:1px solid #d0d4d9;text-align:right}tr{break-inside:avoid}
td:first-child,th:first-child{text-align:left;min-width:6em;max-width:13em;overflow-wrap:anywhere}
.key{color:#555;font-size:13px}pre{white-space:pre-wrap}
.boards{display:flex;flex-wrap:wrap;gap:14px}figure{margin:0;break-inside:avoid}
figcaption{font-size:14px;text-align:center;margin-top:-12px;width:min-content;min-width:100%;
overflow-wrap:anywhere}
@media print{body{font-size:12px;margin:0}table{display:table}h2{break-after:avoid}}"""


def html_page(title: str, parts: list[str], settings: GradingSettings) -> bytes:
    """Put pieces of HTML on a page, under a title and above the terms of the grading."""
    play = "its likeliest move"
    if settings.gamma != math.inf:
        play = f"a draw at gamma {settings.gamma:g}"
    terms = (
        f"Board {settings.board}, seed {settings.seed}. An agent that gives chances plays {play}."
    )
    if settings.rules.misere:
        parts = [
            f"<p>The game is misère: whoever gets {settings.rules.line} in a row loses.</p>",
            *parts,
        ]
    return printable(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>"
        f'{"".join(parts)}<p class="key">{terms}</p></html>'
    ).encode()


def count_of(count: int, noun: str) -> str:
    """Return words such as "1 board" or "3,368 boards"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent_or_dash(share: Any) -> str:
    """Write a share as a percentage, or as a dash if it is missing."""
    return "-" if pd.isna(share) else percent(share)


def rating_cells(row: dict[Any, Any]) -> list[str]:
    """Write a player's rating and its interval, or two dashes if it has none."""
    if pd.isna(row["rating"]):
        return ["-", "-"]
    return [f"{row['rating']:.0f}", f"{row['low']:.0f} to {row['high']:.0f}"]


def report_name(name: str) -> str:
    """Return the name of a student's report. A long one is cut, and kept distinct by a hash."""
    encoded = name.encode()
    if len(encoded) > MAX_NAME_BYTES:
        start = encoded[: MAX_NAME_BYTES - 10].decode(errors="ignore")
        name = f"{start}-{zlib.crc32(encoded):08x}"
    return f"{name}.html"
