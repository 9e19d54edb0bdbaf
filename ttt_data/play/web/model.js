// The rules and the players, as in Python. A board is an array of +1 (X), -1 (O) and 0.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const moverOf = (board) => (sum(board) === 0 ? 1 : -1);
const textOf = (board) => board.map((mark) => "O.X"[mark + 1]).join("");
const gammaOf = (player) => (player.gamma === "inf" ? Infinity : player.gamma);

function normalise(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

async function unpack(data) {
  const stream = new Blob([bytesOf(data)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const setup = await new Response(stream).json();
  for (const layer of setup.players.flatMap((player) => player.layers ?? [])) {
    layer.weights = new Float32Array(bytesOf(layer.weights).buffer);
    layer.biases = new Float32Array(bytesOf(layer.biases).buffer);
  }
  return setup;
}

const ACTIVATIONS = {
  relu: (value) => Math.max(value, 0),
  tanh: Math.tanh,
  logistic: (value) => (1 + Math.tanh(value / 2)) / 2,
  identity: (value) => value,
};

// One number per cell: logits, move values or probabilities, as player.holds says.
function outputsOf(player, board) {
  if (player.table) return player.table[textOf(board)];
  const first = player.encoding === "mover-opponent" ? moverOf(board) : 1;
  let signal = [first, -first].flatMap((side) => board.map((mark) => Number(mark === side)));
  player.layers.forEach(({ weights, biases }, depth) => {
    const inputs = depth ? signal.map(ACTIVATIONS[player.activation]) : signal;
    signal = Array.from(biases, (bias, unit) =>
      inputs.reduce((total, input, row) => total + input * weights[row * biases.length + unit], bias),
    );
  });
  return signal;
}

function probabilitiesOf(player, board, gamma, tolerance) {
  const uniform = normalise(board.map((mark) => Number(mark === 0)));
  const logs = outputsOf(player, board).map((output, cell) => {
    if (board[cell]) return -Infinity;
    return player.holds === "probabilities" ? Math.log(output) : output;
  });
  const top = Math.max(...logs);
  if (gamma === 0 || top === -Infinity) return uniform;
  const weigh = (gap) => (gamma === Infinity ? Number(gap >= -tolerance) : Math.exp(gamma * gap));
  return normalise(logs.map((log) => weigh(log - top))).map(
    (chance, cell) => (1 - player.randomness) * chance + player.randomness * uniform[cell],
  );
}

function sample(chances) {
  let draw = Math.random();
  const cell = chances.findIndex((chance) => (draw -= chance) < 0);
  return cell >= 0 ? cell : chances.indexOf(Math.max(...chances));
}

function winningLine(board, lines) {
  return lines.find((line) => Math.abs(sum(line.map((cell) => board[cell]))) === line.length);
}

// What a move leads to with best play, for the one who makes it: 1 wins, 0 draws, -1 loses.
function resultOf(board, cell, lines, known) {
  const after = board.map((mark, other) => (other === cell ? moverOf(board) : mark));
  const key = textOf(after);
  if (!known.has(key)) {
    const free = [...after.keys()].filter((reply) => !after[reply]);
    if (winningLine(after, lines)) known.set(key, 1);
    else if (!free.length) known.set(key, 0);
    else known.set(key, -Math.max(...free.map((reply) => resultOf(after, reply, lines, known))));
  }
  return known.get(key);
}
