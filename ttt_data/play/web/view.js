// Draws a game. Names and other users' text go in through textContent only.

const MARKUP = `
<section class="ttt-play">
  <h1 data-part="title"></h1>
  <p class="ttt-quiet" data-part="goal"></p>
  <div class="ttt-board" role="group" aria-label="Board" data-part="board">
    <span class="ttt-hand ttt-theirs" data-part="theirs" aria-hidden="true"></span>
    <span class="ttt-hand ttt-yours" aria-hidden="true">Your cards</span>
  </div>
  <p class="ttt-status" role="status" data-part="status"></p>
  <div class="ttt-actions">
    <button type="button" class="ttt-main" data-part="again">New game</button>
    <button type="button" data-part="undo">Undo</button>
    <button type="button" data-part="save">Save games</button>
  </div>
  <p class="ttt-quiet ttt-caption" data-part="tally"></p>
  <p class="ttt-quiet ttt-caption" data-part="caption"></p>
</section>
<section class="ttt-panel" aria-label="Settings">
  <div class="ttt-pair">
    <label data-part="games">Game <select data-part="game">
      <option value="grid">Tic-tac-toe</option><option value="scrabble">Number Scrabble</option>
    </select></label>
    <label>You play <select data-part="seat">
      <option value="1">X, first</option><option value="-1">O, second</option>
    </select></label>
  </div>
  <label>Opponent <select data-part="opponent"></select></label>
  <p class="ttt-quiet" data-part="about"></p>
  <table>
    <thead><tr><th scope="col">Its strength</th><th scope="col">as X</th><th scope="col">as O</th></tr></thead>
    <tbody data-part="strength"></tbody>
  </table>
  <p class="ttt-quiet" data-part="method"></p>
  <label><span>Gamma <b data-part="gammaText"></b></span><input type="range" min="0" data-part="gamma"></label>
  <p class="ttt-quiet">How much it trusts itself: 0 moves at random, ∞ always plays its favourite.
    <button type="button" class="ttt-link" data-part="reset">Reset gamma</button></p>
  <label class="ttt-switch"><input type="checkbox" role="switch" data-part="think">
    Show what the opponent would play</label>
  <label class="ttt-switch" data-part="hints"><input type="checkbox" role="switch" data-part="hint">
    Hint: which moves win, draw or lose</label>
  <label class="ttt-switch" data-part="reveals"><input type="checkbox" role="switch" data-part="reveal">
    Reveal the magic square</label>
  <p class="ttt-quiet ttt-keys" data-part="keys"></p>
</section>`;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// The elements, by their data-part, and one button for each cell.
function build(host, setup) {
  const root = element("div", "ttt");
  root.innerHTML = MARKUP;
  const parts = { root };
  for (const part of root.querySelectorAll("[data-part]")) parts[part.dataset.part] = part;
  parts.cells = Array.from({ length: setup.rules.rows * setup.rules.columns }, (_, cell) => {
    const button = element("button", "ttt-cell");
    button.type = "button";
    button.dataset.cell = cell;
    button.append(...["face", "chance", "hint"].map((name) => element("span", `ttt-${name}`)));
    return button;
  });
  parts.opponent.append(...setup.players.map((player, index) => new Option(player.label, index)));
  parts.games.hidden = !setup.cards;
  parts.hints.hidden = !setup.hints;
  parts.game.value = setup.scrabble ? "scrabble" : "grid";
  root.dataset.gravity = setup.rules.gravity;
  root.tabIndex = -1; // so that a click anywhere in it sends the keys here
  root.style.setProperty("--shape", setup.rules.columns / setup.rules.rows);
  host.append(root);
  return parts;
}

function drawPanel(parts, player, { seat, level, thinks }, results) {
  const { gamma, rows, method, about } = player.levels[level];
  const count = (result) => results.filter((each) => each === result).length;
  const row = ([measure, ...values]) => {
    const line = element("tr", "");
    line.append(Object.assign(element("th", "", measure), { scope: "row" }));
    line.append(...values.map((value) => element("td", "", value)));
    return line;
  };
  parts.strength.replaceChildren(...rows.map(row));
  parts.method.textContent = method;
  parts.about.textContent = about;
  parts.think.checked = thinks;
  parts.reset.hidden = level === player.level;
  parts.tally.textContent = `Won ${count(1)} · Drawn ${count(0)} · Lost ${count(-1)}`;
  parts.seat.value = seat;
  Object.assign(parts.gamma, { max: player.levels.length - 1, value: level });
  parts.gammaText.textContent = gamma === "inf" ? "∞" : gamma;
  parts.gamma.setAttribute("aria-valuetext", parts.gammaText.textContent);
}

// A move that can happen is never 0%, and one that may not is never 100%.
function percentOf(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 0 && chance > 0) return "<1%";
  return rounded === 100 && chance < 1 - 1e-12 ? ">99%" : `${rounded}%`;
}

