"""Propose which columns of a table play which role."""

import re
from functools import partial

from ttt_data.datasets.frames import input_columns, output_columns
from ttt_data.yours.files import words
from ttt_data.yours.files.layout import MOVE_ROLES, Columns
from ttt_data.yours.files.samples import Sample

Guess = tuple[Columns, float]  # and the share of the sampled values that make sense this way


def propose(sample: Sample, cells: int) -> tuple[Columns, tuple[bool, bool, float, bool]]:
    """The likeliest roles, and the evidence for them, by which samples are compared."""

    def evidence(guess: Guess) -> tuple[bool, bool, float, bool]:
        # A header that we understand is surer than values that happen to fit. And almost any
        # numbers fit a list of moves, so that loses a tie.
        found, fit = guess
        return (
            bool(sample.roles) and (fit > 0 or bool(MOVE_ROLES & set(found))),
            bool(MOVE_ROLES & set(found)),
            fit,
            "moves" not in found,
        )

    guesses = [_guess(sample, free, cells) for free in sample.unexplained_columns()]
    found, fit = max([*filter(None, guesses)] or [({}, -1)], key=evidence)
    named = {
        role: [n]
        for role, n in sample.roles.items()
        if role not in {*MOVE_ROLES, "board", "ignored"}
    }
    return {role: each for role, each in (named | found).items() if each}, evidence((found, fit))


def _guess(sample: Sample, free: list[int], cells: int) -> Guess | None:
    names, inputs, outputs = sample.names, input_columns(cells), output_columns(cells)
    if set(inputs + outputs) <= set(names):
        return {"board": [*map(names.index, inputs)], "move": [*map(names.index, outputs)]}, 1
    if len(free) == 3 * cells and (fit := sample.share(free, _is_flag)) > 0.8:
        # With only some of the standard names, their order cannot be assumed.
        one_hot = {"board": free[: 2 * cells], "move": free[2 * cells :]}
        return None if {"x1", "y1"} <= set(names) else (one_hot, fit)
    board, fit = (
        ([*map(names.index, inputs)], 1.0)
        if set(inputs) <= set(names)
        else _board(sample, free, cells)
    )
    if not board:
        return _game_in_one_column(sample, free, cells) or _game_in_columns(sample, free, cells)
    rest = _after_board(sample, [n for n in free if n not in board], cells)
    return ({"board": board}, 0) if rest is None else ({"board": board} | rest, fit)


def _board(sample: Sample, free: list[int], cells: int) -> tuple[list[int], float]:
    """A board in one column or in one for each cell, and how well it fits."""
    is_board, roles = partial(words.is_board, cells=cells), sample.roles
    could_be = free + [n for n, name in enumerate(sample.names) if name in ("cells", "squares")]
    texts = [roles["board"]] if "board" in roles else sample.mostly(could_be, is_board)[:1]
    if fit := sample.share(texts, is_board):
        return texts, fit
    marks = sample.mostly(free, _is_mark) if sample.names else free
    if cells <= len(marks) <= 2 * cells + 1:
        board = _in_numbered_order(marks[:cells], sample.names)
        if (fit := sample.share(board, _is_mark)) > 0.85 and sample.share(board, bool):
            return board, fit
    return texts * ({"board", "move"} <= set(roles)), 0


def _after_board(sample: Sample, rest: list[int], cells: int) -> Columns | None:
    """A move, flags or nothing. None if unclear, as with no header and columns left over."""
    for roles in (["move"], ["row", "col"]):
        if set(roles) <= set(sample.roles):
            return {role: [sample.roles[role]] for role in roles}
    flags, numbers = (sample.mostly(rest, test) for test in (_is_flag, words.is_number))
    if len(flags) == cells and (sample.names or flags == rest):
        return {"move": _in_numbered_order(flags, sample.names)}
    is_label = _is_label(sample, numbers)
    if len(numbers) == 1 and not is_label and (sample.names or numbers == rest):
        return {"move": numbers}
    if (is_label or not numbers) and (sample.names or len(rest) <= 1):
        return (
            {} if "winner" in sample.roles else {"winner": sample.mostly(rest, words.is_result)[:1]}
        )
    return None


def _is_label(sample: Sample, columns: list[int]) -> bool:
    """Scores and labels are numbers too, but are named so, or have fewer values than moves have."""
    names = " ".join(sample.names[n] for n in columns if sample.names)
    values = {words.whole_number(row[n]) for row in sample.rows for n in columns}
    is_signs = values <= {None, -1, 0, 1} and (len(sample.rows) > 3 or names == "label")
    is_few = len(values) <= 3 and len(sample.rows) > 20
    return (
        bool(re.fullmatch(r"\w*(score|value|eval|reward|depth|utility)", names))
        or is_signs
        or is_few
    )


def _game_in_one_column(sample: Sample, free: list[int], cells: int) -> Guess | None:
    is_game, roles = partial(words.is_game, cells=cells), sample.roles
    named = [roles[role] for role in ("moves", "move", "game") if role in roles]
    lists = sample.mostly(named + free, partial(is_game, shortest=2))
    if "moves" in roles and (sample.share(named[:1], is_game) or not lists):
        lists = named[:1]
    is_numbers = len(free) > 2 and not sample.names and sample.share(free, words.is_number) > 0.5
    if len(lists) != 1 or is_numbers:
        return None
    result = {} if sample.names else {"winner": sample.mostly(free, words.is_result)[-1:]}
    return {"moves": lists, "game": [], **result}, sample.share(lists, is_game)


def _game_in_columns(sample: Sample, free: list[int], cells: int) -> Guess | None:
    if sample.names:
        free = [
            n for n in free if re.fullmatch(r"(move|turn|ply|step)\d+(\D+)?|m?\d+", sample.names[n])
        ]
        found = {"moves": _in_numbered_order(free, sample.names)}
    else:  # a result may come first; the moves go to the end of the longest row
        result = sample.mostly(free[:1], words.is_result)
        free = free[len(result) :]
        found = {
            "winner": result,
            "moves": list(range(free[0], len(sample.rows[0]))) if free else [],
        }
    moves = found["moves"]
    starts_well = sample.share(
        moves[:2], lambda word: 0 <= words.number(word) <= cells or words.pair(word) > 0
    )
    is_game = starts_well >= 0.5 and len(moves) >= 2 and len(free) <= cells + 2
    return (found, sample.share(moves, words.is_data)) if is_game else None


def _in_numbered_order(columns: list[int], names: list[str]) -> list[int]:
    """Columns named like c1, c2, ... go by their numbers; others stay in the file's order."""
    parts = [re.fullmatch(r"(\D*)(\d{1,3})", names[n]) for n in columns if names]
    found = [part for part in parts if part]
    if len(found) != len(columns) or len({part[1] for part in found}) != 1:
        return columns
    return [n for _, n in sorted(zip((int(part[2]) for part in found), columns, strict=True))]


def _is_flag(word: str) -> bool:
    return words.flag(word) != words.BAD


def _is_mark(word: str) -> bool:
    return words.mark(word) != words.BAD
