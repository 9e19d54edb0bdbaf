// Draws the board, and the text around it.

/**
 * A Scene is all that there is to draw. It has the fields of a Position, and these besides.
 *
 * @typedef {object} Scene
 * @property {string} opponentName What it is called with its present settings.
 * @property {string} warning What was wrong with the human's last click, or "".
 * @property {boolean} isScrabble Whether the game is shown as Number Scrabble.
 * @property {boolean} showsHands Whether its cards lie in hands, and not as the magic square.
 * @property {?number[]} chances The opponent's probability for each cell, if these are shown.
 * @property {?number[]} values The opponent's value for each cell, if these are shown.
 * @property {?number[]} hints The minimax result of each legal move, if hints are shown.
 */

const HINT_WORDS = new Map([
  [WIN, "wins"],
  [DRAW, "draws"],
  [LOSS, "loses"],
]);
const HEAT_EXPONENT = 0.7; // below 1, so that a small probability still tints its cell
const ROUNDING_ERROR = 1e-12; // a probability that is this close to 1 counts as certain

// Where Number Scrabble's cards lie. Heights and tops are shares of the board's height.
const CARDS_PER_ROW = 5;
const HAND_CARD_HEIGHT = 0.2;
const FREE_CARD_HEIGHT = 0.22;
const OPPONENTS_HAND_TOP = 0.06;
const FIRST_FREE_ROW_TOP = 0.29;
const SECOND_FREE_ROW_TOP = 0.51;
const HUMANS_HAND_TOP = 0.8;
const CARD_TEXT_COLUMNS = 4.2; // a card's text is sized as on a board with so many columns

/** Draw a Scene. */
function drawBoard(elements, setup, scene) {
  const { rows, columns } = setup.rules;
  const { board } = elements;
  board.dataset.scrabble = scene.isScrabble;
  board.dataset.dealt = scene.showsHands;
  board.style.aspectRatio = `${columns} / ${rows}`;
  board.style.setProperty("--columns", scene.showsHands ? CARD_TEXT_COLUMNS : columns);
  for (const [cell, button] of elements.cells.entries()) {
    drawCell(button, cell, setup, scene);
  }

  elements.title.textContent = titleText(setup, scene);
  if (elements.isWholePage) {
    document.title = titleText(setup, scene);
  }
  elements.goal.textContent = goalText(setup, scene);
  elements.caption.textContent = captionText(scene);
  elements.keyHelp.textContent = keyHelpText(setup, scene);
  elements.opponentsHand.textContent = `${scene.opponentName}'s cards`;
  elements.revealLabel.hidden = !scene.isScrabble;
  setLiveText(elements.status, statusText(setup, scene));
}

/** Draw one cell on its button. The style sheets draw the mark, from the button's data. */
function drawCell(button, cell, setup, scene) {
  const [numberSpan, chanceSpan, hintSpan] = button.children;
  const mark = scene.board[cell];
  const isLegal = scene.legal[cell];

  const showsNumber = scene.isScrabble || isLegal;
  numberSpan.textContent = showsNumber ? shownNumber(setup, scene.isScrabble, cell) : "";

  let heat = 0;
  chanceSpan.textContent = "";
  if (isLegal && scene.chances) {
    heat = scene.chances[cell] ** HEAT_EXPONENT;
    chanceSpan.textContent = percentText(scene.chances[cell]);
  }
  if (isLegal && scene.values) {
    const text = ` value ${scene.values[cell].toFixed(2)}`;
    chanceSpan.append(createElement("small", { text }));
  }

  const hint = isLegal && scene.hints ? HINT_WORDS.get(scene.hints[cell]) : "";
  hintSpan.textContent = hint;

  button.dataset.mark = mark === EMPTY ? "" : letterOf(mark);
  button.dataset.hint = hint;
  button.dataset.won = isOnFullLine(cell, scene);
  button.dataset.last = cell === scene.lastMove;
  button.style.setProperty("--row", Math.floor(cell / setup.rules.columns));
  button.style.setProperty("--heat", heat);
  const box = scene.showsHands ? cardBox(cell, setup, scene) : gridBox(cell, setup.rules);
  placeButton(button, box);

  const label = spokenLabel(cell, setup, scene, chanceSpan.textContent, hint);
  button.setAttribute("aria-label", label);
  button.setAttribute("aria-disabled", !canChoose(cell, setup.rules, scene));
}

