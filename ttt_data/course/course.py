"""What the notebooks need in order to run anywhere: a place for their files, and the checks."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.course.history import History, set_aside_other_generations
from ttt_data.front.loading import load
from ttt_data.opponents.names import SHIPPED_FOLDER
from ttt_data.players.player import Player
from ttt_data.show.drawing import Picture

# A wheel has the examples beside the shipped players. A clone has them in data/.
EXAMPLES = (
    SHIPPED_FOLDER / "data"
    if (SHIPPED_FOLDER / "data").is_dir()
    else SHIPPED_FOLDER.parents[1] / "data"
)


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether an exercise is solved. A notebook shows only its picture, as the rest was printed."""

    is_solved: bool
    picture: Picture | None

    def __bool__(self) -> bool:
        return self.is_solved

    def __repr__(self) -> str:
        return repr(self.is_solved)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if self.picture is not None:
            display(self.picture)  # type: ignore[no-untyped-call]


class Course:
    """The notebooks' folders, example files and exercise checks.

    In the `notebooks` folder of a clone, it uses the project's own folders. Anywhere else, such as
    on Colab, it makes `data` and `models` in the current folder.

    Attributes
    ----------
    data : pathlib.Path
        The folder for datasets and example files.
    models : pathlib.Path
        The folder for the players that you train.
    cache : pathlib.Path
        The folder to give `sweep` as its `cache`. It is not made until it is needed.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> course = ttt.Course()
    >>> course
    <Course with the folders data, models and runs/cache>
    >>> course.models.is_dir()
    True
    """

    def __init__(self) -> None:
        is_in_clone = Path.cwd().name == "notebooks" and Path("../ttt_data/__init__.py").is_file()
        root = Path("..") if is_in_clone else Path()
        self.data = root / "data"
        self.models = root / "models"
        self.cache = root / "runs/cache"

        self.data.mkdir(exist_ok=True)
        self.models.mkdir(exist_ok=True)

    def __repr__(self) -> str:
        folders = f"{self.data.as_posix()}, {self.models.as_posix()} and {self.cache.as_posix()}"
        return f"<Course with the folders {folders}>"

    def player(self, name: str) -> Player:
        """Load your own player of this name, or else the shipped one, and print which it is.

        This lets each notebook run whether or not you have run the earlier ones.

        Parameters
        ----------
        name : str
            The name of a player, such as "L". Your own is the .json of that name in `models`.

        Returns
        -------
        Player
            The player that was loaded.

        See Also
        --------
        load : Load a player by name or from any file.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> player = ttt.Course().player("L")
        L is the shipped one, since you have no ...L.json.
        >>> player.name
        'L'
        """
        file = self.models / f"{name}.json"
        if file.is_file():
            print(f"{name} is the one in {file}.")
            return load(file)

        shipped = load(name)
        print(f"{name} is the shipped one, since you have no {file}.")
        return shipped

    def example(self, name: str) -> Path:
        """Return the path of an example in `data`, and copy it there first if it is missing.

        Parameters
        ----------
        name : str
            The name of an example file or folder, such as "example-games.csv" or "example-class".

        Returns
        -------
        pathlib.Path
            Your copy. It is never overwritten, so you can edit it.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> path = ttt.Course().example("example-games.csv")
        >>> path.as_posix()
        'data/example-games.csv'
        """
        original = EXAMPLES / name
        copy = self.data / name
        if copy.exists():
            return copy

        if original.is_dir():
            copy.mkdir()
            for file in [*original.glob("*.py"), *original.glob("*.json")]:
                shutil.copyfile(file, copy / file.name)
        else:
            shutil.copyfile(original, copy)
        return copy

    def new_history(self, rng: np.random.Generator) -> History:
        """Start a record of the generations that you train, which can save them all.

        Parameters
        ----------
        rng : numpy.random.Generator
            The generator that played U's games. The later generations' games carry on from it,
            as they do in ``train("classic")``.

        Returns
        -------
        History
            It holds only U so far, and saves into `models` and `data`.

        Examples
        --------
        >>> import numpy as np
        >>> import ttt_data as ttt
        >>> ttt.Course().new_history(np.random.default_rng(0))
        <History of U>
        """
        return History(rng, self.data, self.models)

    def set_aside_all_but(self, players: Iterable[Player]) -> None:
        """Move the files of every other L, L2, L3, ... into a subfolder, `earlier`.

        A run with fewer generations than the last one leaves old files in `models` and `data`,
        which could pass for new. A line is printed for each file that is moved.

        Parameters
        ----------
        players : iterable of Player
            The players whose files stay.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> course = ttt.Course()
        >>> (course.models / "L9.json").touch()
        >>> course.set_aside_all_but([ttt.load("L")])
        models...L9.json is from an earlier run, and is now models...earlier...L9.json.
        """
        set_aside_other_generations(players, [self.data, self.models])

    def check(self, exercise: str, answer: Any) -> Verdict:
        """Print one line that says whether an exercise is solved, and if not, what is wrong.

        Parameters
        ----------
        exercise : str
            The name that the notebook's check cell gives, such as "one-hot" or "gamma".
        answer : object
            What the notebook asks for: a function, a number, a list or a dict. A function is
            judged by its results alone.

        Returns
        -------
        Verdict
            True if the exercise is solved, so that ``assert course.check(...)`` works. Its
            `picture` is a position or game that shows the result, or None. A notebook draws that.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> verdict = ttt.Course().check("scrabble", 8)
        Not yet: the 8 is taken already.
        >>> bool(verdict)
        False
        """
        from ttt_data.course.exercises import check  # late, since the checks use the whole package

        is_solved, picture = check(exercise, answer)
        return Verdict(is_solved, picture)
