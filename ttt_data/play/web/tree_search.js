// Monte Carlo tree search with the PUCT rule, as in AlphaZero (Silver et al., 2018).
//
// It follows selfplay/tree_search.py and players/lookahead.py step for step, but on one board.
// Every value is from -1 to 1, and is for the side that is to move.

/**
 * @typedef {object} SearchSettings
 * @property {number} simulations The most simulations that it runs for one move.
 * @property {number} cPuct How strongly it explores the moves that it has seldom tried.
 * @property {number} discount Shrinks a value with each move, so that a quick win is the best.
 * @property {number} margin If not 0, it plays the moves whose values are this close to the best.
 * @property {number} firstMoveMargin Takes that margin's place on each side's first move.
 * @property {number} priorGamma Flattens the model's probabilities, which are too confident.
 */

/**
 * @typedef {object} TreeNode An unfinished board.
 * @property {number[]} board
 * @property {number} value The first estimate of what it is worth.
 * @property {Edge[]} edges One for each legal move.
 */

/**
 * @typedef {object} Edge A move from a node.
 * @property {number} cell
 * @property {number} prior The probability that the model gives it: P(s, a).
 * @property {number} visitCount The number of simulations that went through it: N(s, a).
 * @property {number} meanValue The mean of their values: Q(s, a).
 * @property {boolean} isProved Whether `meanValue` is certain, and not an estimate.
 * @property {?TreeNode} child The node that it leads to, once that has been made.
 */

const MIN_VISIT_WEIGHT = 1e-9; // keeps a move possible that has no visits and a prior of 0

/** A search from one board. It advances one simulation at a time, so that a page can pause it. */
class TreeSearch {
  /** Make the root of the tree. */
  constructor(player, board) {
    this.player = player;
    this.root = makeNode(player, board);
    this.simulationsRun = 0;

    if (player.search.margin) {
      // Equal priors, so that each good move is tried enough to be valued.
      for (const edge of this.root.edges) {
        edge.prior = 1 / this.root.edges.length;
      }
    }

    // Prove the wins in one move at once, so that none is ever passed up.
    const wins = winningMask(player.rules, board, moverOf(board));
    for (const edge of this.root.edges) {
      if (wins[edge.cell]) {
        edge.meanValue = WIN;
        edge.isProved = true;
      }
    }
  }

  /** Return whether the simulations are used up, or the root's value is certain. */
  isFinished() {
    return this.simulationsRun >= this.player.search.simulations || isSolved(this.root);
  }

  /** Run one more simulation. */
  step() {
    simulate(this.player, this.root);
    this.simulationsRun += 1;
  }

  /**
   * Return a weight for each cell, with 0 for the moves that a proof shows to be worse.
   *
   * A weight is about the number of visits. With a margin, it falls instead from 1 for the best
   * value to 0 at that margin below. On a side's first move, all the good moves weigh the same.
   */
  weights() {
    const { margin, firstMoveMargin } = this.player.search;
    const bestProved = Math.max(...this.root.edges.map(provedValue));
    const allowed = this.root.edges.filter((edge) => provedValue(edge) === bestProved);
    const bestValue = Math.max(...allowed.map((edge) => edge.meanValue));
    const isFirstMove = this.root.board.filter((mark) => mark !== EMPTY).length < 2;

    const weights = this.root.board.map(() => 0);
    for (const edge of allowed) {
      const gap = bestValue - edge.meanValue;
      if (margin && isFirstMove) {
        weights[edge.cell] = gap < firstMoveMargin ? 1 : 0;
      } else if (margin) {
        weights[edge.cell] = Math.max(1 - gap / margin, 0);
      } else {
        weights[edge.cell] = edge.visitCount + edge.prior + MIN_VISIT_WEIGHT; // priors break ties
      }
    }
    return weights;
  }
}

/** Run a whole search without a pause, and return its weight for each cell. */
function runSearch(player, board) {
  const search = new TreeSearch(player, board);
  while (!search.isFinished()) {
    search.step();
  }
  return search.weights();
}

