"""Try a function, to see whether it is a ConnectX agent and whether it counts as Kaggle does."""

from dataclasses import replace
from typing import Any

from ttt_data.game.text import board_texts
from ttt_data.yours.agents import kaggle
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.printed_output import OutputCapture
from ttt_data.yours.agents.seeding import seeded

CHANCE_FAILURES = 2  # so few might be mended by moving one column over, and mean nothing


class _WatchedText(str):
    """A board as text, which notices if a function tries to read it as Kaggle's `obs`."""

    was_read_as_obs = False

    def __getattr__(self, name: str) -> Any:  # only called for what text does not have
        if name in ("board", "mark", "step", "remainingOverageTime", "get", "keys", "items"):
            self.was_read_as_obs = True
        raise AttributeError(name)

    def __getitem__(self, key: Any) -> str:
        if isinstance(key, str):
            self.was_read_as_obs = True
        return super().__getitem__(key)


def recognise_obs(agent: FunctionAgent) -> None:
    """Take a function of one argument as a ConnectX agent, if it reads that argument as an `obs`.

    The name `obs` does not settle it, since `choose(obs)` may well have been written for text.
    """
    names = [parameter.name for parameter in kaggle.positional_parameters(agent.function)]
    if not agent.rules.gravity or agent.convention.inputs is not None or names[:1] == ["board"]:
        return

    empty_board = agent.rules.empty()
    text = _WatchedText(board_texts(empty_board)[0])
    arguments: list[Any] = [text]
    if len(names) > 1 and names[1].startswith(("conf", "cfg")):  # as in config=None
        [(_, config)] = kaggle.observations(empty_board, agent.rules, agent.clock)
        arguments.append(config)

    with seeded(0), OutputCapture().capturing():
        _gives_an_answer(agent, arguments)  # its very first move may be made without a look
        works_on_text = _gives_an_answer(agent, arguments)
        if not text.was_read_as_obs:
            return
        as_kaggle = agent.trial_copy(inputs="kaggle")
        if not works_on_text or as_kaggle.ask(empty_board).any():
            agent.convention = as_kaggle.convention


def _gives_an_answer(agent: FunctionAgent, arguments: list[Any]) -> bool:
    try:
        return agent.function(*arguments) is not None
    except (Exception, SystemExit):
        return False


def check_first_column(agent: FunctionAgent) -> None:
    """Note if a ConnectX agent counts from 1. Its moves are played as they are, as on Kaggle."""
    if not agent.is_kaggle:
        return
    n_arguments = kaggle.count_arguments(agent.function)

    def one_less(*arguments: Any) -> Any:
        return agent.function(*arguments[:n_arguments]) - 1

    if replace(agent, function=one_less).count_failures({}, limit=0) > 0:
        return
    if agent.count_failures({}, limit=CHANCE_FAILURES) > CHANCE_FAILURES:
        agent.note(
            f"{agent.name} seems to count columns from 1. In ConnectX they count from 0, so each "
            "of its moves lands one column further right than it means. Return one less."
        )
