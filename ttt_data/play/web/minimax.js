// Minimax, for the hints that say which moves win, draw or lose.

/**
 * Return, for each cell, the minimax result of moving there, or null if that move is illegal.
 *
 * `cache` is a Map that keeps the results by board, so that each board is solved only once.
 */
function minimaxResults(rules, board, cache) {
  const results = board.map(() => null);
  for (const cell of legalMoves(rules, board)) {
    results[cell] = minimaxResult(rules, board, cell, cache);
  }
  return results;
}

/** Return what a move leads to with best play, for the side that makes it: WIN, DRAW or LOSS. */
function minimaxResult(rules, board, cell, cache) {
  const after = place(board, cell);
  const key = boardText(after);

  if (!cache.has(key)) {
    const winner = winnerOf(rules, after);
    if (winner === null) {
      cache.set(key, -bestResult(rules, after, cache)); // the opponent's win is our loss
    } else {
      cache.set(key, winner * moverOf(board));
    }
  }
  return cache.get(key);
}

/** Return the best result that the mover can force on an unfinished board. */
function bestResult(rules, board, cache) {
  let best = LOSS;
  for (const cell of legalMoves(rules, board)) {
    best = Math.max(best, minimaxResult(rules, board, cell, cache));
    if (best === WIN) {
      break;
    }
  }
  return best;
}
