"""Apply a layout to a table: its sound moves as the standard dataset, and verdicts on the rest."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN, build_frame, to_frame
from ttt_data.game.rules import EMPTY, SEAT_NAMES, Flags, Integers, O, X, in_batches, place
from ttt_data.game.sizes import has_single_digits
from ttt_data.game.validity import first_movers
from ttt_data.selfplay.games import Games
from ttt_data.yours.files import words
from ttt_data.yours.files.checks import check_possible, check_results, replay
from ttt_data.yours.files.columns import ColumnReader
from ttt_data.yours.files.words import BAD, BLANK, LOSS, WIN

RECORD_HEADER = ["x_player", "o_player", "moves", "winner", "rules"]  # of ttt play --record
SEATS = ("xplayer", "oplayer")  # the first two of those, as the reader tidies them
AS_TEXT = "Format that column as text before entering the games, or put spaces between the moves"


class BareBoards(ValueError):
    """The table has unfinished boards, and no moves."""


def apply(reader: ColumnReader) -> pd.DataFrame | None:
    """None if the table holds finished boards."""
    roles, verdicts = reader.roles, reader.verdicts
    used = max(n for columns in roles.values() for n in columns) + 1
    if surplus := list(range(max(used, reader.sample.width), reader.table.shape[1])):
        verdicts.reject(reader.read(surplus, bool, bool).any(axis=1), "too many values")
    counts = None
    if "count" in roles:
        has_decimals = reader.sample.share(roles["count"], lambda word: word[-4:] == ".000") == 1
        counts = reader.read("count", words.number if has_decimals else words.count, "i8")[:, 0]
        verdicts.reject(counts < 1, "the count is not a whole number from 1 up")
    if not {"move", "moves", "row"} & set(roles):
        _check_finished(reader)
        return None
    moves = _games(reader) if "moves" in roles else _positions(reader)
    if reader.layout.moves_of is not None and len(moves):
        moves = _moves_of(reader, moves)
    rows = moves["game"].to_numpy()
    reader.lines = reader.table.index.to_numpy()[rows]
    if "game" in roles and "moves" not in roles:
        games = reader.read("game", words.number, "i8")[rows, 0]
        moves["game"] = games if (games >= 0).all() else rows
    return moves if counts is None else moves.assign(count=counts[rows])


def _moves_of(reader: ColumnReader, moves: pd.DataFrame) -> pd.DataFrame:
    """One player's, by name or else by seat. Who won is dropped, so that no filter drops a move."""
    wanted, names = words.tidy(str(reader.layout.moves_of), reader.rules.cells), reader.sample.names
    is_o, who = (moves["player"] == "O").to_numpy(), moves["player"].str.lower().to_numpy()
    known = {"X", "O"}
    if set(SEATS) <= set(names):
        seats = reader.read([*map(names.index, SEATS)], str, object)
        known |= set(seats.ravel())
        who = seats[moves["game"], is_o.astype(int)] if wanted in seats else who
    if wanted not in who:
        choices = ", ".join(sorted(known)[:12])
        raise ValueError(f"No sound row has a move of {wanted!r}. --moves-of can be: {choices}.")
    kept: pd.DataFrame = moves[who == wanted].reset_index(drop=True)
    return kept.assign(winner=kept["winner"].where(np.zeros(len(kept), dtype=bool)))


def _games(reader: ColumnReader) -> pd.DataFrame:
    rules, verdicts, columns = reader.rules, reader.verdicts, reader.roles["moves"]
    if reader.layout.result_of == "mover":
        raise ValueError("A whole game has no one mover. Use --result-of x or o.")
    if {name.replace("_", "") for name in RECORD_HEADER} <= set(reader.sample.names):
        named = [reader.sample.roles["rules"]]
        is_other = reader.read(named, lambda word: word != str(rules), bool)
        verdicts.reject(is_other[:, 0], f"not a {rules} game: choose its board with --board")
        if reader.layout.count_from is None:
            reader.layout = replace(reader.layout, count_from=1)
    results, rows = reader.results(), np.arange(len(reader.table))
    numbers = _listed_moves(reader) if len(columns) == 1 else reader.numbers("moves")
    if len(columns) > 1 and not reader.sample.names and "winner" not in reader.roles:
        # Bare rows differ in length, and the last word of one may be its result.
        last = len(columns) - 1 - (numbers != BLANK)[:, ::-1].argmax(axis=1)
        results = reader.read("moves", words.result)[rows, last]
        numbers[rows[results != BAD], last[results != BAD]] = BLANK
        results[results == BAD] = UNKNOWN
    winners, moves = reader.winners(results, X), reader.choices(numbers)
    winners = check_results(replay(moves, rules, verdicts), winners, rules, verdicts)
    kept = rows[verdicts.accepted]
    padded = np.full((len(kept), rules.cells), BLANK, dtype=np.int8)
    padded[:, : moves.shape[1]] = moves[kept, : rules.cells]
    frame = to_frame(Games(padded, winners[kept].astype(np.int8), rules))
    frame["game"] = kept[frame["game"].to_numpy()]
    return frame


