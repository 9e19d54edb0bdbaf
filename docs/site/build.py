"""Write the course as a folder of web pages, for any static host."""

import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from sources import ROOT, write_sources
from sphinx.cmd.build import build_main

import ttt_data as ttt
from ttt_data.cli.playing import WEB_PLAYERS
from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE
from ttt_data.play.page import page

HERE = Path(__file__).resolve().parent
HANDOUT = "tic-tac-toe-course"  # the zip's name, and that of the folder in it


def write_handout(scratch, sources):
    """Put the zip beside the page that links to it."""
    command = [sys.executable, ROOT / "notebooks/handout.py", scratch / HANDOUT]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        raise OSError("The handout could not be written. The lines above say why.")
    shutil.make_archive(sources / HANDOUT, "zip", root_dir=scratch, base_dir=HANDOUT)


def run_sphinx(scratch, sources, html):
    options = ["--conf-dir", HERE, "--doctree-dir", scratch / "doctrees"]
    arguments = [*options, "--fail-on-warning", "--quiet", sources, html]
    if build_main([str(argument) for argument in arguments]):
        raise OSError("The site was not written. Mend what the lines above name, and try again.")


def write_play_page(path, rules, scrabble=False):
    """Write the page that `ttt play --web` opens, with a way back to the course."""
    opponents = [ttt.load(name, board=rules) for name in WEB_PLAYERS[rules]]
    menu = (HERE / "templates/play-menu.html").read_text(encoding="utf-8")
    html = page(opponents, scrabble=scrabble).replace("<body>", f"<body>\n{menu}", 1)
    path.write_text(html, encoding="utf-8")


def write_site(folder):
    """Write the pages into the folder once all are built. Its other files, such as CNAME, stay."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sources = scratch / "sources"
        html = scratch / "html"

        print("Gathering the pages and the handout...", flush=True)
        write_sources(sources)
        write_handout(scratch, sources)

        print("Running Sphinx...", flush=True)
        run_sphinx(scratch, sources, html)

        write_play_page(html / "play/tic-tac-toe.html", TIC_TAC_TOE)
        write_play_page(html / "play/number-scrabble.html", TIC_TAC_TOE, scrabble=True)
        write_play_page(html / "play/connect-four.html", CONNECT_FOUR)
        shutil.copytree(html, folder, dirs_exist_ok=True)
    print(f"Wrote the site. Open {folder / 'index.html'} in a browser.")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="Where the pages go.")
    try:
        write_site(parser.parse_args().folder)
    except OSError as error:
        parser.exit(2, f"Error: {error}\n")
    except KeyboardInterrupt:
        sys.exit("Stopped.")
