"""The page as a visitor meets it: on a phone, by keyboard, or on a shared computer."""

import itertools
import os
from dataclasses import replace
from pathlib import Path

import pytest
from common import FIRST_EMPTY, status, take

import ttt_data as ttt
from ttt_data.game.rules import TIC_TAC_TOE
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


def new_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    status(tab, "Your move")
    return tab


def marks(page):
    return "".join(
        page.locator(f"[data-cell='{cell}']").get_attribute("data-mark") or "." for cell in range(9)
    )


def chosen(page, menu):
    return page.get_by_role("combobox", name=menu).locator(":checked").text_content()


@pytest.fixture
def play_web(run, monkeypatch):
    """Run `ttt play --web`, with a short menu and an opponent whose moves are known."""
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    monkeypatch.setattr("ttt_data.cli.playing.WEB_PLAYERS", {TIC_TAC_TOE: ("hard", "U")})
    ttt.export(FIRST_EMPTY, "First.json")
    return lambda *arguments: run("play", "--web", *arguments)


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
    for tab, opponent in itertools.product((new_tab(page), page), (1, 0)):
        choose_opponent(tab, opponent)
        assert tab.get_by_text("Won 0 ·").is_visible()
        assert tab.locator("[data-mark=X]").count() == 0
        assert button(tab, "Undo").is_disabled()
    take(page, "Square", 4, 5, 6)
    assert saved_games(page) == ["human,First,4 1 5 2 6,X,3x3x3"]


def test_undo_in_a_second_tab_leaves_the_first_tabs_win(visit):
    first = visit(FIRST_EMPTY)
    take(first, "Square", 5, 3, 7)
    second = new_tab(first)
    assert button(second, "Undo").is_disabled()
    button(second, "Undo").click(force=True)
    assert second.get_by_text("Won 1 ·").is_visible()

    # Each tab can still take back a win of its own.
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


def test_the_arguments_win_over_what_was_last_chosen(visit, play_web):
    play_web("P", "--scrabble", "--as=o")
    os.utime("runs/play.html", (0, 0))  # it was written long ago
    page = visit(path="runs/play.html")
    page.get_by_role("slider").press("Home")
    page.get_by_role("combobox", name="Game").select_option("Tic-tac-toe")
    page.get_by_label("You play").select_option("X, first")
    choose_opponent(page, 2)
    menus = ("Opponent", "Game", "You play")
    page.reload()
    assert [chosen(page, menu) for menu in menus] == ["U: random", "Tic-tac-toe", "X, first"]

    asked = ["P: drilled network", "Number Scrabble", "O, second"]
    tab = new_tab(page)
    assert [chosen(tab, menu) for menu in menus] == asked
    play_web("P", "--scrabble", "--as=o")
    page.reload()
    assert [chosen(page, menu) for menu in menus] == asked


def test_games_stay_whatever_the_arguments(visit, play_web):
    play_web("First.json")
    page = visit(path="runs/play.html")
    take(page, "Square", 5, 3, 7)
    for options in (["--as=o"], ["--scrabble"], ["--show", "--seed=1"]):
        play_web("First.json", *options)
        assert new_tab(page).get_by_text("Won 1 ·").is_visible()

    # Another model of the same name has its own score, and no game is missing from the file.
    ttt.export({"First": "S"}, "First.json")
    for player in ("First.json", "U"):
        play_web(player)
        tab = new_tab(page)
        assert tab.get_by_text("Won 0 ·").is_visible()
        assert saved_games(tab) == ["human,First,5 1 3 2 7,X,3x3x3"]

    play_web("U", "--board=3x3x3-misere")
    assert button(new_tab(page), "Save games").is_disabled()


def test_a_seat_that_is_asked_for_sets_an_unfinished_game_aside(visit, play_web):
    play_web("First.json", "--as=o")
    page = visit(path="runs/play.html")
    take(page, "Square", 5)
    status(page, "First took 2")

    play_web("First.json")
    tab = new_tab(page)
    assert (marks(tab), chosen(tab, "You play")) == ("XX..O....", "O, second")

    play_web("First.json", "--as=x")
    tab = new_tab(page)
    assert (marks(tab), chosen(tab, "You play")) == (".........", "X, first")
    button(tab, "Undo").click()
    assert marks(tab) == "XX..O...."


def test_no_tab_overwrites_the_unfinished_game_of_another(visit):
    idle = visit(FIRST_EMPTY)
    closed = new_tab(idle)
    take(closed, "Square", 5)
    status(closed, "First took 1")
    closed.close()

    idle.get_by_label("Show what").uncheck()
    button(idle, "New game").click()
    assert marks(new_tab(idle)) == "O...X...."
    take(idle, "Square", 7, 8, 9)
    idle.get_by_text("Won 1 ·").wait_for()
    assert marks(new_tab(idle)) == "O...X...."


def test_two_tabs_that_go_on_from_one_game_keep_both(visit):
    first = visit(FIRST_EMPTY)
    take(first, "Square", 5)
    status(first, "First took 1")
    second = new_tab(first)
    take(first, "Square", 3, 7)
    second.get_by_text("Won 1 ·").wait_for()
    take(second, "Square", 4, 6)
    assert saved_games(second) == ["human,First,5 1 3 2 7,X,3x3x3", "human,First,5 1 4 2 6,X,3x3x3"]


def test_a_game_that_was_left_comes_back_only_by_undo(visit):
    page = visit(FIRST_EMPTY)
    take(page, "Square", 5)
    status(page, "First took 1")
    button(page, "New game").click()
    tab = new_tab(page)
    assert marks(tab) == "........."
    button(tab, "Undo").click()
    assert marks(tab) == marks(new_tab(page)) == "O...X...."


def test_a_game_at_another_gamma_counts_under_another_name(visit, play_web):
    play_web("hard", "--seed=0")
    page = visit(path="runs/play.html")
    page.get_by_text("Opponents and their settings").click()
    page.get_by_role("slider").press("Home")
    assert chosen(page, "Opponent") == "hard at gamma 0"
    while "Your move" in page.locator(".ttt-status", has_not_text="thinking").inner_text():
        page.get_by_role("button", name="free").first.click()
    assert page.get_by_text("Against hard at gamma 0: Won").is_visible()
    assert saved_games(page)[0].startswith("human,hard at gamma 0,")

    button(page, "Reset gamma").click()
    button(page, "New game").click()
    assert chosen(page, "Opponent") == "hard: flawless"
    assert page.get_by_text("Won 0 · Drawn 0 · Lost 0", exact=True).is_visible()


@pytest.mark.parametrize(
    ("option", "name"),
    [("--gamma=0", "hard at gamma 0"), ("--randomness=0.5", "hard with randomness 0.5")],
)
def test_an_opponent_that_an_option_changes_is_named_so(option, name, visit, play_web):
    play_web("hard", option)
    menu = visit(path="runs/play.html").get_by_role("combobox", name="Opponent")
    assert menu.locator("option").all_text_contents() == [name, "hard: flawless", "U: random"]


def test_the_button_of_a_level_stands_for_its_own_gamma(visit):
    page = visit(["hard", "easy"])
    page.get_by_text("Opponents and their settings").click()
    page.get_by_role("slider").press("Home")
    assert page.get_by_role("button", pressed=True).count() == 0
    button(page, "hard").click()
    assert chosen(page, "Opponent") == "hard: flawless"
