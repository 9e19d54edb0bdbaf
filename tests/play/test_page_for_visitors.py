"""The page as a visitor meets it: on a phone, by keyboard, or on a shared computer."""

import itertools
from dataclasses import replace
from pathlib import Path

import pytest
from common import FIRST_EMPTY, status, take

import ttt_data as ttt
from ttt_data.play.page import page as page_html

pytestmark = pytest.mark.programs
LEVELS = ["easy", "medium", "hard"]
UPRIGHT = {"width": 320, "height": 568}
SIDEWAYS = {"width": 568, "height": 260}  # what the browser's own bars leave of a small phone


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose_opponent(page, index):
    page.get_by_role("combobox", name="Opponent").select_option(index=index)


def is_on_screen(page, element):
    box = element.bounding_box()
    fits_across = box["x"] >= 0 and box["x"] + box["width"] <= page.viewport_size["width"]
    fits_down = box["y"] > -1 and box["y"] + box["height"] < page.viewport_size["height"] + 1
    return fits_across and fits_down


def overlap(first, second):
    return all(
        first[start] < second[start] + second[size] and second[start] < first[start] + first[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def saved_games(page):
    with page.expect_download() as download:
        button(page, "Save games").click()
    return Path(download.value.path()).read_text().splitlines()[1:]


def test_the_levels_come_first_and_the_rest_is_folded(visit):
    page = visit(["hard", "U", "easy", "medium"])
    levels = page.get_by_role("group", name="Level")
    assert levels.get_by_role("button").all_text_contents() == LEVELS
    assert levels.get_by_role("button", pressed=True).text_content() == "hard"
    assert "gamma" not in page.inner_text("body").lower()
    assert page.get_by_role("combobox", name="Opponent").count() == 0

    for screen in (UPRIGHT, SIDEWAYS):
        page.set_viewport_size(screen)
        for part in (levels, page.locator(".ttt-board"), button(page, "New game")):
            assert is_on_screen(page, part)

    button(page, "medium").click()
    take(page, "Square", 5)
    status(page, "medium took")

    # Another opponent is never hidden behind the fold.
    page.get_by_text("Opponents and their settings").click()
    choose_opponent(page, 1)
    page.reload()
    page.get_by_role("slider").wait_for()
    assert levels.get_by_role("button", pressed=True).count() == 0


def test_a_name_alone_makes_no_level(visit):
    page = visit({"Grandma": "easy", "Boss": "hard", "medium": replace(FIRST_EMPTY, name="medium")})
    levels = page.get_by_role("group", name="Level").get_by_role("button")
    assert levels.all_text_contents() == ["Grandma", "Boss"]


def test_connect_four_has_its_levels_and_one_tab_stop(visit):
    page = visit([ttt.load(name, board="connect-four") for name in ("medium", "hard")])
    button(page, "hard").click()
    assert not page.get_by_label("Show what").is_checked()
    button(page, "medium").click()
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator("[data-mark=X]").get_attribute("data-cell") == "37"
    assert page.locator(":focus").text_content() == "New game"
    page.keyboard.press("Shift+Tab")
    assert page.locator(":focus").get_attribute("aria-label").startswith("Column 3")


@pytest.mark.parametrize(
    ("board", "title"),
    [
        ("3x3x3", "Tic-tac-toe"),
        ("3x3x3-misere", "Tic-tac-toe: a line loses"),
        ("2x3x3-gravity", "2 \N{MULTIPLICATION SIGN} 3, 3 in a row, with gravity"),
        ("2x3x3-misere", "2 \N{MULTIPLICATION SIGN} 3, 3 in a row: a line loses"),
    ],
)
def test_a_page_is_titled_by_its_game(board, title, visit):
    page = visit(ttt.load("U", board=board))
    assert page.title() == page.get_by_role("heading").text_content() == title
    # The preview of a link runs no script.
    assert f"<title>{title}</title>" in Path("page.html").read_text(encoding="utf-8")


def test_the_title_follows_the_menu_of_games(visit):
    html = page_html([FIRST_EMPTY], scrabble=True)
    assert "<title>Number Scrabble</title>" in html
    Path("page.html").write_text(html, encoding="utf-8")
    page = visit()
    page.get_by_role("combobox", name="Game").select_option("Tic-tac-toe")
    assert page.title() == "Tic-tac-toe"


def test_a_chosen_seat_outlasts_a_look_at_an_unfinished_game(visit):
    page = visit([FIRST_EMPTY, "U", "simple"])
    take(page, "Square", 5)
    choose_opponent(page, 1)
    page.get_by_label("You play").select_option("O, second")
    choose_opponent(page, 0)
    page.reload()
    status(page, "First took 1")
    assert page.get_by_text("You are X until you start a new game").is_visible()
    choose_opponent(page, 2)
    status(page, "simple took")
    assert page.get_by_text("until you start a new game").is_hidden()
    choose_opponent(page, 0)
    button(page, "New game").click()
    button(page, "Square 1, X").wait_for()


def test_clearing_leaves_nothing_of_the_last_visitor(visit):
    page = visit([FIRST_EMPTY, "U"])
    choose_opponent(page, 1)
    take(page, "Square", 5)
    choose_opponent(page, 0)
    take(page, "Square", 5, 3, 7)

    page.once("dialog", lambda dialog: dialog.dismiss())
    button(page, "Clear games").click()
    assert saved_games(page) == ["human,First,5 1 3 2 7,X,3x3x3"]

    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Clear games").click()
    new_tab = page.context.new_page()
    new_tab.goto(page.url)
    for tab, opponent in itertools.product((new_tab, page), (1, 0)):
        choose_opponent(tab, opponent)
        assert tab.get_by_text("Won 0 ·").is_visible()
        assert tab.locator("[data-mark=X]").count() == 0
        assert button(tab, "Undo").is_disabled()
    take(page, "Square", 4, 5, 6)
    assert saved_games(page) == ["human,First,4 1 5 2 6,X,3x3x3"]


def test_undo_in_a_second_tab_leaves_the_first_tabs_win(visit):
    first = visit(FIRST_EMPTY)
    take(first, "Square", 5, 3, 7)
    second = first.context.new_page()
    second.goto(first.url)
    status(second, "You win")
    button(second, "Undo").click(force=True)
    assert second.get_by_text("Won 1 ·").is_visible()

    # Each tab can still take back a win of its own.
    button(second, "New game").click()
    take(second, "Square", 4, 5, 6)
    first.get_by_text("Won 2 ·").wait_for()
    button(first, "Undo").click()
    assert saved_games(first) == ["human,First,4 1 5 2 6,X,3x3x3"]


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def test_number_scrabble_on_a_small_phone(screen, visit):
    page = visit("U")
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size(screen)
    page.get_by_role("combobox", name="Game").select_option("Number Scrabble")
    page.get_by_label("Hint").check()
    texts = page.locator(".ttt-face, .ttt-chance, .ttt-hint").all()
    boxes = [text.bounding_box() for text in texts]
    assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))

    page.get_by_label("Reveal the magic square").check()
    assert is_on_screen(page, page.locator(".ttt-board"))


def test_show_puts_a_levels_probabilities_on_the_page(visit, run, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    monkeypatch.setattr("ttt_data.cli.playing.WEB_PLAYERS", {})
    for options, count in (([], 0), (["--show"], 9)):
        run("play", "easy", "--web", *options)
        page = visit(path="runs/play.html")
        assert page.locator(".ttt-chance:not(:empty)").count() == count
