"""A record of the generations trained in a notebook, whose cells may be run in any order."""

import re
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import to_csv_gz
from ttt_data.front.loading import load
from ttt_data.play.exports.export import export
from ttt_data.players.player import Player
from ttt_data.system.storage import numbered_paths, write_atomically

SAMPLE_ROWS = 1000

# The files that are saved for L, L2, L3, ...
GENERATION_FILE = re.compile(r"(?P<player>L\d*)(\.json|\.joblib|\.csv\.gz|-sample\.csv)")


@dataclass(frozen=True)
class Entry:
    """A trained player, the moves it learned from, and the generator as those games left it."""

    player: Player
    data: pd.DataFrame
    rng: np.random.Generator


class History:
    """The generations trained so far, each with the moves that it learned from.

    `Course.new_history` makes one. It forgets a generation before that one is trained again, so
    it never holds a player beside a teacher that it did not learn from.

    Examples
    --------
    >>> import numpy as np
    >>> import ttt_data as ttt
    >>> ttt.Course().new_history(np.random.default_rng(0))
    <History of U>
    """

    def __init__(self, rng: np.random.Generator, data_folder: Path, models_folder: Path) -> None:
        self._rng = rng
        self._data_folder = data_folder
        self._models_folder = models_folder
        self._entries: list[Entry] = []

    def __repr__(self) -> str:
        names = ", ".join(player.name for player in self.players)
        return f"<History of {names}>"

    @property
    def players(self) -> list[Player]:
        """The random player U, and then each generation in order."""
        trained = [entry.player for entry in self._entries]
        return [load("U"), *trained]

    def add(self, player: Player, data: pd.DataFrame) -> None:
        """Record the next generation.

        Parameters
        ----------
        player : Player
            The player that has just been trained.
        data : pandas.DataFrame
            The moves that it learned from.

        Examples
        --------
        >>> import numpy as np
        >>> import ttt_data as ttt
        >>> history = ttt.Course().new_history(np.random.default_rng(0))
        >>> history.add(ttt.load("S"), ttt.to_frame(ttt.play_games("U", "U", 10)))
        >>> history
        <History of U, S>
        """
        self._entries.append(Entry(player, data, deepcopy(self._rng)))

    def continue_from(self, player: Player) -> np.random.Generator:
        """Forget the generations after this player, and return the seed for its games.

        Parameters
        ----------
        player : Player
            A player that was added.

        Returns
        -------
        numpy.random.Generator
            The generator as it was when the player was added, so each call gives the same games.

        Examples
        --------
        >>> import numpy as np
        >>> import ttt_data as ttt
        >>> history = ttt.Course().new_history(np.random.default_rng(0))
        >>> S = ttt.load("S")
        >>> history.add(S, ttt.to_frame(ttt.play_games("U", "U", 10)))
        >>> games = ttt.play_games(S, S, 10, seed=history.continue_from(S))
        """
        trained = [entry.player for entry in self._entries]
        if player not in trained:
            raise ValueError(f"{player.name} is from an earlier run. Run its cell again first.")

        place = trained.index(player)
        self._entries = self._entries[: place + 1]
        self._rng = deepcopy(self._entries[place].rng)
        return self._rng

    def save(self) -> Path:
        """Write each generation's .joblib, .json and dataset, and print what was written.

        The files of any other L, L2, L3, ... are moved into a subfolder, `earlier`.

        Returns
        -------
        pathlib.Path
            The .joblib file of the last generation.

        Examples
        --------
        >>> import numpy as np
        >>> import ttt_data as ttt
        >>> history = ttt.Course().new_history(np.random.default_rng(0))
        >>> history.add(ttt.load("S"), ttt.to_frame(ttt.play_games("U", "U", 10)))
        >>> model_file = history.save()
        Wrote models...S.joblib, models...S.json, and data...S.csv.gz with a sample.
        Your model is models...S.joblib.
        """
        if not self._entries:
            raise RuntimeError("S was stopped, so there is nothing to export. Run its cell again.")

        for entry in self._entries:
            name = entry.player.name
            model_file, weights_file = export(entry.player, self._models_folder / f"{name}.joblib")

            data_file = self._data_folder / f"{name}.csv.gz"
            sample_file = self._data_folder / f"{name}-sample.csv"
            sample = entry.data.head(SAMPLE_ROWS).to_csv(index=False)
            write_atomically({data_file: to_csv_gz(entry.data), sample_file: sample.encode()})
            print(f"Wrote {model_file}, {weights_file}, and {data_file} with a sample.")

        set_aside_other_generations(self.players, [self._data_folder, self._models_folder])
        print(f"Your model is {model_file}.")
        return model_file


def set_aside_other_generations(players: Iterable[Player], folders: Iterable[Path]) -> None:
    """Move the files of each L, L2, L3, ... that is not among `players` into `earlier`."""
    kept_names = {player.name for player in players}
    for folder in folders:
        for file in sorted(folder.iterdir()):
            match = GENERATION_FILE.fullmatch(file.name)
            if match is None or match["player"] in kept_names:
                continue

            earlier = folder / "earlier"
            earlier.mkdir(exist_ok=True)
            paths = numbered_paths(earlier / file.name)
            new_path = file.rename(next(path for path in paths if not path.exists()))
            print(f"{file} is from an earlier run, and is now {new_path}.")
