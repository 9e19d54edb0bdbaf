"""Write a run's checkpoints, players, data and scores into its folder, losing nothing else."""

from pathlib import Path

import pandas as pd

from ttt_data.charts.score_charts import plot_generations
from ttt_data.datasets.frames import to_csv_gz
from ttt_data.datasets.seen import seen_file_bytes
from ttt_data.experiments.recipes import Plan
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import Boards
from ttt_data.game.sizes import check_fits_a_table, fits_a_table, is_tiny
from ttt_data.judge.tables import ceilings
from ttt_data.players.files import player_files
from ttt_data.players.player import Player, is_plain_classifier
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_closed, numbered_paths, write_atomically

# What to write, by path. None means that the file is to be deleted.
Files = dict[Path, bytes | None]

# A long run keeps its first checkpoints, then only some, and always the latest.
KEEP_FIRST_GENERATIONS = 20
KEEP_EVERY_GENERATIONS = 20

# In scores.csv, every other column holds floats.
COLUMN_TYPES = {"player": str, "generation": int, "games": int, "exact": bool}

RUN_FILE_PATTERNS = (
    "scores.csv",
    "scores.png",
    "seen.npz",
    "models/*.jo*",
    "models/*.json",
    "data/*.csv.gz",
)


class RunFolder:
    """The folder that one run writes to.

    Checkpoints go to a new subfolder as they come. All else is written at once, at the end. Making
    a RunFolder raises a ValueError if the run could not be saved, so that no training is wasted.
    """

    def __init__(self, path: Path, plan: Plan, *, force: bool) -> None:
        _check_classifier_can_be_saved(plan)
        _check_can_overwrite(path, force=force)

        self._path = path
        self._rules = plan.settings.rules
        self._input_files = plan.input_files
        self._resumed: Player | None = plan.inputs.get("resume")

        candidates = numbered_paths(path / "checkpoints")
        self._checkpoint_folder = next(folder for folder in candidates if not folder.exists())
        self._temporary_checkpoint: Path | None = None  # deleted once there is a newer one

    def save_checkpoint(self, player: Player) -> None:
        """Save one generation's player, and delete the one before unless it is to be kept."""
        number = player.origin["generation"]
        path = self._checkpoint_folder / f"{player.name}-{number:03}.json"
        write_atomically(player_files(player, path))

        if self._temporary_checkpoint:
            self._temporary_checkpoint.unlink(missing_ok=True)

        is_kept = number <= KEEP_FIRST_GENERATIONS or number % KEEP_EVERY_GENERATIONS == 0
        self._temporary_checkpoint = None if is_kept else path

    def save_run(
        self,
        players: dict[str, Player],
        data: dict[str, pd.DataFrame],
        seen: Boards,
        scores: pd.DataFrame,
    ) -> None:
        """Write all the files of a finished run, in place of those of an earlier one."""
        earlier_scores = self._read_earlier_scores()
        files: Files = {}
        move_aside = []  # files that are in the way, but must not be lost

        if self._resumed is None:
            # The earlier run's files are deleted, unless they are written anew below.
            files = dict.fromkeys(self._files_of_earlier_run(earlier_scores), None)
        elif len(earlier_scores) > 0:
            history = _rows_leading_to(self._resumed, earlier_scores)
            if len(history) < len(earlier_scores):  # the new table will lack some of the old rows
                move_aside.append(self._path / "scores.csv")
            if len(history) > 0:  # it already begins with U's row
                scores = pd.concat([history, scores[1:]], ignore_index=True)

        files |= self._model_files(players)
        files |= self._data_files(data, seen)
        files |= self._score_files(scores)

        # A run never destroys its own input.
        for path in [path for path in files if self._is_input(path)]:
            if files[path] is None:
                del files[path]
            else:
                move_aside.append(path)

        write_atomically(files, move_aside)
        (self._path / "data").mkdir(exist_ok=True)  # every run has one, even if it is empty

    def _model_files(self, players: dict[str, Player]) -> Files:
        """Return a .json file for each player, and for a classifier a .joblib file too."""
        files: Files = {}
        for name, player in players.items():
            suffix = "joblib" if is_plain_classifier(player) else "json"
            files |= player_files(player, self._path / "models" / f"{name}.{suffix}")
        return files

    def _data_files(self, data: dict[str, pd.DataFrame], seen: Boards) -> Files:
        """Return the files of each player's moves, and of the positions seen in training."""
        files: Files = {}
        for name, moves in data.items():
            files[self._path / "data" / f"{name}.csv.gz"] = to_csv_gz(moves)

        # On a tiny board, training misses hardly any position. And a resumed run does not know
        # what its player saw before.
        if len(seen) > 0 and not is_tiny(self._rules) and self._resumed is None:
            files[self._path / "seen.npz"] = seen_file_bytes(seen)
        return files

    def _score_files(self, scores: pd.DataFrame) -> Files:
        """Return the files of the scores: a chart and a table."""
        best_possible = ceilings(self._rules) if fits_a_table(self._rules) else None
        return {
            self._path / "scores.png": plot_generations(scores, best_possible).png(),
            self._path / "scores.csv": to_csv(scores),
        }

    def _is_input(self, path: Path) -> bool:
        """Return whether the run read its data or its opponent from this file."""
        if not path.exists():
            return False
        return any(file.exists() and file.samefile(path) for file in self._input_files)

    def _read_earlier_scores(self) -> pd.DataFrame:
        """Return the table in the folder's scores.csv, or an empty one if it cannot be read."""
        try:
            # As text at first, since `astype` reads back every digit, and `read_csv` may not.
            scores = pd.read_csv(self._path / "scores.csv", dtype=str).fillna({"player": ""})
            scores["exact"] = scores["exact"] == "True"
            return scores.astype(dict.fromkeys(scores, float) | COLUMN_TYPES)
        except (OSError, ValueError, KeyError):
            return pd.DataFrame({"player": []})

    def _files_of_earlier_run(self, scores: pd.DataFrame) -> list[Path]:
        """Return the files of the players in an earlier run's table, and no others."""
        files = []
        for name in scores["player"][1:]:  # the first row is U, which has no files
            if name.isalnum():  # any other name could point outside the folder
                files += [
                    self._path / "models" / f"{name}.json",
                    self._path / "models" / f"{name}.joblib",
                    self._path / "data" / f"{name}.csv.gz",
                    self._path / "seen.npz",
                ]
        return files


