"""The site that `make site` wrote, read as from a subfolder of a static host."""

import base64
import io
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pytest
from common import ROOT, status
from PIL import Image
from test_help import METHODS, NAMES

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("site")]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
GALLERY = re.compile(r"[XO.]{4,}.*\n")  # the text of a picture of several boards
PHONE = {"width": 360, "height": 740}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not (ROOT / "site").is_dir():
        pytest.skip("No site: run make site.")
    return shutil.copytree(ROOT / "site", tmp_path_factory.mktemp("host") / "some" / "course")


@pytest.fixture(scope="module")
def pages(site):
    """Each page's elements, by its path."""
    soup = pytest.importorskip("bs4").BeautifulSoup
    paths = [path for path in site.rglob("*.html") if "_static" not in path.parts]
    return {path: soup(path.read_bytes(), "html.parser") for path in paths}


@pytest.fixture(scope="module")
def address(site):
    handler = partial(QuietHandler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/some/course/"
        server.shutdown()


@pytest.fixture
def phone(browser, address):
    """A tab on a phone. An outside request, a missing file or an error fails the test."""
    faults = []

    def note_if_outside(request):
        if not request.url.startswith((address, "data:", "blob:")):
            faults.append(request.url)

    def note_if_missing(response):
        if response.status >= 400:
            faults.append(response.url)

    with browser.new_context(viewport=PHONE, color_scheme="dark") as context:
        page = context.new_page()
        page.on("request", note_if_outside)
        page.on("response", note_if_missing)
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
        yield page
    assert faults == []


def linked_file(page, link):
    path = unquote(urlsplit(link).path)
    return (page.parent / path).resolve() if path else page


def test_every_link_and_anchor_leads_somewhere_in_the_site(site, pages):
    anchors = {path: {tag["id"] for tag in page.find_all(id=True)} for path, page in pages.items()}
    dead = []
    for path, page in pages.items():
        links = [tag["href"] for tag in page.find_all(href=True)]
        links += [tag["src"] for tag in page.find_all(src=True)]
        for link in set(links):
            if urlsplit(link).scheme:
                continue
            target = linked_file(path, link)
            anchor = unquote(urlsplit(link).fragment)
            is_there = target.is_file() and target.is_relative_to(site)
            if not is_there or (anchor and anchor not in anchors[target]):
                dead.append(f"{path.relative_to(site)}: {link}")
    assert dead == []


def test_no_page_loads_a_file_from_elsewhere(pages):
    for path, page in pages.items():
        for tag in page.select("[src], link[href]"):
            assert not urlsplit(tag.get("src") or tag["href"]).netloc, path


def test_every_guide_notebook_and_public_name_has_a_page(site, pages):
    for source in [*ROOT.glob("docs/*.md"), *NOTEBOOKS, ROOT / "notebooks/solutions.md"]:
        assert site / source.relative_to(ROOT).with_suffix(".html") in pages
    for name in NAMES:
        page = pages.get(site / f"reference/{name}.html")
        assert page, f"Add {name} to docs/site/pages/reference/index.rst."
        assert ">>> import" in page.article.text, name
    for method in METHODS:
        owner = method.rpartition(".")[0]
        assert pages[site / f"reference/{owner}.html"].find(id=method), method


def test_the_notebooks_show_their_pictures_and_formulas(site, pages):
    for path in NOTEBOOKS:
        cells = nbformat.read(path, as_version=4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        pictures = [output.data for output in outputs if "image/png" in output.get("data", {})]
        pictures = [data for data in pictures if not GALLERY.match(data["text/plain"])]
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")

        article = pages[site / f"notebooks/{path.stem}.html"].article
        assert len(article.select(".cell_output img[src*=_images]")) == len(pictures), path.name
        assert len(article.select("math[display=block]")) == prose.count("$$") // 2, path.name


def test_the_menu_has_the_course_in_three_parts(site, pages):
    menu = pages[site / "notebooks/1-data.html"].select_one(".bd-docs-nav")
    parts = {}
    for caption in menu.select(".caption"):
        links = caption.find_next("ul").select("a")
        parts[caption.text[:6]] = [link.text.partition(".")[0] for link in links]
    assert parts["Part 1"] == ["1", "2", "3", "4", "5", "6"]
    assert parts["Part 2"] == ["7", "8", "9"]
    assert parts["Part 3"] == ["10", "11", "12", "13"]


def test_a_link_to_a_notebook_gives_its_number(pages):
    wrong = []
    for path, page in pages.items():
        for link in page.find_all("a", href=True):
            said = re.fullmatch(r"[Nn]otebook (\d+)", link.text)
            if said and not Path(link["href"]).name.startswith(f"{said[1]}-"):
                wrong.append(f"{path.name}: {link.text} is {link['href']}")
    assert wrong == []


def test_no_players_name_is_a_mail_link(site, pages):
    assert "L@600" in pages[site / "reference/ttt_data.load.html"].text
    assert [path.name for path, page in pages.items() if page.select("a[href^=mailto]")] == []


@pytest.mark.parametrize("rules", ["3x3x3", "3x4x3", "4x4x4", "connect-four"])
@pytest.mark.parametrize("n_boards", [2, 5, 7])
def test_a_gallery_is_cut_into_its_boards(rules, n_boards, monkeypatch):
    def pixels(png):
        return np.asarray(Image.open(io.BytesIO(png)))

    monkeypatch.syspath_prepend(ROOT / "docs/site")
    from galleries import cut_galleries

    boards = [ttt.Board(rules=rules, ring=cell, caption=f'"{cell}"') for cell in range(n_boards)]
    gallery = ttt.Gallery(boards)
    png, metadata = gallery._repr_png_()
    as_picture = {"image/png": base64.b64encode(png).decode(), "text/plain": repr(gallery)}
    as_report_card = {"text/html": gallery.drawing().html()}

    for data in (as_picture, as_report_card):
        output = nbformat.v4.new_output("display_data", data, metadata={"image/png": metadata})
        cut_galleries(output)
        pieces = re.findall(r'base64,([^"]+)', output.data["text/html"])
        for piece, board in zip(pieces, boards, strict=True):
            assert np.array_equal(pixels(base64.b64decode(piece)), pixels(board.drawing().png()))


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_board_can_be_read_on_a_phone(notebook, phone, address):
    cells = nbformat.read(notebook, as_version=4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    texts = [data["text/plain"] for data in outputs if "image/png" in data]
    n_boards = sum(len(text.splitlines()) for text in texts if GALLERY.match(text))

    phone.goto(f"{address}notebooks/{notebook.stem}.html")
    sizes = phone.locator(".text_html img").evaluate_all(
        "images => images.map(image => [image.width, +image.getAttribute('width')])"
    )
    assert len(sizes) >= n_boards  # the report cards have more
    assert all(shown >= 0.75 * whole for shown, whole in sizes)


def test_a_live_board_links_to_its_game(site, pages):
    def games_in(notebook):
        links = pages[site / f"notebooks/{notebook}.html"].select(".live-board a")
        return {Path(link["href"]).stem for link in links}

    assert games_in("7-play") == {"tic-tac-toe", "number-scrabble"}
    assert games_in("12-connect-four") == {"connect-four"}


def test_a_file_that_is_not_a_page_can_be_read_and_downloaded(site, pages):
    teaching = site / "docs/teaching.html"
    listing = linked_file(teaching, pages[teaching].find("a", string="starter.py")["href"])
    download = linked_file(listing, pages[listing].select_one("a.download")["href"])

    source = (ROOT / "data/example-class/starter.py").read_text()
    assert pages[listing].article.pre.text == source
    assert download.read_text() == source


def test_the_handout_has_every_notebook_and_no_solution(phone, address):
    phone.goto(address + "handout.html")
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download the handout").click()
    archive = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
    files = {Path(name).name: archive.read(name) for name in archive.namelist()}

    assert any(name.endswith(".whl") for name in files)
    assert "solutions.md" not in files
    for notebook in NOTEBOOKS:
        assert b"solutions.md" not in files[notebook.name]
        assert b"image/png" not in files[notebook.name]


def test_no_page_scrolls_sideways_on_a_phone(site, pages, phone, address):
    names = {path.relative_to(site).as_posix() for path in pages}
    # The reference's pages are all alike, so these stand for the rest.
    names = {name for name in names if not name.startswith("reference/ttt_data")}
    names |= {f"reference/ttt_data.{name}.html" for name in ("train", "judge.results.Score")}

    too_wide = []
    for name in sorted(names):
        phone.goto(address + name)
        # The theme scrolls the article inside the page, so either can be too wide.
        widths = phone.locator("html, .bd-article-container").evaluate_all(
            "tags => tags.map(tag => tag.scrollWidth)"
        )
        if max(widths) > PHONE["width"]:
            too_wide.append(name)
    assert too_wide == []


def test_tables_and_report_cards_are_light_on_dark(phone, address):
    phone.goto(address + "notebooks/8-perfect.html")
    styles = phone.locator(".text_html, .text_html :is(p, tr, th, td)").evaluate_all(
        "tags => tags.map(tag => getComputedStyle(tag)).map(s => [s.color, s.backgroundColor])"
    )
    assert styles
    for text, background in styles:
        assert min(map(int, re.findall(r"\d+", text)[:3])) > 180
        assert max(map(int, re.findall(r"\d+", background)[:3])) < 80


def test_search_finds_lessons_guides_and_functions(phone, address):
    phone.goto(address + "search.html?q=gamma")
    for page in ("notebooks/2-generations", "docs/commands", "reference/ttt_data.load"):
        phone.locator(f"#search-results a[href*='{page}.html']").first.wait_for()


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("worst-case loss", "Worst-case loss"),
        ("weights", "Weight"),
        ("cross validation", "Cross-validation"),
        ("misere", "Misère"),
        ("value network", "Coach"),
        ("L@600", "L@600"),
    ],
)
def test_a_search_opens_the_glossary_at_the_term(query, term, phone, address):
    phone.goto(address + "index.html")
    phone.get_by_role("button", name="Search").first.click()
    phone.keyboard.type(query)
    phone.keyboard.press("Enter")
    phone.locator("#search-results li a").first.click()

    entry = phone.locator("li:target")
    assert entry.locator("strong").first.inner_text() == term
    expect = pytest.importorskip("playwright.sync_api").expect
    expect(entry).to_be_in_viewport(ratio=1)


def test_a_part_of_a_term_finds_it_too(phone, address):
    phone.goto(address + "search.html?q=elo")
    link = phone.locator("#search-results a[href*=glossary]")
    assert link.get_attribute("href").endswith("#term-elo-rating")


@pytest.mark.parametrize("game", ["tic-tac-toe", "number-scrabble", "connect-four"])
def test_a_play_page_leads_back_to_the_course(game, phone, address):
    phone.goto(f"{address}play/{game}.html")
    status(phone, "Your move")
    phone.get_by_role("link", name="Back to the course").press("Enter")
    phone.wait_for_url(address + "course.html")


def test_an_exported_page_has_no_link_to_a_site():
    [page] = ttt.export("P", "page.html")
    assert not re.search(r"<a |<nav", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("system", ["light", "dark"])
@pytest.mark.parametrize("choice", ["light", "dark", "auto"])
def test_a_play_page_is_as_light_or_dark_as_the_course(system, choice, phone, address):
    phone.emulate_media(color_scheme=system)
    phone.set_viewport_size({"width": 1280, "height": 800})  # where the button is in sight
    phone.goto(address + "play/index.html")
    phone.locator(".bd-header .theme-switch-button").click()
    phone.locator(f".bd-header .theme-change-button[data-mode={choice}]").click()
    phone.locator(".games a").first.click()
    status(phone, "Your move")

    ground, board = phone.locator("body, .ttt").evaluate_all(
        "tags => tags.map(tag => getComputedStyle(tag).backgroundColor)"
    )
    is_dark = int(re.findall(r"\d+", ground)[0]) < 128
    assert ground == board
    assert is_dark == ((system if choice == "auto" else choice) == "dark")


@pytest.mark.parametrize(
    ("game", "noun"), [("Tic-tac-toe", "Square"), ("Number Scrabble", "Card"), ("Four", "Column")]
)
def test_each_game_can_be_played(game, noun, phone, address):
    phone.goto(address + "play/index.html")
    phone.locator(".games a", has_text=game).click()
    status(phone, "Your move")
    phone.get_by_role("button", name=f"{noun} 5").first.click()
    status(phone, "easy took")


def test_building_again_leaves_a_hosts_own_files(site):
    shutil.copytree(site, "mine")
    Path("mine/.git").mkdir()
    Path("mine/CNAME").write_text("example.org")
    Path("mine/index.html").write_text("old")
    subprocess.run([sys.executable, ROOT / "docs/site/build.py", "mine"], check=True)
    assert Path("mine/CNAME").read_text() == "example.org" and Path("mine/.git").is_dir()
    assert Path("mine/index.html").read_text("utf-8") != "old"
