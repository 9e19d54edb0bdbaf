"""Check the exercises on playing the game: best moves, minimax, and players that never lose."""

import math
from copy import deepcopy
from typing import NoReturn

from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.tabulating import table_player
from ttt_data.course.answers import Answer, Solved, WrongAnswer, read_list, read_number
from ttt_data.front.loading import load
from ttt_data.game.number_scrabble import CARDS
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.judge.mistakes import LostGame
from ttt_data.judge.tables import positions
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.alphabeta import search
from ttt_data.players.conventions import Convention
from ttt_data.players.player import Player
from ttt_data.show.board import Board

TAKEN_CARDS = (2, 8)  # in Number Scrabble, the student's first card and then the opponent's
MAX_EMPTY_CELLS = 5  # on the boards that the student's minimax is tried on
BOARDS_PER_KIND = 3  # for each value and number of empty cells, finished or not


def check_beat_l(answer: Answer) -> Solved:
    """Check a list of squares with which X must beat L, when L plays greedily."""
    squares = read_list(answer.value, "squares", example=[1, 2, 3])
    greedy_l = load("L", gamma=math.inf)
    board = Board()
    for turn, square in enumerate(squares, start=1):
        if board.winner:
            break
        cell = read_number(square, "square", highest=9) - 1
        if cell not in board.legal_moves:
            who_has = "you have" if str(board)[cell] == "X" else "L has"
            message = f"your move {turn} is square {square}, which {who_has} taken already."
            raise WrongAnswer(message, Board(board, ring=cell))

        board = board.play(cell)
        if not board.winner:
            board = board.play(greedy_l.move(board, seed=0))

    if board.winner == "X":
        return Solved("you win, and you will every time.", board)
    endings = {"O": "L wins.", "draw": "it is a draw.", None: "the game needs more squares."}
    raise WrongAnswer(endings[board.winner], board)


def check_scrabble(answer: Answer) -> Solved:
    """Check a card that must force a win in Number Scrabble."""
    card = read_number(answer.value, "card", highest=9)
    if card in TAKEN_CARDS:
        raise WrongAnswer(f"the {card} is taken already.")

    cells = [CARDS.index(played) for played in (*TAKEN_CARDS, card)]
    board = Board().play(*cells)
    reply = search(board)  # its value is for the opponent, who moves next
    if reply.value >= 0:
        raise WrongAnswer(
            f"if you take the {card}, they take the {CARDS[reply.move]} and do not lose."
        )
    return Solved(f"after the {card} they are lost. Here is that game on the magic square.", board)


def check_minimax(minimax: Answer) -> Solved:
    """Check `minimax(board)`, which gives 1, 0 or -1 for the side that is to move."""
    cases = _minimax_cases()

    for text, value in cases:
        board = Board(text)
        case = f'on "{text}"'
        given = minimax.call_for_number(case, board)
        if given not in (1, 0, -1):
            raise WrongAnswer(f"{case}, {minimax.name} gives {given:g}. It must give 1, 0 or -1.")
        if given != value:
            truth = _describe_value(board, value)
            raise WrongAnswer(f"{case}, {minimax.name} gives {given:g}, but {truth}.", board)
    return Solved(f"it is right on all {len(cases)} boards that were tried.")


def _describe_value(board: Board, value: int) -> str:
    """Say how the game ends for the side that is to move."""
    if board.winner == "draw":
        return "the game has ended in a draw"
    if board.winner:
        return f"{board.to_move}, whose turn it would be, has lost"
    outcomes = {1: "wins", 0: "draws", -1: "loses"}
    return f"with best play {board.to_move}, whose turn it is, {outcomes[value]}"


def _minimax_cases() -> list[tuple[str, int]]:
    """Return some late boards with their values.

    The simplest come first, so that the board that is shown can be worked out by hand.
    """
    table = positions()
    table["empty"] = table["board"].str.count(r"\.")
    late = table[table["empty"] <= MAX_EMPTY_CELLS]
    simplest_first = late.sort_values(["finished", "empty"], ascending=[False, True])
    chosen = simplest_first.groupby(["finished", "empty", "value"]).head(BOARDS_PER_KIND)
    return list(zip(chosen["board"], chosen["value"], strict=True))


def check_unbeatable(agent: Answer) -> Solved:
    """Check an agent, which must not lose any game from either seat."""
    is_player = isinstance(agent.value, Player) and agent.value.rules == TIC_TAC_TOE
    player = agent.value if is_player else _player_of(agent)
    report = weaknesses(player, count=1)
    if not report.games:
        return Solved(report.verdict())

    for game in report.games:
        if game.fault and not is_player:
            _explain_failure(agent, game)
    game = report.games[0]
    raise WrongAnswer(f"as {game.seat}, {player.name} still loses this game.", game.gallery())


def _player_of(agent: Answer) -> Player:
    """Make a player of the function, which loses a game only if it fails to move in that game.

    `as_player` refuses a function that fails on most boards, even if its games never reach them.
    """
    convention = Convention(inputs="text")
    asked = FunctionAgent(agent.function, agent.name, TIC_TAC_TOE, convention, failures={})
    try:
        player = table_player(asked, gamma=1, seed=0)
    except ValueError as error:
        raise WrongAnswer(str(error)) from None
    asked.output.report(agent.name)
    return player


def _explain_failure(agent: Answer, game: LostGame) -> NoReturn:
    """Raise WrongAnswer for a game that ends because the function makes no legal move."""
    board = Board().play(*game.moves)
    case = f'on "{board}"'
    agent.call(case, str(board))  # an error or a None is told as in every other exercise

    what_it_did = game.fault.rsplit(": ", 1)[0]  # such as "returned 4", without the reason
    advice = "It must give the index of an empty square, counted from 0."
    raise WrongAnswer(f"{case}, {agent.name} {what_it_did}. {advice}", board)


def check_opening(answer: Answer) -> Solved:
    """Check a first move on 3x4x3, after which X must no longer be able to force a win."""
    square = read_number(answer.value, "square", highest=12)
    board = Board(rules="3x4x3").play(square - 1)
    value_for_o = search(board, rules=board.rules, ordering=True, table=True).value
    if value_for_o < 0:
        raise WrongAnswer(f"after square {square}, X still wins by force.", board)
    return Solved(f"after square {square}, X can no longer force a win.", board)


def check_prune(answer: Answer) -> Solved:
    """Check a list of at least half of M's hidden units, without which M must stay unbeatable."""
    network = deepcopy(load("M").estimator)
    weights_out = network.coefs_[1]
    n_units = len(weights_out)
    given = read_list(answer.value, "units", example=[0, 1, 2])
    units = sorted({read_number(unit, "unit", lowest=0, highest=n_units - 1) for unit in given})

    weights_out[units] = 0
    report = weaknesses(load(network, gamma=math.inf), count=1)
    if report.games:
        game = report.games[0]
        raise WrongAnswer(f"without those units, M loses this game as {game.seat}.", game.gallery())
    if len(units) < n_units // 2:
        raise WrongAnswer(
            f"M is still unbeatable, but only with {len(units)} of its {n_units} units off. "
            f"The aim is {n_units // 2} different units."
        )
    return Solved(f"M is unbeatable with {n_units - len(units)} of its {n_units} units.")
