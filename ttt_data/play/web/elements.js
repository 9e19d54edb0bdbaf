// The HTML elements of the board and of its settings panel.
//
// Names and other text from users go in through textContent only, so they cannot become markup.

const INSIDE_MARKUP = `
<details class="ttt-card ttt-inside" data-part="inside">
  <summary>Look inside <span class="ttt-quiet" data-part="damageCount"></span></summary>
  <p class="ttt-quiet" data-part="insideNote"></p>
  <div class="ttt-stack" data-part="insideDrawing">
    <p class="ttt-quiet">The network gives each square a number, its <i>vote</i>.</p>
    <div class="ttt-figures" data-part="inAndOut"></div>
    <ul class="ttt-key ttt-quiet" aria-label="Key">
      <li><span class="ttt-signed" data-sign="1"></span> Blue: above 0</li>
      <li><span class="ttt-signed" data-sign="-1"></span> Orange: below 0</li>
      <li><span data-vote="best"></span> Framed: the highest vote for a free square</li>
      <li><span data-vote="taken"></span> Dashed: a taken square, so the vote is ignored</li>
    </ul>
    <label class="ttt-switch">
      <input type="checkbox" role="switch" data-part="lastMoveSwitch">
      Explain its last move
    </label>
    <p class="ttt-quiet">
      The votes come from these <i>hidden units</i>. Each tile shows a unit's <i>weights</i>, one
      number for each mark on each square, on the colour of its output. Choose one to see it large.
    </p>
    <div class="ttt-units" role="radiogroup" aria-label="Hidden units" data-part="units"></div>
    <p><b data-part="unitTitle"></b> <span class="ttt-quiet" data-part="unitBias"></span></p>
    <div class="ttt-figures" data-part="unitWeights"></div>
    <p class="ttt-quiet" data-part="outputHelp"></p>
    <p class="ttt-quiet">
      The output is multiplied by the numbers under "Votes for", and added to the votes. A negative
      output therefore votes the other way. A unit that is off has an output of 0.
    </p>
    <div class="ttt-actions">
      <button type="button" data-part="toggleUnit"></button>
      <button type="button" data-part="allUnitsOn">Switch all on</button>
    </div>
    <p class="ttt-damage" aria-live="polite" data-part="damage"></p>
  </div>
</details>`;

const MORE_MARKUP = `
<details class="ttt-card ttt-more" data-part="more">
  <summary>Opponents and their settings</summary>
  <div class="ttt-panel">
    <label>Opponent <select data-part="opponentMenu"></select></label>
    <p class="ttt-quiet" data-part="about"></p>
    <table>
      <thead>
        <tr>
          <th scope="col">Its strength</th>
          <th scope="col">if it is X</th>
          <th scope="col">if it is O</th>
        </tr>
      </thead>
      <tbody data-part="strength"></tbody>
    </table>
    <p class="ttt-quiet" data-part="method"></p>
    <label>
      <span>Gamma <b data-part="gammaText"></b></span>
      <input type="range" min="0" data-part="gammaSlider">
    </label>
    <p class="ttt-quiet">
      How much it trusts itself: 0 moves at random, ∞ always plays its favourite.
      <button type="button" class="ttt-link" data-part="resetGamma">Reset gamma</button>
    </p>
    <label class="ttt-switch">
      <input type="checkbox" role="switch" data-part="probabilitiesSwitch">
      Show what the opponent would play
    </label>
  </div>
</details>`;