def _listed_moves(reader: ColumnReader) -> Integers:
    """Games in one column, which is what spreadsheets damage."""
    rules = reader.rules
    meaning = partial(words.move_list, cells=rules.cells, is_packed=has_single_digits(rules))
    numbers = reader.read("moves", meaning, "i2")
    if (numbers > rules.cells).any() or (numbers == BAD).any():
        is_date = reader.read("moves", words.DATE.match, bool)[:, 0]
        reader.verdicts.reject(is_date, f"a spreadsheet has made a date of the moves. {AS_TEXT}")
    is_packed = reader.sample.share(reader.roles["moves"], words.is_number) > 0.5
    if is_packed and (numbers == 0).any() and not (numbers[:, 0] == 0).any():
        reader.notes.append(f"Beware: no game begins with 0, which a spreadsheet drops. {AS_TEXT}.")
    return numbers


def _positions(reader: ColumnReader) -> pd.DataFrame:
    rules, verdicts, marks = reader.rules, reader.verdicts, reader.marks()
    chosen, is_choice = _chosen(reader)
    made = None
    if reader.layout.board_after:
        chosen &= rules.uncovered(marks)
        verdicts.reject(chosen.sum(axis=1) != 1, "the board does not hold the move")
        made = np.sign((marks * chosen).sum(axis=1)).astype(np.int8)
        marks[chosen] = EMPTY
    mover = reader.movers(np.sign(marks.sum(axis=1)).astype(np.int8), made)
    first = first_movers(marks, mover, rules)  # whoever began becomes X
    boards, winners = marks * first[:, None], reader.winners(reader.results(), mover)
    winners = np.where(winners == UNKNOWN, UNKNOWN, winners * first)
    check_possible(boards, rules, verdicts)
    verdicts.reject(in_batches(rules.finished, boards), "a move after the end of the game")
    verdicts.reject(~chosen.any(axis=1), "no move is given")
    legal = chosen & rules.legal(boards)
    is_illegal = ~legal.any(axis=1) if is_choice else (legal != chosen).any(axis=1)
    verdicts.reject(
        is_illegal, "a move with no room" if rules.gravity else "a move to a taken square"
    )
    stated = np.where(legal.sum(axis=1) == 1, winners, UNKNOWN)
    check_results(place(boards, legal.argmax(axis=1)), stated, rules, verdicts)
    rows, moves = np.nonzero(legal & verdicts.accepted[:, None])
    return build_frame(rows, boards[rows], moves, winners[rows])


def _chosen(reader: ColumnReader) -> tuple[Flags, bool]:
    """The cells that each row picks; and whether by number, which may name a whole column."""
    rules, columns = reader.rules, reader.roles.get("move", [])
    is_list = reader.sample.share(columns, partial(words.is_board, cells=rules.cells)) > 0.5
    if len(columns) > 1 or is_list:
        flags = reader.flags("move")
        if len(reader.roles["board"]) == 2 * rules.cells:
            reader.verdicts.reject(flags.sum(axis=1) > 1, "more than one move is marked")
        return flags, False
    choices = reader.choices(reader.numbers("move" if columns else "row"))
    return choices == rules.choice_of(np.arange(rules.cells)), True


def _check_finished(reader: ColumnReader) -> None:
    rules, verdicts, marks = reader.rules, reader.verdicts, reader.marks()
    is_read = verdicts.accepted.mean() >= 0.5
    check_possible(marks * first_movers(marks, marks[:, 0] * 0, rules)[:, None], rules, verdicts)
    is_over, winners = in_batches(rules.finished, marks), in_batches(rules.winners, marks)
    if is_over.mean() < 0.5:
        if is_read:
            raise BareBoards
        reader.questions.append("has boards that cannot be read. Try --marks or --board")
        return
    verdicts.reject(~is_over, "the game is not finished")
    results, side = reader.results(), O if reader.layout.result_of == "o" else X
    labels = ("true", "false", "positive", "negative")  # as in the UCI endgame data
    if reader.sample.share(reader.roles.get("winner", []), lambda word: word in labels) > 0.5:
        reader.notes.append(f"Its labels are read as whether {SEAT_NAMES[side]} won.")
        truth = np.where(winners == side, WIN, LOSS)
        verdicts.reject(results != truth, "the result contradicts the board")
    else:
        check_results(marks, reader.winners(results, winners), rules, verdicts)
    o_won, drawn, x_won = np.bincount(winners[verdicts.accepted] + 1, minlength=3)
    reader.notes.append(f"X won {x_won:,} of them, O won {o_won:,}, and {drawn:,} are drawn.")
