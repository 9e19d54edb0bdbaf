// The search behind a player, step for step as in Python, but on one board. Values are for the mover.

const bestOf = (items, score) => items.reduce((best, item) => (score(item) > score(best) ? item : best));

// Who wins if the model plays its favourite move for both sides.
function finish(rules, player, board) {
  const [outputs, legal] = [outputsOf(rules, player, board), legalOf(rules, board)];
  const after = place(board, bestOf([...board.keys()].filter((cell) => legal[cell]), (cell) => outputs[cell]));
  return winnerOf(rules, after) ?? finish(rules, player, after);
}

// An unfinished board, with what it is worth and an edge for each move.
function nodeOf(rules, player, board) {
  const [outputs, legal] = [outputsOf(rules, player, board), legalOf(rules, board)];
  const cells = [...board.keys()].filter((cell) => legal[cell]).sort((a, b) => choiceOf(rules, a) - choiceOf(rules, b));
  const priors = sharpen(outputs, player.holds, legal, player.search.softening);
  let value;
  if (player.coach) [value] = forward(rules, player, player.coach, board);
  else if (player.holds === "values") value = Math.max(...cells.map((cell) => outputs[cell]));
  else value = finish(rules, player, board) * moverOf(board);
  value = Math.min(Math.max(value, -1), 1);
  return { board, value, edges: cells.map((cell) => ({ cell, prior: priors[cell], visits: 0, mean: value, proved: false })) };
}

const isSettled = ({ edges }) => edges.every(({ proved }) => proved) || edges.some(({ proved, mean }) => proved && mean > 0);

// Select an edge, go on down or expand it, and back the value up. Gives that value.
function simulate(rules, player, node) {
  const { discount, curiosity } = player.search;
  const patience = Math.sqrt(1 + sum(node.edges.map(({ visits }) => visits)));
  const score = ({ proved, mean, prior, visits }) =>
    proved && mean < 0 ? -Infinity : mean + (curiosity * prior * patience) / (1 + visits);
  const edge = bestOf(node.edges, score);
  let value = 0; // of a proved draw
  if (edge.child && !edge.proved) value = -discount * simulate(rules, player, edge.child);
  else if (!edge.proved) {
    const after = place(node.board, edge.cell);
    const winner = winnerOf(rules, after);
    if (winner === null) edge.child = nodeOf(rules, player, after);
    value = edge.child ? -discount * edge.child.value : winner * moverOf(node.board);
    edge.proved = !edge.child;
  }
  edge.visits += 1;
  edge.mean = edge.proved ? value : edge.mean + (value - edge.mean) / edge.visits;
  if (edge.child && isSettled(edge.child)) {
    edge.mean = -discount * Math.max(...edge.child.edges.filter(({ proved }) => proved).map(({ mean }) => mean));
    edge.proved = true;
  }
  return value;
}

// Pauses after each simulation, so that a page can stay alive. Its last value is the visits by cell.
function* searchOf(rules, player, board) {
  const [root, wins] = [nodeOf(rules, player, board), winsOf(rules, board, moverOf(board))];
  for (const edge of root.edges) if (wins[edge.cell]) Object.assign(edge, { mean: 1, proved: true });
  for (let done = 0; done < player.lookahead && !isSettled(root); done++) {
    simulate(rules, player, root);
    yield;
  }
  const known = ({ proved, mean }) => (proved ? mean : 0);
  const [best, visits] = [Math.max(...root.edges.map(known)), board.map(() => 0)];
  for (const edge of root.edges) if (known(edge) === best) visits[edge.cell] = edge.visits + edge.prior + 1e-9;
  yield visits;
}

const visitsOf = (rules, player, board) => [...searchOf(rules, player, board)].at(-1);
