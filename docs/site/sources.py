"""Copy the project's Markdown and notebooks into a folder for Sphinx, and add the menus.

Each file keeps the place that it has in a clone, so the links between them hold in both.
"""

import os
import re
import shutil
from itertools import groupby
from pathlib import Path

import nbformat
from galleries import cut_galleries

ROOT = Path(__file__).resolve().parents[2]

# The menu of the course: each part, by the number of its first notebook.
PARTS = {
    1: "Part 1: A first course in supervised learning",
    7: "Part 2: From good to perfect",
    10: "Part 3: Extras",
}
# The menu of the guides. A page of docs/ that is not named here goes under "More".
GUIDES = {
    "For students": [
        "docs/commands",
        "docs/python",
        "docs/scikit-learn",
        "docs/recipes",
        "docs/rules-and-encodings",
        "docs/bigger-boards",
        "docs/connect-four",
        "docs/small-networks",
        "docs/troubleshooting",
        "CHANGELOG",
    ],
    "For teachers": ["docs/teaching", "docs/grading"],
    "For app builders": ["docs/your-app", "docs/your-agents", "docs/your-data"],
    "For contributors": ["docs/architecture", "docs/speed"],
    "The files": ["data/README", "models/README"],
}
TOP_MENU = ["course", "play/index", "guides", "docs/glossary", "reference/index", "handout"]

# The path in `[text](path#anchor)` or in `<img src="path">`.
LINKED_PATH = re.compile(r'(?:(?<=\]\()|(?<=src="))[\w./-]+(?=[#)"])')

LISTING = """\
---
orphan: true
nosearch: true
---
# {title}

[Download {name}]({name})

```{{literalinclude}} {name}
```
"""


def write_sources(folder):
    """Fill a new folder with all that Sphinx reads."""
    shutil.copytree(ROOT / "docs/site/pages", folder)

    pages = [*ROOT.glob("*.md"), ROOT / "data/README.md", ROOT / "models/README.md"]
    pages += [*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.md")]
    for page in pages:
        text = with_site_links(page.read_text(encoding="utf-8"), page, folder)
        write(place_of(page, folder), text)

    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"), key=number_of)
    for notebook in notebooks:
        write(place_of(notebook, folder), for_the_site(notebook, folder))

    add_menu(folder / "index.md", TOP_MENU, ":hidden:")
    for caption, part in groupby(notebooks, key=part_of):
        lessons = [f"notebooks/{notebook.stem}" for notebook in part]
        add_menu(folder / "course.md", lessons, f":caption: {caption}")
    add_menu(folder / "course.md", ["notebooks/solutions"], ":caption: When you have tried")
    for caption, guides in guides_by_reader().items():
        add_menu(folder / "guides.md", guides, f":caption: {caption}")


def number_of(notebook):
    return int(notebook.name.partition("-")[0])


def part_of(notebook):
    return PARTS[max(first for first in PARTS if first <= number_of(notebook))]


def guides_by_reader():
    placed = set(TOP_MENU).union(*GUIDES.values())
    guides = {f"docs/{path.stem}" for path in ROOT.glob("docs/*.md")}
    others = sorted(guides - placed)
    return GUIDES | {"More": others} if others else GUIDES


def add_menu(page, entries, option=""):
    lines = ["", "```{toctree}", ":maxdepth: 1", option, "", *entries, "```", ""]
    write(page, page.read_text(encoding="utf-8") + "\n".join(lines))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def place_of(path, folder):
    """Return where a file of the project goes. The README is the front page."""
    if path == ROOT / "README.md":
        return folder / "index.md"
    return folder / path.relative_to(ROOT)


def with_site_links(text, page, folder):
    """Return a page's text, with its links leading to the site's copies of the files."""

    def site_link(link):
        target = (page.parent / link[0]).resolve()
        if not (target.is_file() and target.is_relative_to(ROOT)):
            return link[0]  # Sphinx reports it, unless it is code that only looks like a link
        place = add_linked_file(target, folder)
        return Path(os.path.relpath(place, place_of(page, folder).parent)).as_posix()

    return LINKED_PATH.sub(site_link, text)


def add_linked_file(path, folder):
    """Copy a file that a page links to, and return what the link should open."""
    place = place_of(path, folder)
    if path.suffix in (".md", ".ipynb"):  # these are pages already
        return place

    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, place)
    if path.suffix != ".py":
        return place

    listing = place.with_name(f"{path.name}.md")  # to read it without downloading it
    write(listing, LISTING.format(title=f"`{path.relative_to(ROOT).as_posix()}`", name=path.name))
    return listing


def for_the_site(path, folder):
    """Return a notebook's text, with galleries that wrap, and a link under each live board."""
    notebook = nbformat.read(path, as_version=4)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        for output in cell.get("outputs", []):
            cut_galleries(output)
        if cell.cell_type == "markdown":
            cell.source = with_site_links(cell.source, path, folder)
        elif shows_a_live_board(cell):
            cells.append(nbformat.v4.new_markdown_cell(link_to_play(cell, path)))
    notebook.cells = cells
    return nbformat.writes(notebook)


def shows_a_live_board(cell):
    texts = [output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", [])]
    return any(text.startswith("A board to play on") for text in texts)


def link_to_play(cell, notebook):
    if "scrabble=True" in cell.source:
        game = "Number Scrabble"
    elif "connect-four" in notebook.name:
        game = "Connect Four"
    else:
        game = "tic-tac-toe"

    address = f"../play/{game.lower().replace(' ', '-')}.html"
    return (
        '<p class="live-board">In a running notebook, this picture is a live board. Here you can '
        f'<a href="{address}">play {game} against the ready-made players</a>.</p>'
    )