/** Go down from a node to a leaf, back up the value found there, and return that value. */
function simulate(player, node) {
  const { cPuct, discount } = player.search;
  const edge = selectEdge(node, cPuct);

  let value;
  if (edge.isProved) {
    value = DRAW; // a proved loss is never selected, and a proved win ends the search of its node
  } else if (edge.child) {
    value = -discount * simulate(player, edge.child); // the child's mover is the opponent
  } else {
    value = expand(player, node, edge);
  }

  backUp(edge, value);
  if (edge.child && isSolved(edge.child)) {
    prove(edge, discount);
  }
  return value;
}

/** Return the edge with the highest PUCT score: its mean value plus a bonus for exploring. */
function selectEdge(node, cPuct) {
  const totalVisits = sum(node.edges.map((edge) => edge.visitCount));
  const sqrtVisits = Math.sqrt(1 + totalVisits);

  return maxBy(node.edges, (edge) => {
    const isProvedLoss = edge.isProved && edge.meanValue < 0;
    if (isProvedLoss) {
      return -Infinity;
    }
    const bonus = (cPuct * edge.prior * sqrtVisits) / (1 + edge.visitCount);
    return edge.meanValue + bonus;
  });
}

/** Try an edge's move for the first time, and return what it seems to be worth. */
function expand(player, node, edge) {
  const after = place(node.board, edge.cell);
  const winner = winnerOf(player.rules, after);
  if (winner !== null) {
    edge.isProved = true;
    return winner * moverOf(node.board);
  }

  edge.child = makeNode(player, after);
  return -player.search.discount * edge.child.value;
}

/** Count a visit to an edge, and add the value to its running mean. */
function backUp(edge, value) {
  edge.visitCount += 1;
  if (edge.isProved) {
    edge.meanValue = value;
  } else {
    edge.meanValue += (value - edge.meanValue) / edge.visitCount;
  }
}

/** Give its certain value to an edge whose child is solved. */
function prove(edge, discount) {
  const provedReplies = edge.child.edges.filter((reply) => reply.isProved);
  const bestReplyValue = Math.max(...provedReplies.map((reply) => reply.meanValue));
  edge.meanValue = -discount * bestReplyValue;
  edge.isProved = true;
}

/** Return whether a node's value is certain: one move is proved to win, or all are proved. */
function isSolved(node) {
  const hasProvedWin = node.edges.some((edge) => edge.isProved && edge.meanValue > 0);
  return hasProvedWin || node.edges.every((edge) => edge.isProved);
}

/** Return the value of an edge if it is proved, and otherwise that of a draw. */
function provedValue(edge) {
  return edge.isProved ? edge.meanValue : DRAW;
}

/** Return a TreeNode for an unfinished board, with the priors and the value of the model. */
function makeNode(player, board) {
  const { rules, search } = player;
  const outputs = modelOutputs(player, board);
  const logits = outputsToLogits(player, outputs);
  const priors = softmax(logits, legalMask(rules, board), search.priorGamma);

  const estimate = estimateValue(player, board, outputs);
  const value = Math.min(Math.max(estimate, LOSS), WIN);

  // Under gravity this orders the moves by column, so that ties fall as they do in Python.
  const cells = legalMoves(rules, board);
  cells.sort((first, second) => numberOf(rules, first) - numberOf(rules, second));

  const edges = cells.map((cell) => ({
    cell,
    prior: priors[cell],
    visitCount: 0,
    meanValue: value, // until it is tried, a move is taken to be as good as its position
    isProved: false,
    child: null,
  }));
  return { board, value, edges };
}

/** Return what a board is worth to its mover. `outputs` are those of the model on that board. */
function estimateValue(player, board, outputs) {
  if (player.valueNetwork) {
    const [value] = forward(player.rules, player.valueNetwork, board);
    return value;
  }
  if (player.holds === "values") {
    const moveValues = legalMoves(player.rules, board).map((cell) => outputs[cell]);
    return Math.max(...moveValues);
  }
  return greedyRollout(player, board) * moverOf(board);
}

/** Return who wins if the model plays its favourite move for both sides: X, O or DRAW. */
function greedyRollout(player, start) {
  let board = start;
  let winner = null;
  while (winner === null) {
    const outputs = modelOutputs(player, board);
    const favourite = maxBy(legalMoves(player.rules, board), (cell) => outputs[cell]);
    board = place(board, favourite);
    winner = winnerOf(player.rules, board);
  }
  return winner;
}
