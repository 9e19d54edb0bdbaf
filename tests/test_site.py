"""The site that `make site` wrote, read as from a subfolder of a static host."""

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
import pytest
from common import ROOT, status
from test_help import METHODS, NAMES

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("site")]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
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
        pictures = [output for output in outputs if "image/png" in output.get("data", {})]
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")

        article = pages[site / f"notebooks/{path.stem}.html"].article
        assert len(article.select(".cell_output img[src*=_images]")) == len(pictures), path.name
        assert len(article.select("math[display=block]")) == prose.count("$$") // 2, path.name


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
