import io
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import plain
import pytest
from common import FIRST_EMPTY, status, take
from PIL import Image

import ttt_data as ttt
from ttt_data.cli.playing import WEB_PLAYERS as PLAYERS_BY_RULES
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.play.record import append_game

pytestmark = pytest.mark.programs
WEB_PLAYERS = PLAYERS_BY_RULES[TIC_TAC_TOE]


def test_a_game_of_tic_tac_toe_with_undo_and_score(visit):
    page = visit(FIRST_EMPTY)
    take(page, "Square", 5, 3, 7)
    status(page, "You win with squares 3, 5, 7")
    assert page.get_by_role("button", name="part of the win").count() == 3
    assert page.get_by_text("Won 1 · Drawn 0 · Lost 0").is_visible()
    page.get_by_role("button", name="Undo").click()
    assert page.get_by_text("Won 0 · Drawn 0 · Lost 0").is_visible()
    assert page.get_by_role("button", name="Square 7, free").is_enabled()
    page.get_by_label("You play").select_option("O, second")
    take(page, "Square", 5, 9)
    status(page, "First wins with squares 1, 2, 3")
    page.get_by_role("button", name="New game").click()
    status(page, "First took 1")


def test_a_game_of_number_scrabble_and_its_reveal(visit):
    page = visit(FIRST_EMPTY)
    page.emulate_media(reduced_motion="reduce")
    page.get_by_role("combobox", name="Game").select_option("Number Scrabble")
    take(page, "Card", 5, 2, 8)
    status(page, "You win with 2 + 5 + 8 = 15")
    page.get_by_label("Reveal the magic square").check()
    boxes = {n: page.get_by_role("button", name=f"Card {n},").bounding_box() for n in range(1, 10)}
    order = sorted(boxes, key=lambda card: (round(boxes[card]["y"]), boxes[card]["x"]))
    assert order == [4, 9, 2, 3, 5, 7, 8, 1, 6]


def test_keyboard_hints_and_gamma(visit):
    page = visit("L")
    page.get_by_label("Hint").check()
    page.get_by_role("button", name="Square 1,").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    status(page, "Your move")
    board = "".join(
        cell.get_attribute("data-mark") or "." for cell in page.locator(".ttt-cell").all()
    )
    assert board[4] == "X"
    results = [np.sign(-plain.value(plain.after(board, cell))) for cell in plain.free(board)]
    hints = page.locator(".ttt-hint:not(:empty)").all_text_contents()
    assert hints == [("draws", "wins", "loses")[result] for result in results]
    page.get_by_role("slider").press("Home")
    assert page.locator(".ttt-chance:not(:empty)").all_text_contents() == ["14%"] * 7


