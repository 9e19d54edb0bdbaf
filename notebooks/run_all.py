"""Run notebooks top to bottom and save them in place: python notebooks/run_all.py [NOTEBOOK ...]"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from joblib import Parallel, cpu_count, delayed
from nbclient import NotebookClient
from traitlets.config import Config

from ttt_data.system.storage import write_atomically


def run(path, scratch):
    # Sockets as files, where the system has them, so that no port is opened.
    sockets = {"transport": "ipc", "ip": f"{scratch}/kernel"} if os.name == "posix" else {}
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        config=Config({"KernelManager": sockets}),
        timeout=900,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            formats = output.get("data", {})
            if "image/png" in formats:  # which shows everywhere, and is the smallest
                formats.pop("text/html", None)
                formats.pop("image/svg+xml", None)
    write_atomically({path: (nbformat.writes(notebook) + "\n").encode()})


def timed(path):
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        run(path, scratch)
    return f"{path.name} {time.perf_counter() - start:.0f} s"


def main(paths):
    # The later ones read the models that the second writes. After it, they can run side by side.
    for group, jobs in ((paths[:2], 1), (paths[2:], min(cpu_count(), 4))):
        for line in Parallel(jobs, return_as="generator_unordered")(map(delayed(timed), group)):
            print(line, flush=True)


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    course = sorted(
        Path(__file__).parent.glob("*.ipynb"), key=lambda path: path.name.partition("-")[0].zfill(3)
    )
    try:
        main([*map(Path, sys.argv[1:])] or course)
    except KeyboardInterrupt:
        sys.exit("Stopped.")
