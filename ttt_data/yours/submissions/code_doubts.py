"""Find the reasons why code may play differently here than it did for its author.

Such code often runs without an error, since it falls back on a simple rule when its table is
missing. So we read it, and look for what it needs and does not have.
"""

import ast
import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from ttt_data.yours.agents.scripts import Script
from ttt_data.yours.agents.which_function import count_definitions
from ttt_data.yours.submissions.main_guard import changed_under_main, is_main_guard
from ttt_data.yours.submissions.named_files import files_needed_by

DATA_FILE = re.compile(
    r"[^\n*?]*\w\.(json|joblib|pkl|pickle|npy|npz|csv|txt|pt|pth|h5|keras|onnx|bin|dat|db|gz|zip)",
    re.IGNORECASE,
)
WRITING_CALL = re.compile(r"dump|save\w*|export|to_\w+|write\w*|print|download")
JOINING_CALL = re.compile(r"join|joinpath|Path|with_name")
OUTSIDE_PATH = re.compile(r"[/~]|\w+:")
NAMES_OUTSIDE = "Its code names a file that only its author's computer has"
MAX_LISTED = 5  # names in one message


def code_doubts(script: Script, function: str, files: list[Path]) -> list[str]:
    """Return a sentence for each doubt about a script that has run. Call it in `own_modules()`.

    `files` are those that were handed in.
    """
    folder = script.working_folder or Path.cwd()
    is_notebook = script.path.suffix.lower() == ".ipynb"
    statements = [each for each in script.statements if is_notebook or not is_main_guard(each)]
    for helper in files_needed_by(script.path, folder):
        if helper.suffix == ".py":
            with suppress(SyntaxError, ValueError, OSError):  # if it is imported, that will fail
                body = ast.parse(helper.read_bytes()).body
                statements += [each for each in body if not is_main_guard(each)]

    doubts = list(script.doubts)
    if count_definitions(function, script.statements) > 1:
        doubts.append(f"It defines {function} more than once, and the last one played.")
    missing = missing_files(statements, files, folder)
    if names := [path for path in missing if not OUTSIDE_PATH.match(path)]:
        doubts.append(f"Its code names {', '.join(names[:MAX_LISTED])}, which was not found.")
    if names := [path for path in missing if OUTSIDE_PATH.match(path)]:
        doubts.append(f"{NAMES_OUTSIDE}: {', '.join(names[:MAX_LISTED])}.")
    if names := missing_modules(statements):
        doubts.append(f"Its code imports {', '.join(names[:MAX_LISTED])}, which cannot be found.")
    own = script.own_module_names
    if not is_notebook and (names := changed_under_main(function, script.statements, own)):
        doubts.append(
            f'Its code under if __name__ == "__main__" is not run, but may change what {function} '
            f"uses: {', '.join(names[:MAX_LISTED])}. Training belongs outside that part, or must "
            "save its result to a file."
        )
    return doubts


def missing_files(statements: list[ast.stmt], files: list[Path], folder: Path) -> list[str]:
    """Return the data files that code names to read, and that are not among the `files`.

    `folder` is the one in which the code runs.
    """
    missing = []
    for statement in statements:
        for path, is_whole in _paths_read(statement):
            if is_whole:
                is_present = Path(os.path.normpath(folder / path)) in files
            else:  # it is joined to a folder that we do not know
                ending = "/" + path.lstrip("./")
                is_present = any(fnmatchcase(file.as_posix(), f"*{ending}") for file in files)
            if not is_present:
                missing.append(path)
    return list(dict.fromkeys(missing))


def missing_modules(statements: list[ast.stmt]) -> list[str]:
    """Return the modules that code imports somewhere, and that cannot be found."""
    names = []
    for node in ast.walk(ast.Module(statements, type_ignores=[])):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    packages = dict.fromkeys(name.partition(".")[0] for name in names)
    others = [name for name in packages if name not in {*sys.modules, *sys.stdlib_module_names}]
    return [name for name in others if not importlib.util.find_spec(name)]


def _paths_read(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Yield each data file's path in some code, and whether that is all of it or only its end."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.Call) and _is_writing(node):
        return
    if isinstance(node, ast.Call) and _called_name(node) == "open" and node.args:
        is_method = isinstance(node.func, ast.Attribute)  # path.open("rb") names no file
        first = _pieces_of_path(node.args[0])
        if len(first) == 1 and first[0] and not (is_method and len(first[0]) <= 2):
            yield first[0], True  # whatever its ending
            return
    if isinstance(node, ast.JoinedStr):  # f"q_{games}.json" needs some file like q_*.json
        pattern = "".join(piece or "*" for piece in _pieces_of_path(node))
        if "*" in pattern and " " not in pattern and DATA_FILE.fullmatch(pattern.replace("*", "x")):
            yield pattern.removeprefix("*/"), False
            return
    pieces = _pieces_of_path(node)
    if pieces and pieces[-1] and DATA_FILE.fullmatch(pieces[-1]):
        known_pieces: list[str] = []  # those after the last unknown one
        for piece in pieces:
            if piece is None:
                known_pieces.clear()
            else:
                known_pieces.append(piece)
        path = re.sub(r"/+", "/", "/".join(known_pieces))
        yield path, None not in pieces
        return
    for child in ast.iter_child_nodes(node):
        yield from _paths_read(child)


def _pieces_of_path(node: ast.AST) -> list[str | None]:
    """Return the pieces of `HERE / "data" / "t.json"` and its like. An unknown one is None."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    parts: list[ast.expr] = []
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Add):
        parts = [node.left, node.right]
    elif isinstance(node, ast.JoinedStr):
        parts = node.values
    elif isinstance(node, ast.Call) and JOINING_CALL.fullmatch(_called_name(node)):
        is_method = _called_name(node) in ("joinpath", "with_name")
        parts = [node.func, *node.args] if is_method else node.args
    return [piece for part in parts for piece in _pieces_of_path(part)] or [None]


def _is_writing(call: ast.Call) -> bool:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    texts = [each.value for each in arguments if isinstance(each, ast.Constant)]
    if _called_name(call) == "open":
        return any(mode in texts for mode in ("w", "wb", "a", "ab"))
    return bool(WRITING_CALL.fullmatch(_called_name(call)))


def _called_name(call: ast.Call) -> str:
    """Return "dump" for `joblib.dump(...)`."""
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))
