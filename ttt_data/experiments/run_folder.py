"""Where a run's files go."""

from pathlib import Path

import pandas as pd

from ttt_data.datasets.frames import to_csv_gz
from ttt_data.datasets.seen import seen_file
from ttt_data.experiments.recipes import Plan
from ttt_data.game.encoding import STANDARD
from ttt_data.game.rules import Boards
from ttt_data.game.sizes import check_fits_a_table, fits_a_table, is_tiny
from ttt_data.judge.tables import ceilings
from ttt_data.players.files import player_files
from ttt_data.players.player import Player
from ttt_data.show.charts import plot_generations
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_closed, numbered_paths, write_atomically

KEEP_EVERY = 20  # a long run keeps this many first checkpoints, then one in this many, and the last
RUN_FILES = (
    "scores.csv",
    "scores.png",
    "seen.npz",
    "models/*.jo*",
    "models/*.json",
    "data/*.csv.gz",
)


class RunFolder:
    """Checkpoints go to a new subfolder as they come; all else is written at once, at the end."""

    def __init__(self, path: Path, plan: Plan, *, force: bool) -> None:
        self.path, self.rules, self._sources = path, plan.settings.rules, plan.sources
        self._resumed: Player | None = plan.inputs.get("resume")
        self._passing: Path | None = None  # the latest checkpoint, if it is not one to keep
        _check_can_be_saved(plan)
        earlier = [file for pattern in RUN_FILES for file in path.glob(pattern)]
        if earlier and not force:
            raise ValueError(
                f"{path} already holds {earlier[0].relative_to(path)}. "
                "Choose another folder, or overwrite it with --force."
            )
        check_closed(earlier)
        self.checkpoints = next(
            name for name in numbered_paths(path / "checkpoints") if not name.exists()
        )

    def save_checkpoint(self, player: Player) -> None:
        number = player.origin["generation"]
        path = self.checkpoints / f"{player.name}-{number:03}.json"
        write_atomically(player_files(player, path))
        if self._passing:
            self._passing.unlink(missing_ok=True)
        self._passing = path if number > KEEP_EVERY and number % KEEP_EVERY else None

    def save_run(
        self,
        players: dict[str, Player],
        data: dict[str, pd.DataFrame],
        seen: Boards,
        scores: pd.DataFrame,
    ) -> None:
        earlier, table = self._earlier_scores(), self.path / "scores.csv"
        files: dict[Path, bytes | None] = {}
        spare = []
        if not self._resumed:
            files = dict.fromkeys(self._files_of(earlier))  # to be deleted, unless written anew
        elif len(earlier):
            history = self._history(earlier, self._resumed)
            spare += [table] * (len(history) < len(earlier))
            scores = pd.concat([history, scores[1:]], ignore_index=True) if len(history) else scores
        for name, player in players.items():
            suffix = "joblib" if player.is_classifier else "json"
            files |= player_files(player, self.path / "models" / f"{name}.{suffix}")
        files |= {self.path / "data" / f"{name}.csv.gz": to_csv_gz(data[name]) for name in data}
        # Only where it may have missed some, and where this run knows all that the player saw.
        if len(seen) and not is_tiny(self.rules) and not self._resumed:
            files[self.path / "seen.npz"] = seen_file(seen)
        limits = ceilings(self.rules) if fits_a_table(self.rules) else None
        files[self.path / "scores.png"] = plot_generations(scores, limits).png()
        files[table] = to_csv(scores)

        for path in [path for path in files if self._is_input(path)]:
            if files[path] is None:
                del files[path]
            else:
                spare.append(path)
        write_atomically(files, spare)
        (self.path / "data").mkdir(exist_ok=True)

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(
            each.exists() and each.samefile(path) for each in self._sources
        )

    def _earlier_scores(self) -> pd.DataFrame:
        try:
            scores = pd.read_csv(self.path / "scores.csv", dtype=str, keep_default_na=False)
            for name in scores.columns.difference(["player", "exact"]):
                scores[name] = scores[name].map(_number)
            scores["exact"] = scores["exact"] == "True"
            return scores.astype({"player": str, "generation": int, "games": int})
        except (OSError, ValueError, KeyError):
            return pd.DataFrame({"player": []})

    def _files_of(self, scores: pd.DataFrame) -> list[Path]:
        """Only what an earlier run's table names, so that nothing else in the folder is touched."""
        patterns = ("models/{}.json", "models/{}.joblib", "data/{}.csv.gz", "seen.npz")
        names = [name for name in scores["player"][1:] if name.isalnum()]
        return [self.path / pattern.format(name) for name in names for pattern in patterns]

    @staticmethod
    def _history(scores: pd.DataFrame, player: Player) -> pd.DataFrame:
        """The rows that led up to this player; none if it is from another run."""
        made = player.name, player.origin.get("generation"), player.origin.get("games")
        rows = list(scores[["player", "generation", "games"]].itertuples(index=False, name=None))
        return scores[: rows.index(made) + 1 if made in rows else 0]


def _number(text: str) -> float:
    """Python's own float reads back every digit, so earlier rows stay as they were."""
    return float(text or "nan")


def _check_can_be_saved(plan: Plan) -> None:
    """Find out before the training, not after it."""
    classifier = getattr(plan.settings, "classifier", "mlp")
    if classifier == "mlp":
        return
    from ttt_data.players.joblib_format import pickled

    if not hasattr(classifier, "hidden_layer_sizes"):  # only a network is saved as weights
        check_fits_a_table(plan.settings.rules)
    if getattr(plan.settings, "encoding", STANDARD) == STANDARD:
        pickled(classifier)