def test_the_page_of_all_players_is_small_and_equals_python(visit, run, boards, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert "No browser opened" in run("play", "--web")
    [path] = Path.cwd().glob("*/play.html")
    assert opened == [path.as_uri()] and path.stat().st_size < 1_000_000
    page = visit(path=path)
    page.get_by_text("Opponents and their settings").click()
    labels = page.get_by_role("combobox", name="Opponent").locator("option").all_text_contents()
    assert [label.split(": ")[:-1] for label in labels] == [[name] for name in WEB_PLAYERS]
    script = """async ([boards, index, gamma]) => {
        const { player } = (await loadSetup(DATA)).opponents[index];
        const atGamma = { ...player, gamma: gamma ?? player.gamma };
        const ask = (board) => moveProbabilities(atGamma, board);
        return JSON.stringify(JSON.parse(boards).map(ask));
    }"""
    cases = [(name, None) for name in WEB_PLAYERS] + [("L", math.inf), ("Q", 2), ("minimax", 0)]
    for name, gamma in cases:
        chances = page.evaluate(
            script, [json.dumps(boards.tolist()), WEB_PLAYERS.index(name), gamma]
        )
        assert np.allclose(json.loads(chances), ttt.load(name, gamma=gamma)(boards), 0, 1e-9), name


def test_a_name_stays_text(visit):
    name = "</script><img src=x onerror=\"boom()\"> '$data' `${1}`"
    page = visit(replace(FIRST_EMPTY, name=name))
    take(page, "Square", 5)
    status(page, f"{name} took 1")
    assert page.locator("img").count() == 0


def test_a_larger_board_on_a_phone(visit):
    page = visit("P-4x4x4")
    page.set_viewport_size({"width": 340, "height": 700})
    take(page, "Square", 16)
    status(page, "P-4x4x4 took")
    assert page.locator(".ttt-cell").count() == 16 and page.get_by_label("Hint").is_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


@pytest.mark.parametrize(
    ("board", "encoding"),
    [("3x3x3-misere", "signed"), ("3x4x3", "lines"), ("connect-four", "lines")],
)
def test_other_rules_and_encodings_equal_python(board, encoding, visit):
    small = {"games": 20, "generations": 1, "layers": 8, "epochs": 1}
    player = ttt.train("classic", board=board, encoding=encoding, **small).players["S"]
    games = ttt.play_games("U", player, 20)
    boards = games.boards()[:, :-1][games.moves >= 0]
    script = """async (boards) => {
        const [{ player }] = (await loadSetup(DATA)).opponents;
        return boards.map((board) => moveProbabilities(player, board));
    }"""
    assert np.allclose(visit(player).evaluate(script, boards.tolist()), player(boards), 0, 1e-9)


def test_games_under_other_rules(visit):
    page = visit(ttt.load("simple", gamma=math.inf, board="3x3x3-gravity"))
    page.get_by_role("button", name="Column 3, higher up").first.click()
    status(page, "simple took column 3")
    assert page.locator("[data-cell='8']").get_attribute("data-mark") == "X"
    page.get_by_label("Hint").check()
    assert page.locator(".ttt-hint:not(:empty)").count() == 3


def test_a_line_loses_in_misere(visit):
    page = visit(ttt.load("simple", gamma=math.inf, board="3x3x3-misere"))
    take(page, "Square", 7, 8, 9)
    status(page, "simple wins: you made a line")


def test_keys_work_at_once_and_a_double_win_shows_both_lines(visit):
    order = (8, 7, 5, 4, 3, 2, 1, 0, 6)
    page = visit(ttt.as_player(lambda board: next(n for n in order if board[n] == "."), "Last"))
    page.get_by_role("button", name="New game").click()
    for key in "2", "3", "4", "7", "1":
        status(page, "Your move")
        page.keyboard.press(key)
    status(page, "You win with squares 1, 2, 3 and squares 1, 4, 7")
    assert page.get_by_role("button", name="part of the win").count() == 5


def test_arrows_follow_the_cards_on_the_screen(visit):
    page = visit(FIRST_EMPTY)
    page.get_by_role("combobox", name="Game").select_option("Number Scrabble")
    take(page, "Card", 2)
    status(page, "First took 4")
    page.get_by_role("button", name="Card 1,").focus()
    for key, card in (("ArrowRight", 3), ("ArrowRight", 5), ("ArrowDown", 9), ("ArrowLeft", 8)):
        page.keyboard.press(key)
        assert page.locator(":focus").get_attribute("aria-label").startswith(f"Card {card},")


def test_games_and_settings_outlast_another_opponent_and_a_reload(visit):
    page = visit([FIRST_EMPTY, "L", "L"])
    opponent = page.get_by_role("combobox", name="Opponent")
    assert opponent.locator("option").all_text_contents()[2].startswith("L (2)")
    take(page, "Square", 5, 3, 7)
    page.get_by_role("button", name="New game").click()
    take(page, "Square", 9)
    status(page, "First took 1")
    opponent.select_option(index=1)
    page.get_by_role("slider").press("End")
    page.reload()
    page.get_by_role("row", name="Beats a random player 98.4% 87.3%").wait_for()  # L, greedy
    page.get_by_role("slider").press("Home")
    page.get_by_role("row", name="Loses to your best play 93.9% 99.5%").wait_for()  # as U
    opponent.select_option(index=0)
    status(page, "First took 1")
    assert page.get_by_text("Won 1 · Drawn 0").is_visible()


def test_small_chances_show_and_the_board_fits_a_low_screen(visit):
    page = visit(ttt.load("P", randomness=0.001))
    assert page.get_by_text("<1%").count() == 8 and page.get_by_text("not your chance").is_visible()
    page.set_viewport_size({"width": 800, "height": 360})
    box = page.locator(".ttt-status").bounding_box()
    assert box["y"] + box["height"] <= 360


def test_marks_show_in_forced_colours(visit):
    page = visit(FIRST_EMPTY)
    page.emulate_media(forced_colors="active")
    page.get_by_label("Show what").uncheck()
    take(page, "Square", 5)
    picture = Image.open(io.BytesIO(page.locator("[data-cell='4']").screenshot())).convert("L")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) < 100