// The nearest cell in a direction on the screen. Going astray counts for more than going far.
function neighbour(cells, from, [right, down]) {
  const corner = ({ style }) => [parseFloat(style.left), parseFloat(style.top)];
  const ways = cells.map((cell) => {
    const [dx, dy] = corner(cell).map((value, axis) => value - corner(from)[axis]);
    return { cell, ahead: dx * right + dy * down, astray: Math.abs(dx * down + dy * right) };
  });
  const cost = ({ ahead, astray }) => ahead + 3 * astray;
  const open = ways.filter(({ ahead, astray }) => ahead > 1 && (down || astray < 1));
  return open.sort((a, b) => cost(a) - cost(b))[0]?.cell;
}

// Left, top, width and height of a cell, as shares of the board.
function placeOf(cell, setup, scene) {
  const { rows, columns } = setup.rules;
  if (!scene.dealt) {
    return [(cell % columns) / columns, Math.floor(cell / columns) / rows, 1 / columns, 1 / rows];
  }
  const [card, owner] = [setup.cards[cell], scene.board[cell]];
  if (!owner) return card <= 5 ? [(card - 1) / 5, 0.29, 0.2, 0.22] : [(card - 5.5) / 5, 0.51, 0.2, 0.22];
  const lower = setup.cards.filter((other, at) => scene.board[at] === owner && other < card);
  return [lower.length / 5, owner === scene.seat ? 0.8 : 0.06, 0.2, 0.2];
}

function drawCell(button, cell, setup, scene) {
  const [face, chanceText, hintText] = button.children;
  const mark = scene.board[cell];
  const letter = ["O", "", "X"][mark + 1];
  const isLegal = scene.legal[cell];
  const chance = isLegal ? scene.chances?.[cell] : undefined;
  const number = choiceOf(setup.rules, cell);
  // Under gravity, any cell of a column stands for that column.
  const isOpen = scene.legal.some((legal, other) => legal && choiceOf(setup.rules, other) === number);
  const value = chance === undefined ? undefined : scene.values?.[cell];
  const hint = ["loses", "draws", "wins"][scene.results?.[cell] + 1] ?? "";
  const won = scene.lines.flat().includes(cell);

  face.textContent = scene.scrabble ? setup.cards[cell] : isLegal ? number : "";
  chanceText.textContent = chance === undefined ? "" : percentOf(chance);
  if (value !== undefined) chanceText.append(element("small", "", ` value ${value.toFixed(2)}`));
  hintText.textContent = hint;
  Object.assign(button.dataset, { mark: letter, hint, won, last: cell === scene.last });
  button.style.setProperty("--row", Math.floor(cell / setup.rules.columns));
  button.style.setProperty("--heat", (chance ?? 0) ** 0.7);
  placeOf(cell, setup, scene).forEach((share, side) => {
    button.style[["left", "top", "width", "height"][side]] = `${100 * share}%`;
  });

  const owner = mark === scene.seat ? "yours" : `held by ${scene.name}`;
  const label = [
    scene.scrabble ? `Card ${setup.cards[cell]}` : setup.rules.gravity ? `Column ${number}` : `Square ${number}`,
    mark ? (scene.scrabble ? owner : letter) : isLegal ? "free" : "higher up",
    chanceText.textContent && `${scene.name} would play it ${chanceText.textContent}`,
    hint,
    won && (setup.rules.misere ? "part of the losing line" : "part of the win"),
  ];
  button.setAttribute("aria-label", label.filter(Boolean).join(", "));
  button.setAttribute("aria-disabled", !isOpen || !scene.yourTurn);
}

function drawScene(parts, setup, scene) {
  const { rows, columns, line, misere, gravity } = setup.rules;
  const gridName = setup.title ?? `${rows} × ${columns}, ${line} in a row`;
  parts.title.textContent = scene.scrabble ? "Number Scrabble" : gridName;
  parts.goal.textContent = !scene.scrabble
    ? `${gravity ? "Choose a column. " : ""}The first with ${line} in a row ${misere ? "loses" : "wins"}.`
    : scene.dealt
      ? "The first to hold three cards that sum to 15 wins."
      : "Every line sums to 15: it was tic-tac-toe all along.";
  Object.assign(parts.board.dataset, { scrabble: scene.scrabble, dealt: scene.dealt });
  parts.board.style.aspectRatio = `${columns} / ${rows}`;
  parts.board.style.setProperty("--columns", scene.dealt ? 4.2 : columns);
  const chooser = scene.yourTurn ? "if it were in your place" : "now";
  parts.caption.textContent = scene.chances
    ? `The percentages are what ${scene.name} would play ${chooser}, not your chance of winning.`
    : "";
  if (scene.values && !scene.scrabble) parts.caption.append(" A value is the result that it expects: 1 wins, -1 loses.");
  const digits = setup.digits ? `a number plays that ${scene.scrabble ? "card" : nounOf(setup.rules)}. On` : "on";
  parts.keys.textContent = `Keys: ${digits} the board, the arrows move and Enter plays.`;
  parts.theirs.textContent = `${scene.name}'s cards`;
  parts.reveals.hidden = !scene.scrabble;
  parts.cells.forEach((button, cell) => drawCell(button, cell, setup, scene));
  // Only on a change, or a screen reader would say it again.
  if (parts.status.textContent !== scene.status) parts.status.textContent = scene.status;
}
