"""The page's "Look inside": what it draws, and the player whose units it switches off."""

import json
import math
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from common import status, take

import ttt_data as ttt
from ttt_data.game.encoding import count_inputs
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.play.opponent_descriptions import introduce
from ttt_data.play.page import board_style
from ttt_data.players.network import ACTIVATIONS, Network
from ttt_data.show import board_drawing
from ttt_data.show.tables import percent

pytestmark = pytest.mark.programs
TWO_DECIMALS = 0.0051


def random_player(sizes=(6,), board="3x3x3", gamma=math.inf, **options):
    rules = ttt.load("U", board=board).rules
    rng = np.random.default_rng(0)
    widths = [count_inputs(options.get("encoding", "x-o"), rules), *sizes, rules.cells]
    layers = tuple(
        (rng.uniform(-1, 1, shape).astype("f4"), rng.uniform(-1, 1, shape[1]).astype("f4"))
        for shape in pairwise(widths)
    )
    network = Network(layers, rules, **{"activation": "tanh"} | options)
    return ttt.Player("Net", network, rules, gamma=gamma)


def blocker():
    """It takes the first free square, but unit 1 takes square 7 when X has 3 and 5."""
    weights_in = np.zeros((18, 2), "f4")
    weights_in[[2, 4], 1] = 1
    weights_out = np.zeros((2, 9), "f4")
    weights_out[1, 6] = 20
    layers = ((weights_in, np.float32([0, -1])), (weights_out, -np.arange(9, dtype="f4")))
    return ttt.Player("Net", Network(layers, TIC_TAC_TOE), gamma=math.inf)


def without_units(player, units):
    """Cut the units out of the network, which is not how the page does it."""
    (weights_in, biases), (weights_out, output_biases) = player.network.layers
    hidden = (np.delete(weights_in, units, axis=1), np.delete(biases, units))
    output = (np.delete(weights_out, units, axis=0), output_biases)
    return replace(player, model=replace(player.network, layers=(hidden, output)))


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page = context.new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults


def visit(page, players):
    [path] = ttt.export(players, "page.html")
    page.goto(path.resolve().as_uri())
    status(page, "Your move")


def look_inside(page, players):
    visit(page, players)
    page.get_by_text("Look inside").click()
    page.get_by_role("radio").first.wait_for()


def switch_off(page, *units):
    for unit in units:
        page.get_by_role("radio", name=f"Unit {unit}:").check()
        page.get_by_role("button", name=f"Switch unit {unit} off").click()


def spoken_numbers(element):
    label = element.get_attribute("aria-label").split(":")[1]
    return [float(number) for number in re.findall(r"-?[\d.]+", label)]


def grid(page, name):
    return spoken_numbers(page.get_by_role("img", name=name))


def board_on(page):
    marks = [cell.get_attribute("data-mark") for cell in page.locator(".ttt-cell").all()]
    return np.int8([[{"X": 1, "O": -1, "": 0}[mark] for mark in marks]])


@pytest.mark.parametrize(
    ("activation", "encoding", "boards_in"),
    [
        ("tanh", "x-o", ["X's marks", "O's marks"]),
        ("relu", "mover-opponent", ["Mover's marks", "Other's marks"]),
        ("logistic", "signed", ["X is 1"]),
    ],
)
def test_outputs_weights_and_votes_equal_python(activation, encoding, boards_in, page):
    player = random_player(activation=activation, encoding=encoding)
    (weights_in, biases), (weights_out, _) = player.network.layers
    look_inside(page, player)
    take(page, "Square", 5)
    status(page, "Net took")
    board = board_on(page)

    expected = ACTIVATIONS[activation](player.network.inputs(board) @ weights_in + biases)[0]
    outputs = [spoken_numbers(radio)[0] for radio in page.get_by_role("radio").all()]
    assert outputs == pytest.approx(expected, abs=TWO_DECIMALS)
    signs = [int(tile.get_attribute("data-sign")) for tile in page.locator(".ttt-unit").all()]
    assert signs == np.sign(expected).tolist()

    switch_off(page, 4)
    total = (player.network.inputs(board) @ weights_in + biases)[0, 4]
    shown = re.findall(r"-?[\d.]+", page.locator("[data-part=unitBias]").text_content())
    assert [*map(float, shown)] == pytest.approx([biases[4], total], abs=TWO_DECIMALS)
    shown_in = [weight for name in boards_in for weight in grid(page, name)]
    assert shown_in == pytest.approx(weights_in[:, 4], abs=TWO_DECIMALS)
    assert grid(page, "Votes for") == pytest.approx(weights_out[4], abs=TWO_DECIMALS)
    votes = without_units(player, [4]).network.outputs(board)[0]
    assert grid(page, "Damaged Net's votes") == pytest.approx(votes, abs=TWO_DECIMALS)


