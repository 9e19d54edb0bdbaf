// The rules, as in Python, and their one owner here. A board is an array of +1 (X), -1 (O) and 0.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const moverOf = (board) => (sum(board) === 0 ? 1 : -1);
const textOf = (board) => board.map((mark) => "O.X"[mark + 1]).join("");
const place = (board, cell) => board.map((mark, other) => (other === cell ? moverOf(board) : mark));
const lineSum = (board, line) => line.reduce((total, cell) => total + board[cell], 0);
const fullLines = (rules, board) => rules.lines.filter((line) => Math.abs(lineSum(board, line)) === rules.line);

// For each cell, whether the next mark may go there.
function legalOf(rules, board) {
  return board.map((mark, cell) => mark === 0 && !(rules.gravity && board[cell + rules.columns] === 0));
}

// Whether the counts are right, and no mark floats.
function isPossible(rules, board) {
  const floats = (mark, cell) => mark !== 0 && board[cell + rules.columns] === 0;
  return [0, 1].includes(sum(board)) && !(rules.gravity && board.some(floats));
}

// 1 if X has won, -1 if O has, 0 for a draw, and null while the game goes on.
function winnerOf(rules, board) {
  const [line] = fullLines(rules, board);
  if (line) return rules.misere ? -board[line[0]] : board[line[0]];
  return board.includes(0) ? null : 0;
}

// Per empty cell, the lines through it that have this sum.
function openLines(rules, board, wanted) {
  const counts = board.map(() => 0);
  for (const line of rules.lines) {
    if (lineSum(board, line) === wanted) for (const cell of line) counts[cell] += board[cell] ? 0 : 1;
  }
  return counts;
}

// For each cell, whether a side could win there at once.
function winsOf(rules, board, side) {
  const counts = openLines(rules, board, side * (rules.line - 1));
  return legalOf(rules, board).map((isLegal, cell) => isLegal && !rules.misere && counts[cell] > 0);
}

// What a person chooses: a square, or under gravity a column. Both count from 1.
const nounOf = (rules) => (rules.gravity ? "column" : "square");
const choiceOf = (rules, cell) => (rules.gravity ? cell % rules.columns : cell) + 1;

// What a move leads to with best play, for the one who makes it: 1 wins, 0 draws, -1 loses.
function resultOf(rules, board, cell, known) {
  const after = place(board, cell);
  const key = textOf(after);
  if (!known.has(key)) {
    const winner = winnerOf(rules, after);
    let result = winner === null ? 1 : winner * moverOf(board);
    if (winner === null) {
      legalOf(rules, after).forEach((isLegal, reply) => {
        if (isLegal && result > -1) result = Math.min(result, -resultOf(rules, after, reply, known));
      });
    }
    known.set(key, result);
  }
  return known.get(key);
}
