"""What the notebooks need in order to run anywhere: a place for their files, and the checks."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ttt_data.course.answers import NotYet
from ttt_data.course.exercises import EXERCISES
from ttt_data.opponents.catalog import SHIPPED, load
from ttt_data.players.player import Player
from ttt_data.show.drawing import Picture
from ttt_data.system.plain_text import printable

# A wheel has the examples beside the shipped players. A clone has them in data/.
EXAMPLES = SHIPPED / "data" if (SHIPPED / "data").is_dir() else SHIPPED.parents[1] / "data"


class Course:
    """In a clone's notebooks/, its folders are the project's. Elsewhere they are made here."""

    def __init__(self) -> None:
        is_clone = Path.cwd().name == "notebooks" and Path("../ttt_data/__init__.py").is_file()
        home = Path(".." if is_clone else ".")
        self.data, self.models, self.cache = home / "data", home / "models", home / "runs/cache"
        for folder in (self.data, self.models):
            folder.mkdir(exist_ok=True)

    def player(self, name: str) -> Player:
        """The one in `models` if there is one, else the shipped one. It says which."""
        file = self.models / f"{name}.json"
        if file.is_file():
            print(f"{name} is the one in {file}.")
            return load(file)
        shipped = load(name)
        print(f"{name} is the shipped one, since you have no {file}.")
        return shipped

    def example(self, name: str) -> Path:
        """A file or folder of example data, which is copied to `data` if it is missing there."""
        original, copy = EXAMPLES / name, self.data / name
        if not copy.exists():
            if original.is_dir():
                copy.mkdir()
                for file in original.glob("*.py"):
                    shutil.copyfile(file, copy / file.name)
            else:
                shutil.copyfile(original, copy)
        return copy

    def set_aside_all_but(self, players: Iterable[Player]) -> None:
        """Move the files of any other L, L2, ... to earlier/, so that none passes for new."""
        names = {player.name for player in players}
        for file in sorted([*self.models.iterdir(), *self.data.iterdir()]):
            found = re.fullmatch(r"(L\d*)(\.json|\.joblib|\.csv\.gz|-sample\.csv)", file.name)
            if found and found[1] not in names:
                earlier = file.parent / "earlier"
                earlier.mkdir(exist_ok=True)
                file.replace(earlier / file.name)
                print(f"{file} is from an earlier run, and is now in {earlier}.")

    def check(self, exercise: str, answer: Any) -> Picture | None:
        """Say in one line whether an exercise is solved. Gives a board where one helps."""
        if exercise not in EXERCISES:
            raise ValueError(f"There is no exercise {exercise!r}. Choose from: {[*EXERCISES]}.")
        try:
            verdict, (words, picture) = "Solved", EXERCISES[exercise](answer)
        except NotYet as fault:
            verdict, words, picture = "Not yet", fault.words, fault.picture
        print(f"{verdict}: {printable(' '.join(words.split()))}")
        return picture
