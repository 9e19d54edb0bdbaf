// The rules of the game, as in game/rules.py. No other script knows what is legal or who has won.
//
// A board is an array with one mark for each cell, row by row. X always begins.

/**
 * @typedef {object} Rules
 * @property {string} name Such as "3x3x3".
 * @property {number} rows
 * @property {number} columns
 * @property {number} line How many marks in a row end the game.
 * @property {number[][]} lines The cells of every line of that length.
 * @property {boolean} misere Whether a full line loses instead of winning.
 * @property {boolean} gravity Whether a mark falls to the lowest empty cell of its column.
 * @property {number} levels How many empty cells of each column the "lines" encoding looks at.
 */

const X = 1;
const O = -1;
const EMPTY = 0;

// The result of a game for one side.
const WIN = 1;
const DRAW = 0;
const LOSS = -1;

/** Return the sum of an array of numbers. */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Return who is to move: X if both have as many marks, and otherwise O. */
function moverOf(board) {
  return sum(board) === 0 ? X : O;
}

/** Return who makes the move with this number. The first move of a game is ply 0. */
function moverAt(ply) {
  return ply % 2 === 0 ? X : O;
}

/** Return the letter of a mark: "X", "O", or "." for an empty cell. */
function letterOf(mark) {
  if (mark === EMPTY) {
    return ".";
  }
  return mark === X ? "X" : "O";
}

/** Return a board as text, such as "XX.OO....". */
function boardText(board) {
  return board.map(letterOf).join("");
}

/** Return a copy of the board, with the mover's mark on this cell. */
function place(board, cell) {
  const after = board.slice();
  after[cell] = moverOf(board);
  return after;
}

/** Return whether gravity would pull a mark further down than this cell. */
function isUnsupported(rules, board, cell) {
  const cellBelow = cell + rules.columns;
  return rules.gravity && board[cellBelow] === EMPTY;
}

/** Return, for each cell, whether the next mark may go there. */
function legalMask(rules, board) {
  return board.map((mark, cell) => mark === EMPTY && !isUnsupported(rules, board, cell));
}

/** Return the cells where the next mark may go, in ascending order. */
function legalMoves(rules, board) {
  const legal = legalMask(rules, board);
  const allCells = Array.from(board.keys());
  return allCells.filter((cell) => legal[cell]);
}

/** Return whether the sides have taken turns, and no mark hangs in the air. */
function isPossible(rules, board) {
  const leadOfX = sum(board);
  if (leadOfX !== 0 && leadOfX !== 1) {
    return false;
  }
  return board.every((mark, cell) => mark === EMPTY || !isUnsupported(rules, board, cell));
}

/** Return the number of X's marks on a line, minus the number of O's. */
function lineSum(board, line) {
  return line.reduce((total, cell) => total + board[cell], 0);
}

/** Return the lines that one side has filled. */
function fullLines(rules, board) {
  return rules.lines.filter((line) => Math.abs(lineSum(board, line)) === rules.line);
}

/** Return X or O if that side has won, DRAW for a draw, and null while the game goes on. */
function winnerOf(rules, board) {
  const [line] = fullLines(rules, board);
  if (line) {
    const owner = board[line[0]];
    return rules.misere ? -owner : owner;
  }
  return board.includes(EMPTY) ? null : DRAW;
}

/** Return, for each empty cell, how many lines through it `side` could fill in `gap` moves. */
function countOpenLines(rules, board, side, gap) {
  // For a gap of 1 or 2, a line with an empty cell has this sum only if it is not blocked.
  const openSum = side * (rules.line - gap);
  const counts = board.map(() => 0);

  for (const line of rules.lines) {
    if (lineSum(board, line) !== openSum) {
      continue;
    }
    for (const cell of line) {
      if (board[cell] === EMPTY) {
        counts[cell] += 1;
      }
    }
  }
  return counts;
}

/** Return, for each cell, whether `side` would win at once by playing there. */
function winningMask(rules, board, side) {
  if (rules.misere) {
    return board.map(() => false);
  }
  const legal = legalMask(rules, board);
  const linesCompleted = countOpenLines(rules, board, side, 1);
  return legal.map((isLegal, cell) => isLegal && linesCompleted[cell] > 0);
}

/** Return the word for what a person chooses: a square, or under gravity a column. */
function moveNoun(rules) {
  return rules.gravity ? "column" : "square";
}

/** Return the number of a cell's square, or under gravity of its column. Both count from 1. */
function numberOf(rules, cell) {
  const index = rules.gravity ? cell % rules.columns : cell;
  return index + 1;
}
