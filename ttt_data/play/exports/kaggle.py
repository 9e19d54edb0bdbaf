"""An entry for Kaggle's ConnectX: one Python file that needs only NumPy.

It holds the package's own source for the rules and the player, so it cannot play differently.
"""

import re
from pathlib import Path
from string import Template

from ttt_data.players.json_format import export_advice
from ttt_data.players.json_models import pack_layers
from ttt_data.players.network import Network
from ttt_data.players.player import Player

# By this line an earlier entry is recognised, so it must not change.
FIRST_LINE = "# A Kaggle ConnectX entry, written by ttt_data. Its last function plays."

PACKAGE_FOLDER = Path(__file__).parents[2]
# The files that are copied into an entry. Each comes after those that it imports.
NETWORK_SOURCES = (
    "system/checks.py",
    "game/rules.py",
    "game/encoding.py",
    "policy.py",
    "players/network.py",
)
SEARCH_SOURCES = (
    "game/sizes.py",
    "selfplay/tree_search.py",
    "players/lookahead.py",
)
# An import from this package, either in brackets over several lines or on one line.
PACKAGE_IMPORT = re.compile(r"^from ttt_data\S* import (\([^)]*\)|.*)\n", flags=re.MULTILINE)

# The end of an entry. It uses the names that the copied files define.
AGENT_TEMPLATE = Template('''

# The code above is copied from ttt_data. The rest is this player's own.

import base64


def decode_floats(text):
    """Return the little-endian float32 numbers that a base64 text stands for."""
    return np.frombuffer(base64.b64decode(text), dtype="<f4")


def decode_layers(saved_layers):
    """Return each layer's weights, of shape (inputs, units), and biases, of shape (units,)."""
    layers = []
    for layer in saved_layers:
        biases = decode_floats(layer["biases"])
        weights = decode_floats(layer["weights"]).reshape(-1, len(biases))
        layers.append((weights, biases))
    return tuple(layers)


RULES = Rules.parse("$rules")
GAMMA = float("$gamma")  # the power to which the probabilities are raised; inf is greedy
RANDOMNESS = $randomness  # the share of moves that are made at random
RNG = np.random.default_rng()

MODEL = $model


def move_probabilities(boards):
    """Return the probability of each move. Both arrays have shape (boards, cells)."""
    legal = RULES.legal(boards)
    outputs = MODEL.outputs(boards)
    if GAMMA == 0:
        probabilities = normalise(legal)
    elif MODEL.holds == "probabilities":
        probabilities = sharpen(mask(outputs, legal), GAMMA)
    else:
        probabilities = sharpen(softmax(outputs, legal), GAMMA)
    return explore(probabilities, RANDOMNESS, legal)


def agent(obs, config):
    """Return the column to play, counted from 0. Kaggle calls this function for each move."""
    size = (config["rows"], config["columns"], config["inarow"])
    if size != (RULES.rows, RULES.columns, RULES.line):
        raise ValueError(f"This entry plays on {RULES} only.")

    # Kaggle writes 1 for the first player and 2 for the second. The model knows them as 1 and -1.
    marks = np.array([obs["board"]])
    boards = np.zeros(marks.shape, dtype=np.int8)
    boards[marks == 1] = X
    boards[marks == 2] = O

    [cell] = sample(move_probabilities(boards), RNG)
    return int(RULES.choice_of(cell))
''')

NETWORK_TEMPLATE = Template("""\
Network(
    layers=decode_layers($layers),
    rules=RULES,
    activation=$activation,
    encoding=$encoding,
    holds=$holds,
    value_network=$value_network,
)""")


def to_entry(player: Player) -> bytes:
    """Return the content of a .py file that plays as the player does, on Kaggle."""
    rules = player.rules
    is_connect_x = rules.gravity and not rules.misere
    if not (is_connect_x and isinstance(player.base, Network)):
        raise ValueError(
            "A .py is a Kaggle ConnectX entry: a network for a board like connect-four. "
            f"{player.name} on {rules} is none. {export_advice(player)}"
        )

    agent_code = AGENT_TEMPLATE.substitute(
        rules=rules,
        gamma=player.gamma,
        randomness=float(player.randomness),
        model=_model_code(player),
    )
    return f"{FIRST_LINE}\n{_package_code(player)}{agent_code}".encode()


def check_replaceable(path: Path) -> None:
    """Refuse to write an entry over a file that is not an earlier entry."""
    if path.is_file() and not path.read_bytes().startswith(FIRST_LINE.encode()):
        raise ValueError(f"{path} holds other code, which would be lost. Choose another name.")


def _package_code(player: Player) -> str:
    """Return the package's files that the player needs, without their imports of each other."""
    names = list(NETWORK_SOURCES)
    if player.lookahead:
        names.extend(SEARCH_SOURCES)
    sources = [(PACKAGE_FOLDER / name).read_text(encoding="utf-8") for name in names]
    return PACKAGE_IMPORT.sub("", "\n\n".join(sources))


def _model_code(player: Player) -> str:
    """Return the Python expression that makes its model: a network, or a search that it guides."""
    network = player.base
    if not player.lookahead:  # only a search needs the value network
        return _network_code(network)

    settings = f"simulations={player.lookahead}, margin={float(player.model.margin)}"
    return f"Lookahead({_network_code(network, network.value_network)}, {settings})"


def _network_code(network: Network, value_network: Network | None = None) -> str:
    """Return the Python expression that makes a network."""
    value_code = _network_code(value_network) if value_network else "None"
    return NETWORK_TEMPLATE.substitute(
        layers=pack_layers(network),
        activation=repr(network.activation),
        encoding=repr(network.encoding),
        holds=repr(network.holds),
        value_network=value_code,
    )
