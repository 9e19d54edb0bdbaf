// The hidden units of a small network: their weights, their outputs, and switching them off.
//
// Units are numbered from 0, also on the page, so that they match those of `plot_units`.

const MAX_UNITS_DRAWN = 32;
const MAX_CELLS_DRAWN = 9; // on a larger board the pictures are too small, and strength.js is slow

// The boards into which each encoding's inputs divide. Those of "lines" are too many to draw.
const INPUT_BOARD_NAMES = {
  "x-o": ["X's marks", "O's marks"],
  "mover-opponent": ["Mover's marks", "Other's marks"],
  signed: ["X is 1, O is -1"],
};

/** Return whether a player's moves come straight from a network that is small enough to draw. */
function canLookInside({ rules, policyNetwork: network, search }) {
  if (!network || search || rules.gravity) {
    return false;
  }
  const hasOneHiddenLayer = network.layers.length === 2;
  const hasFewUnits = countUnits(network) <= MAX_UNITS_DRAWN;
  const hasFewCells = rules.rows * rules.columns <= MAX_CELLS_DRAWN;
  return hasOneHiddenLayer && hasFewUnits && hasFewCells && network.encoding in INPUT_BOARD_NAMES;
}

/** Return the number of units in a network's first layer. */
function countUnits(network) {
  return network.layers[0].biases.length;
}

/** Return the weights into a unit, as one array of cells for each board of inputs. */
function weightsInto(rules, network, unit) {
  const cellCount = rules.rows * rules.columns;
  const unitCount = countUnits(network);
  const column = network.layers[0].weights.filter((_, index) => index % unitCount === unit);
  return INPUT_BOARD_NAMES[network.encoding].map((_, board) =>
    Array.from(column.slice(board * cellCount, (board + 1) * cellCount)),
  );
}

/** Return the weight from a unit to each cell's output. */
function weightsOutOf(network, unit) {
  const { weights, biases } = network.layers[1];
  const cellCount = biases.length;
  return Array.from(weights.slice(unit * cellCount, (unit + 1) * cellCount));
}

/** Return each hidden unit's sum for a board: its inputs times their weights, plus its bias. */
function unitSums(rules, network, board) {
  const inputs = ENCODINGS[network.encoding](rules, board);
  return applyLayer(network.layers[0], inputs);
}

/** Return each hidden unit's output for a board. That of a unit in `unitsOff` is 0. */
function unitOutputs(rules, network, board, unitsOff) {
  const sums = unitSums(rules, network, board);
  const activate = ACTIVATIONS[network.activation];
  return Array.from(sums, (total, unit) => (unitsOff.includes(unit) ? 0 : activate(total)));
}

/** Return a copy of a player in which these hidden units are switched off. */
function withUnitsOff(player, unitsOff) {
  const [hiddenLayer, outputLayer] = player.policyNetwork.layers;
  const cellCount = outputLayer.biases.length;

  // To the next layer, weights of 0 are the same as an output of 0.
  const weights = outputLayer.weights.slice();
  for (const unit of unitsOff) {
    weights.fill(0, unit * cellCount, (unit + 1) * cellCount);
  }

  const layers = [hiddenLayer, { ...outputLayer, weights }];
  const policyNetwork = { ...player.policyNetwork, layers };
  return { ...player, name: `Damaged ${player.name}`, policyNetwork };
}
