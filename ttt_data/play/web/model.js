// The players, as in Python.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const gammaOf = (player) => (player.gamma === "inf" ? Infinity : player.gamma);

function normalise(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

// A player as its .json has it, with the weights as numbers.
function withWeights(player) {
  const floats = (base64) => new Float32Array(bytesOf(base64).buffer);
  const layers = player.layers?.map(({ weights, biases }) => ({ weights: floats(weights), biases: floats(biases) }));
  return { ...player, layers };
}

const ACTIVATIONS = {
  relu: (value) => Math.max(value, 0),
  tanh: Math.tanh,
  logistic: (value) => (1 + Math.tanh(value / 2)) / 2,
  identity: (value) => value,
};

const oneHot = (board, first) => [first, -first].flatMap((side) => board.map((mark) => Number(mark === side)));

// Per empty cell, the lines through it that have this sum.
function openLines(rules, board, wanted) {
  const counts = board.map(() => 0);
  for (const line of rules.lines) {
    if (lineSum(board, line) === wanted) for (const cell of line) counts[cell] += board[cell] ? 0 : 1;
  }
  return counts;
}

function withLines(rules, board) {
  const mover = moverOf(board);
  const counts = [1, 2].flatMap((gap) => [mover, -mover].map((side) => openLines(rules, board, side * (rules.line - gap))));
  const inputs = [...oneHot(board, mover), ...counts.flat()];
  if (!rules.gravity) return inputs;
  const room = Array(rules.columns).fill(0);
  board.forEach((mark, cell) => (room[cell % rules.columns] += mark ? 0 : 1));
  for (const count of counts) {
    for (let level = 1; level <= rules.levels; level++) {
      inputs.push(...room.map((free, column) => count[(free - level) * rules.columns + column] ?? 0));
    }
  }
  return [...inputs, ...room.map((free) => free % 2)];
}

const ENCODINGS = {
  "x-o": (rules, board) => oneHot(board, 1),
  "mover-opponent": (rules, board) => oneHot(board, moverOf(board)),
  signed: (rules, board) => board,
  lines: withLines,
};

// One number per cell: logits, move values or probabilities, as player.holds says.
function outputsOf(rules, player, board) {
  if (player.table) return player.table[textOf(board)];
  let signal = ENCODINGS[player.encoding](rules, board);
  player.layers.forEach(({ weights, biases }, depth) => {
    const inputs = depth ? signal.map(ACTIVATIONS[player.activation]) : signal;
    signal = Array.from(biases, (bias, unit) =>
      inputs.reduce((total, input, row) => total + input * weights[row * biases.length + unit], bias),
    );
  });
  return signal;
}

function probabilitiesOf(rules, player, board, gamma, tolerance) {
  const legal = legalOf(rules, board);
  const uniform = normalise(legal.map(Number));
  const logs = outputsOf(rules, player, board).map((output, cell) => {
    if (!legal[cell]) return -Infinity;
    return player.holds === "probabilities" ? Math.log(output) : output;
  });
  const top = Math.max(...logs);
  if (gamma === 0 || top === -Infinity) return uniform;
  const weigh = (gap) => (gamma === Infinity ? Number(gap >= -tolerance) : Math.exp(gamma * gap));
  return normalise(logs.map((log) => weigh(log - top))).map(
    (chance, cell) => (1 - player.randomness) * chance + player.randomness * uniform[cell],
  );
}

function sample(chances, random) {
  let draw = random();
  const cell = chances.findIndex((chance) => (draw -= chance) < 0);
  return cell >= 0 ? cell : chances.indexOf(Math.max(...chances));
}
