"""What is special about the games that we save ourselves: each row names its rules and players."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import MARK_DTYPE, RECORD_HEADER
from ttt_data.files.choose_table import ChosenTable
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.parse_values import tidy
from ttt_data.files.table_sample import Sample, normalise_names
from ttt_data.game.rules import TIC_TAC_TOE, Rules

PLAYER_NAME_COLUMNS = normalise_names(["x_player", "o_player"])
_MAX_LISTED_NAMES = 12


def stated_rules(chosen: ChosenTable, name: str) -> Rules:
    """Return the rules by which to read a table if the user gave none. Messages call it `name`.

    They are tic-tac-toe's, unless it holds saved games and none of those is tic-tac-toe.
    """
    if not _holds_saved_games(chosen.sample):
        return TIC_TAC_TOE

    texts = chosen.table[chosen.sample.column_named["rules"]].unique()
    stated = {rules for text in texts if (rules := _parse_rules(tidy(text, TIC_TAC_TOE.cells)))}
    if not stated or TIC_TAC_TOE in stated:
        return TIC_TAC_TOE
    if len(stated) > 1:
        listed = ", ".join(sorted(map(str, stated))[:_MAX_LISTED_NAMES])
        raise ValueError(
            f"{name} holds games of several boards: {listed}. Choose one with --board."
        )
    return stated.pop()


def apply_record_format(reader: ColumnReader) -> None:
    """If the table holds saved games, tell the reader, and reject the games of other rules."""
    if not _holds_saved_games(reader.sample):
        return

    rules_column = reader.sample.column_named["rules"]
    stated = reader.read([rules_column], _parse_rules, dtype=object)[:, 0]
    reader.rejections.add(pd.isna(stated), "the rules cannot be read")
    reason = f"not a {reader.rules} game: choose its board with --board"
    reader.rejections.add(stated != reader.rules, reason)
    reader.is_record = True


def keep_one_player(reader: ColumnReader, moves: pd.DataFrame) -> pd.DataFrame:
    """Return the moves of the player that --moves-of gives: by name, or else by seat."""
    wanted = tidy(str(reader.layout.moves_of), reader.rules.cells)
    moved_by = moves["player"].str.lower().to_numpy()
    choices = {"X", "O"}

    if name_columns := reader.sample.columns_called(PLAYER_NAME_COLUMNS):
        names = reader.read(name_columns, parse=str, dtype=object)  # (games, 2): X's and O's
        choices |= set(names.ravel())
        if wanted in names:
            seats = np.where(moves["player"] == "X", 0, 1)
            moved_by = names[moves["game"], seats]

    if wanted not in moved_by:
        listed = ", ".join(sorted(choices)[:_MAX_LISTED_NAMES])
        raise ValueError(f"No sound row has a move of {wanted!r}. --moves-of can be: {listed}.")
    kept: pd.DataFrame = moves[moved_by == wanted].reset_index(drop=True)

    # Forget who won, so that no filter for the winners' moves drops any of these.
    return kept.assign(winner=pd.Series(index=kept.index, dtype=MARK_DTYPE))


def _holds_saved_games(sample: Sample) -> bool:
    return set(normalise_names(RECORD_HEADER)) <= set(sample.names)


def _parse_rules(text: str) -> Rules | None:
    try:
        return Rules.parse(text)
    except ValueError:
        return None