def test_a_damaged_player_moves_as_in_python_in_every_position(page, boards):
    player = random_player(sizes=[32], gamma=1)
    visit(page, player)
    script = """async (boards) => {
        const [{ player }] = (await loadSetup(DATA)).opponents;
        const damaged = withUnitsOff(player, [0, 7, 31]);
        return JSON.stringify(JSON.parse(boards).map((board) => moveProbabilities(damaged, board)));
    }"""
    chances = json.loads(page.evaluate(script, json.dumps(boards.tolist())))
    assert np.allclose(chances, without_units(player, [0, 7, 31])(boards), 0, 1e-9)


@pytest.mark.parametrize(
    ("board", "randomness"), [("3x3x3", 0), ("3x3x3-misere", 0.1), ("2x4x3", 0)]
)
def test_the_strength_table_equals_the_judge_at_every_gamma(board, randomness, page):
    player = replace(random_player(board=board), randomness=randomness)
    look_inside(page, player)
    cells = page.locator("tbody th, tbody td")
    whole = cells.all_text_contents()

    switch_off(page, 3, 1)
    assert page.get_by_text("with 2 of its 6 units off").is_visible()
    for index, stop in enumerate(introduce(without_units(player, [1, 3]), "Net")["levels"]):
        page.get_by_role("slider").fill(str(index))
        assert cells.all_text_contents() == [text for row in stop["rows"] for text in row]
    assert cells.all_text_contents() != whole

    page.get_by_role("button", name="Switch all on").click()
    assert cells.all_text_contents() == whole


def test_shares_and_colours_are_those_of_python(page):
    visit(page, "U")
    shares = [0, 1e-9, 0.00005, 0.00042, 0.001, 0.0625, 0.1875, 0.999, 0.9994, 0.99995, 1]
    assert page.evaluate("(shares) => shares.map(shareText)", shares) == [*map(percent, shares)]
    assert "--negative: {} {} {};".format(*board_drawing._NEGATIVE_RGB) in board_style()
    assert "--positive: {} {} {};".format(*board_drawing._POSITIVE_RGB) in board_style()


def test_each_move_and_game_is_credited_to_who_played_it(page):
    look_inside(page, blocker())
    take(page, "Square", 5, 3)
    status(page, "Net took 7")
    page.get_by_label("Explain its last move").check()
    assert page.get_by_role("radio", name="Unit 1: output 1").is_visible()
    switch_off(page, 1)
    assert page.get_by_role("status").text_content() == "Net took 7. Your move."
    assert page.get_by_role("img", name="Before Net moved").is_visible()

    page.get_by_role("button", name="Undo").click()
    page.reload()
    take(page, "Square", 3)
    status(page, "Damaged Net took 2")
    page.get_by_text("Look inside").click()
    page.get_by_role("button", name="Switch all on").click()
    status(page, "Damaged Net took 2")

    # Neither mending it, nor leaving the game and coming back, makes this a win against Net.
    page.get_by_role("button", name="New game").click()
    page.get_by_role("button", name="Undo").click()
    take(page, "Square", 7)
    page.get_by_text("Against Net with mixed settings: Won 1 ·").wait_for()

    # Once its damaged move is taken back, the game is against Net again.
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo").click()
    take(page, "Square", 9, 8)
    status(page, "Net wins")
    switch_off(page, 1)
    assert page.get_by_role("status").text_content() == "Net wins with squares 1, 2, 3."
    assert page.get_by_text("Won 0 · Drawn 0 · Lost 1", exact=True).is_visible()

    page.get_by_role("button", name="New game").click()
    take(page, "Square", 5, 3, 7)
    page.get_by_text("Against Damaged Net: Won 1 · Drawn 0 · Lost 0").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save games").click()
    assert Path(download.value.path()).read_text().splitlines()[1:] == [
        "human,Net,5 1 9 2 8 3,O,3x3x3",
        "human,Damaged Net,5 1 3 2 7,X,3x3x3",
    ]


def test_clearing_games_heals_it_even_before_any_game(page):
    look_inside(page, blocker())
    switch_off(page, 1)
    page.get_by_role("slider").press("Home")
    page.get_by_role("button", name="Clear games").click()
    assert page.get_by_text("All units are on").is_visible()
    assert page.get_by_text("Gamma ∞").is_visible()


def advice(page, seat):
    """The line on how to win from a seat, and the moves in it as (who, number)."""
    lines = page.locator(".ttt-damage").text_content().splitlines()
    [line] = [line for line in lines if line.startswith(f"If you are {seat}")]
    return line, [(who, int(number)) for who, number in re.findall(r"(you|it)\s(\d)", line)]