def _rows_leading_to(player: Player, scores: pd.DataFrame) -> pd.DataFrame:
    """Return the scores up to and including this player's, or none if it is from another run."""
    player_row = (player.name, player.origin.get("generation"), player.origin.get("games"))
    rows = list(scores[["player", "generation", "games"]].itertuples(index=False, name=None))
    if player_row not in rows:
        return scores[:0]
    return scores[: rows.index(player_row) + 1]


def _check_can_overwrite(folder: Path, *, force: bool) -> None:
    """Raise a ValueError if the folder holds a run's files that may not or cannot be replaced."""
    existing = [file for pattern in RUN_FILE_PATTERNS for file in folder.glob(pattern)]
    if existing and not force:
        raise ValueError(
            f"{folder} already holds {existing[0].relative_to(folder)}. "
            "Choose another folder, or overwrite it with --force."
        )
    check_closed(existing)


def _check_classifier_can_be_saved(plan: Plan) -> None:
    """Raise a ValueError if the plan names a classifier that could not be saved after training."""
    classifier = getattr(plan.settings, "classifier", "mlp")
    if classifier == "mlp":
        return
    from ttt_data.players.joblib_format import to_joblib_bytes

    # Only a network is saved as weights. Any other classifier is saved as a table of its moves.
    is_network = hasattr(classifier, "hidden_layer_sizes")
    if not is_network:
        check_fits_a_table(plan.settings.rules)

    if getattr(plan.settings, "encoding", STANDARD_ENCODING) == STANDARD_ENCODING:
        # Try what its .joblib file will need. That fails on a lambda, for example.
        to_joblib_bytes(classifier)