const MARKUP = `
<section class="ttt-play">
  <h1 data-part="title"></h1>
  <p class="ttt-quiet" data-part="goal"></p>
  <div class="ttt-actions ttt-levels" role="group" aria-label="Level" data-part="levels"></div>
  <div class="ttt-game">
    <div class="ttt-board" role="group" aria-label="Board" data-part="board">
      <span class="ttt-hand ttt-theirs" data-part="opponentsHand" aria-hidden="true"></span>
      <span class="ttt-hand ttt-yours" aria-hidden="true">Your cards</span>
    </div>
    <p class="ttt-status" role="status" data-part="status"></p>
    <div class="ttt-actions">
      <button type="button" class="ttt-main" data-part="newGame">New game</button>
      <button type="button" data-part="undo">Undo</button>
    </div>
  </div>
  <label class="ttt-switch ttt-caption" data-part="revealLabel">
    <input type="checkbox" role="switch" data-part="revealSwitch">
    Reveal the magic square
  </label>
  <p class="ttt-quiet ttt-caption ttt-score">
    <span data-part="score"></span>
    <span class="ttt-links">
      <button type="button" class="ttt-link" data-part="saveGames">Save games</button>
      <button type="button" class="ttt-link" data-part="clearGames">Clear games</button>
    </span>
  </p>
  <p class="ttt-quiet ttt-caption" aria-live="polite" data-part="recordNote" hidden></p>
  <p class="ttt-quiet ttt-caption" data-part="caption"></p>
</section>
<div class="ttt-side">
<section class="ttt-card ttt-panel" aria-label="Settings">
  <div class="ttt-pair">
    <label data-part="gameLabel">Game <select data-part="gameMenu">
      <option value="grid">Tic-tac-toe</option>
      <option value="scrabble">Number Scrabble</option>
    </select></label>
    <label>You play <select data-part="seatMenu">
      <option value="${X}">X, first</option>
      <option value="${O}">O, second</option>
    </select></label>
  </div>
  <p class="ttt-quiet" data-part="seatNote"></p>
  <label class="ttt-switch" data-part="hintLabel">
    <input type="checkbox" role="switch" data-part="hintSwitch">
    Hint: which moves win, draw or lose
  </label>
  <p class="ttt-quiet ttt-keys" data-part="keyHelp"></p>
</section>
${INSIDE_MARKUP}
${MORE_MARKUP}
</div>`;

/** Return a new element with this class and text. */
function createElement(tag, { className = "", text = "" }) {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return element;
}

/** Write a text that screen readers announce, unless it is unchanged: they would say it again. */
function setLiveText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/** Return the button for one cell. It has places for a number, a probability and a hint. */
function createCellButton(cell) {
  const button = createElement("button", { className: "ttt-cell" });
  button.type = "button";
  button.dataset.cell = cell;
  button.append(
    createElement("span", { className: "ttt-face" }),
    createElement("span", { className: "ttt-chance" }),
    createElement("span", { className: "ttt-hint" }),
  );
  return button;
}

/** Return a button for each opponent that is a level, easiest first. Its value is the index. */
function createLevelButtons(opponents) {
  const levels = opponents.filter((opponent) => opponent.difficulty !== null);
  levels.sort((first, second) => first.difficulty - second.difficulty);
  return levels.map((level) => {
    const button = createElement("button", { text: level.player.name });
    button.type = "button";
    button.value = opponents.indexOf(level);
    return button;
  });
}

/**
 * Build the elements inside `host`, and return them by the names in their data-part attributes.
 *
 * The result also has `root`, which holds them all, `cells`, with a button for each cell, and
 * `isWholePage`.
 */
function buildElements(host, setup, isWholePage) {
  const { rows, columns, gravity } = setup.rules;
  const root = createElement("div", { className: "ttt" });
  root.innerHTML = MARKUP;
  root.dataset.gravity = gravity;
  root.dataset.wholePage = isWholePage;
  root.tabIndex = -1; // so that a click anywhere in it sends the keys here
  root.style.setProperty("--shape", columns / rows);

  const elements = { root, isWholePage, cells: [] };
  for (const element of root.querySelectorAll("[data-part]")) {
    elements[element.dataset.part] = element;
  }
  for (let cell = 0; cell < rows * columns; cell++) {
    elements.cells.push(createCellButton(cell));
  }
  for (const [index, opponent] of setup.opponents.entries()) {
    elements.opponentMenu.append(new Option(opponent.player.name, index));
  }
  elements.levels.append(...createLevelButtons(setup.opponents));

  elements.levels.hidden = elements.levels.children.length < 2;
  elements.clearGames.hidden = !isWholePage; // in a notebook, running the cell again does that
  elements.gameLabel.hidden = !setup.cards;
  elements.hintLabel.hidden = !setup.offersHints;
  elements.inside.hidden = !setup.opponents.some(({ player }) => canLookInside(player));
  elements.gameMenu.value = setup.startsWithScrabble ? "scrabble" : "grid";
  elements.seatMenu.value = setup.firstSeat ?? X;
  host.append(root);
  return elements;
}

/** Return the choices that hold for all opponents. */
function readMenus(elements) {
  return {
    showsHints: elements.hintSwitch.checked,
    revealsSquare: elements.revealSwitch.checked,
    opponent: elements.opponentMenu.value,
    game: elements.gameMenu.value,
    seat: elements.seatMenu.value,
  };
}

/** Set the switches and the menus to the choices that `readMenus` returned. */
function applyMenus(elements, menus) {
  elements.hintSwitch.checked = menus.showsHints;
  elements.revealSwitch.checked = menus.revealsSquare;
  elements.opponentMenu.value = menus.opponent;
  elements.gameMenu.value = menus.game;
  elements.seatMenu.value = menus.seat;
}
