"""Where a run's files go."""

import tempfile
from itertools import count
from pathlib import Path

import pandas as pd

from ttt_data.charts.figures import plot_generations
from ttt_data.datasets.frames import to_csv_gz
from ttt_data.datasets.seen import seen_file
from ttt_data.experiments.recipes import Plan
from ttt_data.game.rules import Boards
from ttt_data.game.sizes import check_fits_a_table, fits_a_table, is_tiny
from ttt_data.players.files import player_files
from ttt_data.players.player import Player
from ttt_data.reports.tables import ceilings
from ttt_data.storage import write_whole

KEEP_EVERY = 20  # a long run keeps this many first checkpoints, then one in this many, and the last


class RunFolder:
    """Checkpoints go to a new subfolder as they come; all else is written at once, at the end."""

    def __init__(self, path: Path, plan: Plan, *, force: bool) -> None:
        self.path, self.rules = path, plan.settings.rules
        self._is_resumed = "resume" in plan.inputs
        self._passing: Path | None = None  # the latest checkpoint, if it is not one to keep
        if getattr(plan.settings, "classifier", "mlp") != "mlp":
            check_fits_a_table(self.rules)  # only a network is saved as weights
        earlier = [path / "scores.csv", *path.glob("models/*.jo*"), *path.glob("models/*.json")]
        earlier += path.glob("data/*.csv.gz")
        if not force and any(file.exists() for file in earlier):
            raise ValueError(
                f"{path} holds an earlier run. Choose another folder, or overwrite it with --force."
            )
        check_writable(path)
        self.checkpoints = unused_path(path / "checkpoints")

    def save_checkpoint(self, player: Player) -> None:
        number = player.origin["generation"]
        path = self.checkpoints / f"{player.name}-{number:03}.json"
        write_whole(player_files(player, path))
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
        files: dict[Path, bytes] = {}
        for name, player in players.items():
            suffix = "joblib" if player.is_classifier else "json"
            files |= player_files(player, self.path / "models" / f"{name}.{suffix}")
        files |= {self.path / "data" / f"{name}.csv.gz": to_csv_gz(data[name]) for name in data}
        # Only where it may have missed some, and where this run knows all that the player saw.
        if len(seen) and not is_tiny(self.rules) and not self._is_resumed:
            files[self.path / "seen.npz"] = seen_file(seen)
        limits = ceilings(self.rules) if fits_a_table(self.rules) else None
        files[self.path / "scores.png"] = plot_generations(scores, limits).png()
        files[self.path / "scores.csv"] = scores.to_csv(index=False).encode()
        stale = set() if self._is_resumed else self._earlier_files() - set(files)
        write_whole(files)
        (self.path / "data").mkdir(exist_ok=True)
        for file in stale:
            file.unlink(missing_ok=True)

    def _earlier_files(self) -> set[Path]:
        """Only what an earlier run's table names, so that nothing else in the folder is touched."""
        try:
            names = pd.read_csv(self.path / "scores.csv")["player"].astype(str)[1:]
        except (OSError, ValueError, KeyError):
            return set()
        patterns = ("models/{}.json", "models/{}.joblib", "data/{}.csv.gz", "seen.npz")
        return {self.path / p.format(name) for name in names if name.isalnum() for p in patterns}


def unused_path(path: Path) -> Path:
    """`path`, or if that exists, the first of path-2, path-3, ... that does not."""
    candidates = (path.with_name(f"{path.name}-{n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def check_writable(folder: Path) -> None:
    """Find out before the training, not after it."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
