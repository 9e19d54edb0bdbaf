"""An entry for Kaggle's ConnectX: one file that needs only NumPy.

It holds the package's own source for the rules and the network, so it cannot play differently.
"""

import re
from dataclasses import astuple
from pathlib import Path

from ttt_data.players.json_format import pack_layers
from ttt_data.players.player import Player

HEADER = "# A Kaggle ConnectX entry, written by ttt_data. Its last function plays."
SOURCES = ("game/rules.py", "game/encoding.py", "policy.py", "players/network.py")
AGENT = """
import base64


def unpack(layers):
    numbers = [[np.frombuffer(base64.b64decode(t), "<f4") for t in n.values()] for n in layers]
    return tuple((weights.reshape(-1, len(biases)), biases) for weights, biases in numbers)


RULES = Rules{rules}
GAMMA, RANDOMNESS, RNG = float("{gamma}"), {randomness}, np.random.default_rng()
MODEL = Network(unpack({layers}), RULES, *{kind})


def agent(obs, config):
    if (config["rows"], config["columns"], config["inarow"]) != {size}:
        raise ValueError(f"This entry plays on {{RULES}} only.")
    marks = np.array([obs["board"]])
    boards = (marks == 1).astype(np.int8) - (marks == 2)
    legal = RULES.legal(boards)
    chances = sharpen(softmax(MODEL.outputs(boards), legal), GAMMA) if GAMMA else normalise(legal)
    return int(RULES.choice_of(sample(explore(chances, RANDOMNESS, legal), RNG)[0]))
"""


def to_entry(player: Player) -> bytes:
    rules, network = player.rules, player.network
    if not (network and rules.gravity) or rules.misere:
        raise ValueError(
            "A .py is a Kaggle ConnectX entry: a network for a board like connect-four. "
            f"{player.name} on {rules} is none. Export it as .json."
        )
    sources = [(Path(__file__).parents[2] / name).read_text("utf-8") for name in SOURCES]
    agent = AGENT.format(
        rules=astuple(rules),
        size=astuple(rules)[:3],
        gamma=player.gamma,
        randomness=float(player.randomness),
        layers=pack_layers(network),
        kind=(network.activation, network.encoding, network.holds),
    )
    code = re.sub(r"(?m)^from ttt_data\S* import (\([^)]*\)|.*)\n", "", "\n\n".join(sources))
    return f"{HEADER}\n{code}{agent}".encode()
