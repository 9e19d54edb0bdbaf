"""Charts and pictures show the numbers and names that they are given."""

from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image

import ttt_data as ttt
from ttt_data.show.tables import percent


def texts_in(picture):
    return [
        node.text for node in ElementTree.fromstring(picture._repr_svg_()).findall(".//{*}text")
    ]


def test_bars_and_ceilings_have_the_heights_of_the_scores():
    scores = ttt.score_table([ttt.load("U"), ttt.load("L")])
    as_o = ttt.plot_generations(scores, ttt.ceilings()).axes[1]
    expected = [*scores["win_o"], *scores["draw_o"], *scores["loss_o"]]
    assert [bar.get_height() for bar in as_o.patches] == pytest.approx(expected)
    assert [line.get_ydata()[0] for line in as_o.lines] == pytest.approx([887 / 945, 866 / 945])


def test_lines_go_through_the_means():
    table = pd.DataFrame({"x": [2, 2, 1, 1], "y": [0.4, 0.6, 0.1, 0.3]})
    assert ttt.plot_lines(table, "x", "y").axes[0].lines[0].get_ydata() == pytest.approx([0.2, 0.5])


def test_a_board_shows_its_probabilities():
    assert texts_in(ttt.load("U").show("XOXOXO.O.")) == ["50%", "50%", "U, gamma 1"]


def test_a_replay_has_a_board_per_move_and_the_end():
    captions = [text for text in texts_in(ttt.replay("P", "minimax")) if " " in text]
    assert len(captions) == 10 and captions[-1] == "A draw"


def test_names_stay_text():
    name = r"<b>&$\nonsense$"
    player = replace(ttt.load("S"), name=name)
    assert texts_in(player.show("........."))[-1].startswith(name)
    assert "<b>&$" not in ttt.score(player)._repr_html_() + ttt.weaknesses(player)._repr_html_()
    assert ttt.plot_generations(ttt.score_table([player])).png().startswith(b"\x89PNG")


def test_every_large_segment_has_its_label():
    scores = ttt.score_table(["U", "S", "L", "P"])
    shares = scores[["win_o", "draw_o", "loss_o"]].to_numpy().ravel()
    labels = ttt.plot_generations(scores, ttt.ceilings()).axes[1].texts
    assert sorted(t.get_text() for t in labels) == sorted(f"{s:.1%}" for s in shares[shares > 0.04])


def test_a_title_tells_gammas_apart():
    assert str(ttt.score("L")).startswith("L at gamma 3 against U (exact)")
    assert "L at gamma inf against" in ttt.score(ttt.load("L", gamma=float("inf")))._repr_html_()


def test_a_sweep_row_names_only_what_was_swept():
    table = pd.DataFrame({"keep_draws": [False, True], "seed": 0, "win": 0.5, "error": ""})
    labels = ttt.plot_sweep(table, "win").axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["no keep_draws", "keep_draws"]


def test_a_board_is_saved_as_a_picture():
    board = ttt.Board("XO.......")
    board.save("board.png")
    board.save("board.svg")
    assert Image.open("board.png").getpixel((68, 68)) == (0, 0x72, 0xB2)  # the middle of the X
    assert len(ElementTree.parse("board.svg").findall(".//{*}circle")) == 1
    with pytest.raises(ValueError, match="png or"):
        board.save("board.gif")


def test_show_hands_the_chart_to_a_viewer(monkeypatch):
    shown = []
    monkeypatch.setattr("PIL.ImageShow.show", lambda image: shown.append(image.size) or True)
    ttt.plot_generations(ttt.score_table(["U"])).show()
    assert shown == [(1350, 630)]


def test_no_ceiling_crosses_out_a_label():
    as_o = ttt.plot_generations(ttt.score_table(["L", "M"]), ttt.ceilings()).axes[1]
    assert max(line.zorder for line in as_o.lines) < min(bar.zorder for bar in as_o.patches)


def test_number_scrabbles_picture_has_the_cards_in_order_and_no_square():
    cards = [shape for shape in ttt.widget("U", scrabble=True).picture.shapes if shape.text][:9]
    assert [card.text for card in cards] == list("123456789")
    assert len({card.y for card in cards}) == 1


def test_scores_with_no_rows_are_refused():
    with pytest.raises(ValueError, match="no rows"):
        ttt.plot_generations(ttt.score_table(["U"]).iloc[:0])


def test_a_long_line_may_be_all_nan():
    table = pd.DataFrame({"x": range(30), "y": float("nan")})
    assert ttt.plot_lines(table, "x", "y").png().startswith(b"\x89PNG")


def test_a_missing_share_is_a_dash():
    assert percent(float("nan")) == "-"
