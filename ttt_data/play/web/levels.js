// The rule-based players easy and medium, as in opponents/levels.py.
//
// This code plays them only on boards that are too large for a table of their moves.

/**
 * @typedef {object} Heuristic
 * @property {number} blockProbability How often it notices a threat, and blocks it.
 * @property {number} threatBonus How much more it likes a cell for each threat made there.
 */

/** Return the move probabilities of a player that wins if it can, and blocks if it notices. */
function winOrBlock(rules, heuristic, board) {
  const mover = moverOf(board);
  const legal = legalMask(rules, board);
  const wins = winningMask(rules, board, mover);
  const blocks = winningMask(rules, board, -mover);

  const weights = heuristicWeights(rules, heuristic, board);
  const ifNoticed = mask(weights, firstNonEmpty(wins, blocks, legal));
  const ifOverlooked = mask(weights, firstNonEmpty(wins, legal));

  const { blockProbability } = heuristic;
  return board.map(
    (_, cell) => blockProbability * ifNoticed[cell] + (1 - blockProbability) * ifOverlooked[cell],
  );
}

/** Return a weight for each cell, which is higher if it lies on many lines or makes a threat. */
function heuristicWeights(rules, heuristic, board) {
  const mover = moverOf(board);
  if (rules.misere) {
    // A full line loses, so any cell that completes none will do.
    const linesCompleted = countOpenLines(rules, board, mover, 1);
    return linesCompleted.map((count) => (count === 0 ? 1 : 0));
  }

  const threatsMade = countOpenLines(rules, board, mover, 2);
  return threatsMade.map((threats, cell) => {
    const linesThroughCell = rules.lines.filter((line) => line.includes(cell));
    return linesThroughCell.length * (1 + heuristic.threatBonus * threats);
  });
}

/** Return the first of these masks that allows any move. */
function firstNonEmpty(...masks) {
  return masks.find((allowed) => allowed.includes(true));
}