/** Return a probability as text. A possible move is never 0%, and an uncertain one never 100%. */
function percentText(chance) {
  const percent = Math.round(100 * chance);
  if (percent === 0 && chance > 0) {
    return "<1%";
  }
  if (percent === 100 && chance < 1 - ROUNDING_ERROR) {
    return ">99%";
  }
  return `${percent}%`;
}

/** Return whether a cell is part of a line that ended the game. */
function isOnFullLine(cell, scene) {
  return scene.fullLines.some((line) => line.includes(cell));
}

/** Return whether a click on a cell makes a move. Under gravity, it stands for its column. */
function canChoose(cell, rules, scene) {
  const legalNumbers = legalMoves(rules, scene.board).map((move) => numberOf(rules, move));
  return scene.isHumansTurn && legalNumbers.includes(numberOf(rules, cell));
}

/** Return what a screen reader says of a cell, such as "Square 5, free, L would play it 40%". */
function spokenLabel(cell, setup, scene, chanceText, hint) {
  const phrases = [cellName(cell, setup, scene), cellContent(cell, scene)];
  if (chanceText) {
    phrases.push(`${scene.opponentName} would play it ${chanceText}`);
  }
  if (hint) {
    phrases.push(hint);
  }
  if (isOnFullLine(cell, scene)) {
    phrases.push(setup.rules.misere ? "part of the losing line" : "part of the win");
  }
  return phrases.join(", ");
}

/** Return the name of a cell, such as "Square 5", "Column 4" or "Card 9". */
function cellName(cell, setup, scene) {
  const number = shownNumber(setup, scene.isScrabble, cell);
  if (scene.isScrabble) {
    return `Card ${number}`;
  }
  return setup.rules.gravity ? `Column ${number}` : `Square ${number}`;
}

/** Return, in words, what is on a cell or who holds its card. */
function cellContent(cell, scene) {
  const mark = scene.board[cell];
  if (mark === EMPTY) {
    return scene.legal[cell] ? "free" : "higher up";
  }
  if (scene.isScrabble) {
    return mark === scene.seat ? "yours" : `held by ${scene.opponentName}`;
  }
  return letterOf(mark);
}

/** Move a button to a box, whose left, top, width and height are shares of the board. */
function placeButton(button, box) {
  button.style.left = `${100 * box.left}%`;
  button.style.top = `${100 * box.top}%`;
  button.style.width = `${100 * box.width}%`;
  button.style.height = `${100 * box.height}%`;
}

/** Return the box of a cell on the grid. */
function gridBox(cell, { rows, columns }) {
  const row = Math.floor(cell / columns);
  const column = cell % columns;
  return { left: column / columns, top: row / rows, width: 1 / columns, height: 1 / rows };
}

/** Return the box of a cell's card: in its owner's hand, or in the middle while it is free. */
function cardBox(cell, setup, scene) {
  const card = setup.cards[cell];
  const owner = scene.board[cell];
  if (owner === EMPTY) {
    return freeCardBox(card);
  }

  // A hand is sorted, so the lower cards lie to the left of this one.
  const hand = setup.cards.filter((_, otherCell) => scene.board[otherCell] === owner);
  const slot = hand.filter((otherCard) => otherCard < card).length;
  const top = owner === scene.seat ? HUMANS_HAND_TOP : OPPONENTS_HAND_TOP;
  return { left: slot / CARDS_PER_ROW, top, width: 1 / CARDS_PER_ROW, height: HAND_CARD_HEIGHT };
}

/** Return the box of a free card. Cards 1 to 5 lie in one row, and 6 to 9 centred under them. */
function freeCardBox(card) {
  let slot = card - 1;
  let top = FIRST_FREE_ROW_TOP;
  if (card > CARDS_PER_ROW) {
    slot = slot - CARDS_PER_ROW + 0.5;
    top = SECOND_FREE_ROW_TOP;
  }
  return { left: slot / CARDS_PER_ROW, top, width: 1 / CARDS_PER_ROW, height: FREE_CARD_HEIGHT };
}
