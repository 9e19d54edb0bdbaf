// The functions that an exported .mjs offers. They take boards as people write them.
//
// page.py defines SETUP, which holds the rules and the saved player.

/** @typedef {string | number | null | undefined} Mark */
/**
 * @typedef {string | Mark[] | Mark[][]} Board
 * Text such as "XX.OO....", or marks, flat or in rows.
 */
/**
 * @typedef {object} Options
 * @property {"x" | "o" | "X" | "O"} [toMove] Who moves, where the counts are equal. X by default.
 * @property {number} [gamma] 0 is uniform, and Infinity greedy.
 * @property {number} [randomness] The share of moves made at random.
 * @property {() => number} [random] Gives a number from 0 up to 1, as Math.random does.
 */

const PLAYER = loadPlayer(SETUP.player, SETUP);
const MARKS_BY_SPELLING = new Map(Object.entries(SETUP.marks));

/**
 * Return the probability of each move, cell by cell. Throws on an impossible or finished board.
 * @param {Board} board
 * @param {Options} [options]
 * @returns {number[]}
 */
export function probabilities(board, options = {}) {
  const { toMove, gamma = PLAYER.gamma, randomness = PLAYER.randomness } = options;
  // The tests are negated so that they also refuse NaN.
  if (!(gamma >= 0)) {
    throw new Error(`gamma must be 0 or more, not ${gamma}.`);
  }
  if (!(randomness >= 0 && randomness <= 1)) {
    throw new Error(`randomness is a share from 0 to 1, not ${randomness}.`);
  }

  const position = parsePosition(PLAYER.rules, board, toMove);
  return moveProbabilities({ ...PLAYER, gamma, randomness }, position);
}

/**
 * Draw a move: a cell, counted row by row from 0. Throws on an impossible or finished board.
 * @param {Board} board
 * @param {Options | (() => number)} [options] Or just the random function.
 * @returns {number}
 */
export function move(board, options = {}) {
  const settings = typeof options === "function" ? { random: options } : options;
  const chances = probabilities(board, settings);
  return sample(chances, settings.random ?? Math.random);
}

/** Return an unfinished board as the model knows it, with the marks swapped if O began. */
function parsePosition(rules, board, toMove) {
  const marks = parseMarks(rules, board);
  let position = marks;
  if (whoBegan(marks, toMove) === O) {
    position = marks.map((mark) => -mark);
  }

  if (winnerOf(rules, position) !== null) {
    throw new Error(`Board ${boardText(marks)} is finished, so there is no move to make.`);
  }
  const isMissingFromTable = PLAYER.table && !(boardText(position) in PLAYER.table);
  if (!isPossible(rules, position) || isMissingFromTable) {
    throw new Error(`Board ${boardText(marks)} is impossible.`);
  }
  return position;
}

/** Return who made the first move: the side with more marks, or else the one that is to move. */
function whoBegan(marks, toMove) {
  const leadOfX = sum(marks);

  let mover = X;
  if (toMove !== undefined) {
    mover = MARKS_BY_SPELLING.get(String(toMove).toLowerCase());
    const isSide = mover === X || mover === O;
    const isOneMarkAhead = mover === leadOfX;
    if (!isSide || isOneMarkAhead) {
      throw new Error(`${toMove} cannot be to move.`);
    }
  }

  if (leadOfX === 0) {
    return mover;
  }
  return leadOfX > 0 ? X : O;
}

/** Return a board, in any of the ways to write one, as a flat array of X, O and EMPTY. */
function parseMarks(rules, board) {
  const rows = splitIntoRows(board);
  const marks = rows.flat().map(parseMark);

  // The marks may come one by one, row by row, or all in one row.
  const cellCount = rules.rows * rules.columns;
  const allowedWidths = [1, rules.columns, cellCount];
  const hasEvenRows = allowedWidths.some((width) => rows.every((row) => row.length === width));
  if (marks.length !== cellCount || !hasEvenRows) {
    throw new Error(`A board has ${rules.rows} rows of ${rules.columns} squares.`);
  }
  return marks;
}

/** Return a board as an array of rows. In a flat array, each mark becomes a row of its own. */
function splitIntoRows(board) {
  let items = board;
  if (typeof board === "string") {
    const withoutSpacing = board.replace(/[ \t,]/g, "");
    items = withoutSpacing.split(/[/|\r\n]/).filter((row) => row !== "");
  }
  if (!isAnyArray(items)) {
    throw new Error('A board is text such as "XX.OO....", or an array.');
  }

  return Array.from(items, (item) => {
    const isRowOfText = typeof item === "string" && item.length > 1;
    return isRowOfText || isAnyArray(item) ? Array.from(item) : [item];
  });
}

/** Return whether a value is a plain array or a typed one, such as an Int8Array. */
function isAnyArray(value) {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Return X, O or EMPTY for a mark that is written as a letter, a number or null. */
function parseMark(written) {
  let mark = written ?? EMPTY;
  if (typeof written === "string") {
    mark = MARKS_BY_SPELLING.get(written.trim().toLowerCase());
  }
  if (![X, O, EMPTY].includes(mark)) {
    throw new Error(`The board holds the unknown mark ${written}. Use X, O and a dot.`);
  }
  return mark;
}
