// A trained multilayer perceptron, as in players/network.py.

/**
 * @typedef {object} Network
 * @property {{weights: Float32Array, biases: Float32Array}[]} layers The weights are a matrix of
 *   shape (inputs, units), stored row by row. There is one bias for each unit.
 * @property {string} activation A key of ACTIVATIONS.
 * @property {string} encoding A key of ENCODINGS.
 */

const ACTIVATIONS = {
  relu: (value) => Math.max(value, 0),
  tanh: Math.tanh,
  logistic: (value) => (1 + Math.tanh(value / 2)) / 2,
  identity: (value) => value,
};

/** Return the bytes that a base64 text stands for. */
function decodeBytes(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

/** Return the 32-bit floats that a base64 text stands for. */
function decodeFloats(base64) {
  return new Float32Array(decodeBytes(base64).buffer);
}

/** Return the Network for layers as a .json file holds them, or null if there are none. */
function loadNetwork(savedLayers, activation, encoding) {
  if (!savedLayers) {
    return null;
  }
  const layers = savedLayers.map((layer) => ({
    weights: decodeFloats(layer.weights),
    biases: decodeFloats(layer.biases),
  }));
  return { layers, activation, encoding };
}

/** Return the outputs of one layer before its activation: inputs times weights, plus biases. */
function applyLayer({ weights, biases }, inputs) {
  const unitCount = biases.length;
  const sums = Float64Array.from(biases);

  for (let row = 0; row < inputs.length; row++) {
    const input = inputs[row];
    if (!input) {
      continue; // most inputs are 0, so this saves most of the work
    }
    for (let unit = 0; unit < unitCount; unit++) {
      sums[unit] += input * weights[row * unitCount + unit];
    }
  }
  return sums;
}

/** Return a network's outputs for one board. The last layer has no activation. */
function forward(rules, network, board) {
  const encode = ENCODINGS[network.encoding];
  const activate = ACTIVATIONS[network.activation];
  const [firstLayer, ...laterLayers] = network.layers;

  let sums = applyLayer(firstLayer, encode(rules, board));
  for (const layer of laterLayers) {
    sums = applyLayer(layer, sums.map(activate));
  }
  return Array.from(sums);
}