def test_the_seed_decides_the_opponents_moves(browser, run, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr("ttt_data.cli.playing.WEB_PLAYERS", {})

    def opening(seed):
        run("play", "U", "--web", "--as=o", "--seed", seed, "--board=8x8x2")
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(Path("runs/play.html").resolve().as_uri())
            return page.locator("[data-mark=X]").get_attribute("data-cell")

    assert opening(1) == opening(1) != opening(2)


def test_a_page_that_cannot_run_says_why(browser):
    [path] = ttt.export("U", "page.html")
    with browser.new_context() as context:
        context.add_init_script("delete window.DecompressionStream")
        page = context.new_page()
        page.goto(path.resolve().as_uri())
        page.get_by_text("It stopped with: ReferenceError").wait_for()


def test_a_disc_drops_in_connect_four(visit):
    page = visit("P-connect-four")
    assert page.get_by_role("heading", name="Connect Four").is_visible()
    assert page.get_by_role("row", name="Beats medium").is_visible()
    page.locator("[data-cell='0']").click()
    status(page, "P-connect-four took column")
    assert page.locator("[data-mark=X]").get_attribute("data-cell") == "35"


def test_the_page_stays_alive_while_it_searches(visit, run, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    run("play", "P-connect-four@10000", "--web")
    page = visit(path="runs/play.html")
    opponent = page.get_by_role("combobox", name="Opponent")
    names = [label.split(":")[0] for label in opponent.locator("option").all_text_contents()]
    assert names == ["P-connect-four@10000", "easy", "medium", "hard", "P-connect-four"]
    # In the same breath as the move, so that the search cannot have ended.
    page.evaluate("""async () => {
        document.querySelector("[data-cell='3']").click();
        await new Promise((done) => setTimeout(done, 100));
        document.querySelector("[data-part=undo]").click();
    }""")
    assert page.locator("[data-mark=X], [data-mark=O]").count() == 0
    for name in ("easy", "hard"):
        opponent.select_option(index=names.index(name))
        take(page, "Column", 4)
        status(page, f"{name} took column")


def test_saved_games_are_the_file_that_the_terminal_records(visit):
    name = '=Zoë, "the" first'
    page = visit({name: FIRST_EMPTY})
    take(page, "Square", 5, 3, 7)
    page.get_by_label("You play").select_option("O, second")
    take(page, "Square", 5, 9)
    status(page, "wins with")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save games").click()
    append_game(Path("games.csv"), ["human", name], [4, 0, 2, 1, 6], "X", TIC_TAC_TOE)
    append_game(Path("games.csv"), [name, "human"], [0, 4, 1, 8, 2], "X", TIC_TAC_TOE)
    assert Path(download.value.path()).read_bytes() == Path("games.csv").read_bytes()


def test_two_tabs_add_up_their_games(visit):
    first = visit(FIRST_EMPTY)
    second = first.context.new_page()
    second.goto(first.url)
    take(first, "Square", 5, 3, 7)
    first.get_by_role("button", name="New game").click()
    take(first, "Square", 9)
    status(first, "First took 1")
    second.get_by_text("Won 1 ·").wait_for()
    take(second, "Square", 5, 3, 7)
    first.get_by_text("Won 2 ·").wait_for()
    first.reload()
    status(first, "First took 1")
    assert first.get_by_text("Won 2 ·").is_visible()


def test_a_seat_goes_along_and_a_dropped_game_comes_back(visit):
    page = visit([FIRST_EMPTY, "L"])
    take(page, "Square", 5)
    status(page, "First took 1")
    page.get_by_label("You play").select_option("O, second")
    page.get_by_role("combobox", name="Opponent").select_option(index=1)
    status(page, "L took")
    page.get_by_role("combobox", name="Opponent").select_option(index=0)
    page.get_by_role("button", name="Undo").click()
    assert page.get_by_role("button", name="Square 5, X").is_visible()
    assert page.get_by_text("You are X until you start a new game").is_visible()
    page.get_by_role("button", name="New game").click()
    page.get_by_role("button", name="Square 1, X").wait_for()  # so the human is O, as chosen


def test_the_words_follow_the_settings(visit):
    page = visit({"Boss": "hard", "Sloppy": ttt.load("hard", randomness=0.5)})
    page.get_by_text("Opponents and their settings").click()
    assert not page.get_by_label("Show what").is_checked()
    page.get_by_role("slider").press("Home")
    assert page.get_by_text("it moves at random").is_visible()
    assert not page.get_by_text("never makes a mistake").count()
    page.get_by_role("button", name="Reset gamma").click()
    assert page.get_by_text("never makes a mistake").is_visible()
    labels = page.get_by_role("combobox", name="Opponent").locator("option").all_text_contents()
    assert labels == ["Boss: flawless", "Sloppy"]


@pytest.mark.parametrize("name", ["U", "simple"])
def test_number_scrabble_does_not_speak_of_squares(name, visit):
    page = visit(name)
    page.get_by_role("combobox", name="Game").select_option("Number Scrabble")
    assert "square" not in page.inner_text("body").lower().replace("reveal the magic square", "")


def test_the_words_follow_the_rules(visit):
    page = visit(
        [ttt.load(name, gamma=math.inf, board="3x3x3-misere") for name in ("medium", "simple")]
    )
    page.get_by_text("Opponents and their settings").click()
    assert page.get_by_text("makes no line unless it must").is_visible()
    page.get_by_role("combobox", name="Opponent").select_option(index=1)
    take(page, "Square", 7, 8, 9)
    assert page.get_by_role("button", name="part of the losing line").count() == 3


def test_the_frame_takes_clicks_and_a_full_column_says_so(visit):
    page = visit(ttt.load("simple", gamma=math.inf, board="2x3x3-gravity"))
    before = page.get_by_role("button", name="Undo").bounding_box()
    page.locator(".ttt-board").click(position={"x": 12, "y": 8})  # a corner, outside any hole
    status(page, "simple took column 1")
    page.keyboard.press("1")
    status(page, "Column 1 is full")
    assert page.get_by_role("button", name="Undo").bounding_box() == before


def test_hints_cover_no_percentage_on_a_small_phone_on_its_side(visit):
    page = visit("Q")
    page.set_viewport_size({"width": 568, "height": 290})
    assert page.get_by_text("A value is the result").count()
    page.get_by_label("Hint").check()
    chance, hint = (
        page.locator(f".ttt-{part}").first.bounding_box() for part in ("chance", "hint")
    )
    assert chance["y"] + chance["height"] <= hint["y"]
