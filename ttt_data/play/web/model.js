// The players, as in Python.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const gammaOf = (player) => (player.gamma === "inf" ? Infinity : player.gamma);

function normalise(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

const mask = (weights, allowed) => sharpen(weights, "probabilities", allowed, 1);

// A player as its .json has it, with the weights as numbers.
function withWeights(player) {
  const floats = (base64) => new Float32Array(bytesOf(base64).buffer);
  const read = (layers) => layers?.map(({ weights, biases }) => ({ weights: floats(weights), biases: floats(biases) }));
  return { ...player, layers: read(player.layers), coach: read(player.coach) };
}

const ACTIVATIONS = {
  relu: (value) => Math.max(value, 0),
  tanh: Math.tanh,
  logistic: (value) => (1 + Math.tanh(value / 2)) / 2,
  identity: (value) => value,
};

const oneHot = (board, first) => [first, -first].flatMap((side) => board.map((mark) => Number(mark === side)));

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

// The outputs of a player's network, or of its coach. Most inputs are 0, and are skipped.
function forward(rules, player, layers, board) {
  let signal = ENCODINGS[player.encoding](rules, board);
  layers.forEach(({ weights, biases }, depth) => {
    const inputs = depth ? signal.map(ACTIVATIONS[player.activation]) : signal;
    const [sums, units] = [Float64Array.from(biases), biases.length];
    for (let row = 0; row < inputs.length; row++) {
      const input = inputs[row];
      if (input) for (let unit = 0; unit < units; unit++) sums[unit] += input * weights[row * units + unit];
    }
    signal = sums;
  });
  return Array.from(signal);
}

// The levels easy and medium: win, block if it notices, and like lines and threats.
function byInstinct(rules, { noticed, eagerness }, board) {
  const [legal, mover] = [legalOf(rules, board), moverOf(board)];
  const [wins, blocks] = [mover, -mover].map((side) => winsOf(rules, board, side));
  const [completes, threatens] = [1, 2].map((gap) => openLines(rules, board, mover * (rules.line - gap)));
  const lines = (cell) => rules.lines.filter((line) => line.includes(cell)).length;
  const liking = board.map((_, cell) => (rules.misere ? Number(!completes[cell]) : lines(cell) * (1 + eagerness * threatens[cell])));
  const among = (...wishes) => mask(liking, wishes.find((wish) => wish.includes(true)));
  const [watchful, careless] = [among(wins, blocks, legal), among(wins, legal)];
  return watchful.map((chance, cell) => noticed * chance + (1 - noticed) * careless[cell]);
}

// One number per cell: logits, move values or probabilities, as player.holds says.
function outputsOf(rules, player, board) {
  if (player.instinct) return byInstinct(rules, player.instinct, board);
  return player.table ? player.table[textOf(board)] : forward(rules, player, player.layers, board);
}

// The outputs as probabilities of the legal moves, raised to the power gamma.
function sharpen(outputs, holds, legal, gamma, tolerance) {
  const logs = outputs.map((output, cell) => {
    if (!legal[cell]) return -Infinity;
    return holds === "probabilities" ? Math.log(output) : output;
  });
  const top = Math.max(...logs);
  if (gamma === 0 || top === -Infinity) return normalise(legal.map(Number));
  const weigh = (gap) => (gamma === Infinity ? Number(gap >= -tolerance) : Math.exp(gamma * gap));
  return normalise(logs.map((log) => weigh(log - top)));
}

// A player that searches goes by its `visits`. Give them if the search has been made already.
function probabilitiesOf(rules, player, board, gamma, tolerance, visits) {
  const legal = legalOf(rules, board);
  const outputs = player.search ? (visits ?? visitsOf(rules, player, board)) : outputsOf(rules, player, board);
  const chances = sharpen(outputs, player.search ? "probabilities" : player.holds, legal, gamma, tolerance);
  const uniform = normalise(legal.map(Number));
  return chances.map((chance, cell) => (1 - player.randomness) * chance + player.randomness * uniform[cell]);
}

function sample(chances, random) {
  let draw = random();
  const cell = chances.findIndex((chance) => (draw -= chance) < 0);
  return cell >= 0 ? cell : chances.indexOf(Math.max(...chances));
}