@pytest.mark.parametrize(
    ("seat", "game", "noun"), [("X, first", "grid", "Square"), ("O, second", "scrabble", "Card")]
)
def test_the_advice_wins_when_it_is_followed(seat, game, noun, page):
    look_inside(page, "P")
    switch_off(page, 4)
    page.get_by_role("combobox", name="Game").select_option(game)
    page.get_by_label("You play").select_option(seat)
    _, moves = advice(page, seat[0])
    take(page, noun, *[number for who, number in moves if who == "you"])
    status(page, "You win")


def test_the_advice_says_how_often_it_works(page):
    player = random_player(board="3x3x3-misere", gamma=1)
    look_inside(page, player)
    switch_off(page, 2)
    line, moves = advice(page, "O")

    damaged = without_units(player, [2])
    board = ttt.Board(rules=player.rules)
    chance = 1
    for who, square in moves:
        if who == "it":
            chance *= damaged.probabilities(board)[0, square - 1]
        board = board.play(square - 1)
    assert board.winner == "O"
    assert line.endswith(f"It plays along {percent(chance)} of the time.")


def test_the_key_explains_each_kind_of_vote_and_nothing_strikes_a_sign(page):
    look_inside(page, blocker())
    take(page, "Square", 5)
    status(page, "Net took 1")
    look = "(e) => ['boxShadow', 'outlineStyle'].map((name) => getComputedStyle(e)[name])"
    for kind in ("best", "taken"):
        vote = page.locator(f".ttt-grid [data-vote={kind}]").last
        assert vote.evaluate(look) == page.locator(f".ttt-key [data-vote={kind}]").evaluate(look)
        assert vote.evaluate("(e) => getComputedStyle(e).textDecorationLine") == "none"
    assert vote.text_content() == "-4"
    assert page.get_by_text("adds its bias").get_by_text("0 if the sum is negative").is_visible()


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (600, 900), (320, 568), (568, 260)])
def test_the_board_stays_in_view_while_a_unit_is_switched(width, height, page):
    from playwright.sync_api import expect

    page.set_viewport_size({"width": width, "height": height})
    look_inside(page, ["P", "easy", "hard"])
    switch_off(page, 23)
    expect(page.get_by_role("button", name="Switch unit 23 on")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".ttt-board")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_it_is_folded_at_first_and_works_by_keys_on_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(page, random_player(sizes=[32]))
    assert page.get_by_role("radio").count() == 0
    page.locator("summary", has_text="Look inside").press("Enter")
    page.get_by_role("radio").first.wait_for()
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight", "Tab", "Enter", "5"):
        page.keyboard.press(key)
    status(page, "Damaged Net took")
    assert page.get_by_role("radio", name="Unit 2: switched off").is_checked()
    page.keyboard.press("Enter")
    assert page.get_by_text("All units are on").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_number_scrabble_keeps_its_secret(page):
    look_inside(page, blocker())
    page.get_by_role("combobox", name="Game").select_option("Number Scrabble")
    assert page.locator(".ttt-grid:visible").count() == 0
    page.get_by_label("Reveal the magic square").check()
    assert page.get_by_role("radio").count() == 2


def test_each_opponent_has_its_own_units(page):
    look_inside(page, {"Wide": random_player(), "Narrow": blocker(), "Random": "U"})
    switch_off(page, 5)
    opponent = page.get_by_role("combobox", name="Opponent")
    opponent.select_option(index=1)
    assert page.get_by_role("radio").count() == 2
    assert page.get_by_text("All units are on").is_visible()
    opponent.select_option(index=2)
    assert page.get_by_text("Choose Wide or Narrow as your opponent").is_visible()
    opponent.select_option(index=0)
    assert page.get_by_text("Unit 5 is off").is_visible()


@pytest.mark.parametrize(
    "options",
    [{"sizes": [33]}, {"sizes": [4, 4]}, {"encoding": "lines"}, {"board": "3x3x3-gravity"}],
    ids=str,
)
def test_it_is_not_offered_for_what_it_cannot_draw(options, page):
    visit(page, random_player(**options))
    assert page.get_by_text("Look inside").is_hidden()


def test_two_boards_in_a_notebook_keep_their_units_apart(page):
    formats, _ = ttt.widget(blocker())._repr_mimebundle_()
    page.set_content(f"<div>{formats['text/html']}</div>" * 2)
    first, second = (page.locator(".ttt").nth(index) for index in range(2))
    for board in (first, second):
        board.get_by_text("Look inside").click()
    switch_off(first, 1)
    assert second.get_by_role("radio", name="Unit 0:").is_checked()
    assert second.get_by_text("All units are on").is_visible()
