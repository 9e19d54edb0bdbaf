"""The manifest: the note in which `ttt submit` records what plays, and how."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ttt_data.game.rules import Rules
from ttt_data.players.conventions import Convention

MANIFEST_NAME = "ttt-submission.json"
MANIFEST_VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What a student declared. Paths have forward slashes, and start from the manifest's folder."""

    file: str
    function: str  # "" for a saved model
    board: str
    inputs: str | None
    count_from: int | None
    answers: str | None
    checksums: dict[str, str]  # of every file that was packed, by its path
    accepted: list[str]  # the doubts of which the student was warned
    # The result that the student saw, and how far another run's may lie from it. Not in version 1.
    figures: list[float] | None = None
    tolerance: float = 0

    @property
    def convention(self) -> Convention:
        """How the agent takes its board and gives its move."""
        return Convention(self.inputs, self.count_from, self.answers)

    def to_bytes(self) -> bytes:
        """Return the content of the manifest's file."""
        return json.dumps({"version": MANIFEST_VERSION, **asdict(self)}, indent=2).encode()


def read_manifest(path: Path) -> Manifest:
    """Read a manifest, or raise a ValueError that says what to do."""
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("version")
        if version <= MANIFEST_VERSION:
            manifest = Manifest(**fields)
            _check_fields(manifest)
            return manifest
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(f"Its {MANIFEST_NAME} is damaged. Run ttt submit again.") from None
    raise ValueError("It was packed by a newer ttt_data. Upgrade ttt_data to open it.")


def checksum(file: Path) -> str:
    """Return a text that changes whenever the file does."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _check_fields(manifest: Manifest) -> None:
    Rules.parse(manifest.board)
    Convention(manifest.inputs, manifest.count_from, manifest.answers)
    is_file_packed = isinstance(manifest.checksums, dict) and manifest.file in manifest.checksums
    texts = [manifest.function, *manifest.accepted]
    sum(manifest.figures or [], manifest.tolerance)  # which fails unless they are numbers
    if not is_file_packed or not all(isinstance(text, str) for text in texts):
        raise ValueError("It names no file or function.")
