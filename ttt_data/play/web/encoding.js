// How a board becomes a network's inputs, as in game/encoding.py.

const ENCODINGS = {
  "x-o": (rules, board) => oneHot(board, X),
  "mover-opponent": (rules, board) => oneHot(board, moverOf(board)),
  signed: (rules, board) => board,
  lines: encodeWithLines,
};

/** Return one input per cell for the marks of `firstSide`, then one per cell for the other's. */
function oneHot(board, firstSide) {
  const firstMarks = board.map((mark) => Number(mark === firstSide));
  const secondMarks = board.map((mark) => Number(mark === -firstSide));
  return firstMarks.concat(secondMarks);
}

/** Return the marks, then for each cell the lines that either side could fill in 1 or 2 moves. */
function encodeWithLines(rules, board) {
  const mover = moverOf(board);
  const lineCounts = [];
  for (const gap of [1, 2]) {
    lineCounts.push(countOpenLines(rules, board, mover, gap));
    lineCounts.push(countOpenLines(rules, board, -mover, gap));
  }

  const inputs = oneHot(board, mover).concat(...lineCounts);
  if (rules.gravity) {
    return inputs.concat(encodeColumns(rules, board, lineCounts));
  }
  return inputs;
}

/** Return the line counts where each column's next marks would land, then each column's parity. */
function encodeColumns(rules, board, lineCounts) {
  const emptyCounts = countEmptyByColumn(rules, board);

  const inputs = [];
  for (const counts of lineCounts) {
    for (let level = 1; level <= rules.levels; level++) {
      for (let column = 0; column < rules.columns; column++) {
        const row = emptyCounts[column] - level; // negative above the top of the board
        const cell = row * rules.columns + column;
        inputs.push(row >= 0 ? counts[cell] : 0);
      }
    }
  }

  const parities = emptyCounts.map((count) => count % 2);
  return inputs.concat(parities);
}

/** Return the number of empty cells in each column. */
function countEmptyByColumn(rules, board) {
  const counts = Array(rules.columns).fill(0);
  board.forEach((mark, cell) => {
    if (mark === EMPTY) {
      counts[cell % rules.columns] += 1;
    }
  });
  return counts;
}
