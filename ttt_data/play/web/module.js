// What an exported .mjs offers: boards as people write them in, moves out.

/** @typedef {string | number | null | undefined} Mark */
/** @typedef {string | Mark[] | Mark[][]} Board Text such as "XX.OO....", or marks, flat or in rows. */
/**
 * @typedef {object} Options
 * @property {"x" | "o" | "X" | "O"} [toMove] Who moves, where the counts are equal. X by default.
 * @property {number} [gamma] 0 is uniform, and Infinity greedy.
 * @property {number} [randomness] The share of moves made at random.
 * @property {() => number} [random] Gives a number from 0 up to 1, as Math.random does.
 */

const PLAYER = withWeights(SETUP.player);
const MARKS = new Map(Object.entries(SETUP.marks));

function readMark(mark) {
  const found = typeof mark === "string" ? MARKS.get(mark.trim().toLowerCase()) : (mark ?? 0);
  if (![1, -1, 0].includes(found)) throw new Error(`The board holds the unknown mark ${mark}. Use X, O and a dot.`);
  return found;
}

function readMarks(rules, board) {
  const isList = (item) => Array.isArray(item) || ArrayBuffer.isView(item);
  const isRow = (item) => isList(item) || (typeof item === "string" && item.length > 1);
  const items = typeof board === "string" ? board.replace(/[ \t,]/g, "").split(/[/|\r\n]/).filter(Boolean) : board;
  if (!isList(items)) throw new Error('A board is text such as "XX.OO....", or an array.');
  const rows = Array.from(items, (item) => (isRow(item) ? Array.from(item) : [item]));
  const [marks, cells] = [rows.flat().map(readMark), rules.rows * rules.columns];
  const isRagged = ![1, rules.columns, cells].some((width) => rows.every((row) => row.length === width));
  if (marks.length !== cells || isRagged) throw new Error(`A board has ${rules.rows} rows of ${rules.columns} squares.`);
  return marks;
}

// The board as the model knows it, with the marks swapped if O began.
function readPosition(rules, board, toMove) {
  const marks = readMarks(rules, board);
  const mover = toMove === undefined ? 0 : MARKS.get(String(toMove).toLowerCase());
  if (toMove !== undefined && (!mover || mover === sum(marks))) throw new Error(`${toMove} cannot be to move.`);
  const first = Math.sign(sum(marks)) || mover || 1;
  const position = marks.map((mark) => mark * first + 0);
  const isListed = !PLAYER.table || textOf(position) in PLAYER.table;
  if (winnerOf(rules, position) !== null) throw new Error(`Board ${textOf(marks)} is finished, so there is no move to make.`);
  if (!isPossible(rules, position) || !isListed) throw new Error(`Board ${textOf(marks)} is impossible.`);
  return position;
}

/**
 * The chance of each move, cell by cell. Throws on an impossible or finished board.
 * @param {Board} board
 * @param {Options} [options]
 * @returns {number[]}
 */
export function probabilities(board, options = {}) {
  const { toMove, gamma = gammaOf(PLAYER), randomness = PLAYER.randomness } = options;
  if (!(gamma >= 0)) throw new Error(`gamma must be 0 or more, not ${gamma}.`);
  if (!(randomness >= 0 && randomness <= 1)) throw new Error(`randomness is a share from 0 to 1, not ${randomness}.`);
  const position = readPosition(SETUP.rules, board, toMove);
  return probabilitiesOf(SETUP.rules, { ...PLAYER, randomness }, position, gamma, SETUP.tolerance);
}

/**
 * Draw a move: a cell, counted row by row from 0. Throws on an impossible or finished board.
 * @param {Board} board
 * @param {Options | (() => number)} [options] Or just the random function.
 * @returns {number}
 */
export function move(board, options = {}) {
  const given = typeof options === "function" ? { random: options } : options;
  return sample(probabilities(board, given), given.random ?? Math.random);
}
