"""An entry for Kaggle's ConnectX: one file that needs only NumPy.

It holds the package's own source for the rules and the player, so it cannot play differently.
"""

import re
from dataclasses import astuple, replace
from pathlib import Path

from ttt_data.players.json_format import pack_layers
from ttt_data.players.network import Network
from ttt_data.players.player import Player

HEADER = "# A Kaggle ConnectX entry, written by ttt_data. Its last function plays."
SOURCES = (
    "system/checks.py",
    "game/rules.py",
    "game/encoding.py",
    "policy.py",
    "players/network.py",
)
SEARCH = ("game/sizes.py", "selfplay/tree_search.py", "players/lookahead.py")
AGENT = """
import base64


def unpack(layers):
    numbers = [[np.frombuffer(base64.b64decode(t), "<f4") for t in n.values()] for n in layers]
    return tuple((weights.reshape(-1, len(biases)), biases) for weights, biases in numbers)


RULES = Rules{rules}
GAMMA, RANDOMNESS, RNG = float("{gamma}"), {randomness}, np.random.default_rng()
MODEL = {model}


def agent(obs, config):
    if (config["rows"], config["columns"], config["inarow"]) != {size}:
        raise ValueError(f"This entry plays on {{RULES}} only.")
    marks = np.array([obs["board"]])
    boards = (marks == 1).astype(np.int8) - (marks == 2)
    legal = RULES.legal(boards)
    chances = (mask if MODEL.holds == "probabilities" else softmax)(MODEL.outputs(boards), legal)
    chances = sharpen(chances, GAMMA) if GAMMA else normalise(legal)
    return int(RULES.choice_of(sample(explore(chances, RANDOMNESS, legal), RNG)[0]))
"""


def to_entry(player: Player) -> bytes:
    rules, simulations = player.rules, player.lookahead
    if not (isinstance(player.base, Network) and rules.gravity) or rules.misere:
        raise ValueError(
            "A .py is a Kaggle ConnectX entry: a network for a board like connect-four. "
            f"{player.name} on {rules} is none. Export it as .json."
        )
    names = SOURCES + SEARCH * bool(simulations)
    sources = [(Path(__file__).parents[2] / name).read_text("utf-8") for name in names]
    network = _as_code(player.base if simulations else replace(player.base, value_network=None))
    agent = AGENT.format(
        rules=astuple(rules),
        size=astuple(rules)[:3],
        gamma=player.gamma,
        randomness=float(player.randomness),
        model=f"Lookahead({network}, {simulations})" if simulations else network,
    )
    code = re.sub(r"(?m)^from ttt_data\S* import (\([^)]*\)|.*)\n", "", "\n\n".join(sources))
    return f"{HEADER}\n{code}{agent}".encode()


def _as_code(network: Network) -> str:
    kind = network.activation, network.encoding, network.holds
    coach = network.value_network and _as_code(network.value_network)
    return f"Network(unpack({pack_layers(network)}), RULES, *{kind}, {coach})"
