// The entry point of a page or a widget: it builds a board, and connects its controls.

/**
 * Put a playable board inside `host`, and return a function that stops its opponent.
 *
 * @param {HTMLElement} host
 * @param {string} data The packed setup, from web_data.py.
 * @param {object} options
 * @param {boolean} [options.isWholePage] Whether the board has the page to itself, unlike in a
 *   notebook. It then takes keys from the whole page, and its games outlast a reload.
 * @param {string} [options.channel] The name of the window event that announces a finished game.
 * @param {boolean} [options.hasRecord] Whether Python adds each finished game to a file.
 */
async function mount(host, data, { isWholePage = false, channel = "ttt-game", hasRecord = false }) {
  const setup = await loadSetup(data);
  const elements = buildElements(host, setup, isWholePage);
  const storage = new PageStorage(setup, isWholePage);
  const scoreboard = new Scoreboard(setup, storage, channel);
  const controller = new Controller(setup, elements, storage, scoreboard);
  elements.more.open = !isPlainLevel(controller.opponent, controller.settings);

  connectBoard(controller);
  connectControls(controller);
  connectInside(controller);
  connectKeyboard(controller, isWholePage ? document : elements.root);
  if (isWholePage) {
    storage.watchGames(() => controller.draw());
  } else {
    // A game can end before widget.js has loaded, so repeat the news once it listens.
    window.addEventListener(`${channel}-listening`, () => scoreboard.announceAll());
  }
  if (hasRecord) {
    connectRecordNote(elements.recordNote, channel);
  }

  showChosenGame(controller);
  return () => controller.stop();
}

/** Return whether an opponent is a level at its own gamma, so that it needs no explaining. */
function isPlainLevel(opponent, settings) {
  return opponent.difficulty !== null && settings.gammaIndex === opponent.ownGammaIndex;
}

/** Let clicks on the board make moves. */
function connectBoard(controller) {
  const { board, cells } = controller.elements;
  const { gravity, columns } = controller.setup.rules;
  for (const [cell, button] of cells.entries()) {
    button.onclick = () => controller.choose(controller.shownNumber(cell));
  }

  // Under gravity, the frame between the holes belongs to its column too.
  board.onclick = (event) => {
    if (gravity && event.target === board) {
      const { left, width } = board.getBoundingClientRect();
      const shareOfWidth = (event.clientX - left) / width;
      controller.choose(1 + Math.floor(shareOfWidth * columns));
    }
  };
}

/** Give each button, menu, slider and switch its action. */
function connectControls(controller) {
  const { elements } = controller;
  elements.newGame.onclick = () => controller.newGame();
  elements.undo.onclick = () => controller.undo();
  elements.saveGames.onclick = () => controller.scoreboard.download();
  elements.clearGames.onclick = () => controller.clearGames();

  elements.gameMenu.onchange = () => showChosenGame(controller);
  elements.seatMenu.onchange = () => controller.newGame();
  elements.opponentMenu.onchange = () => controller.changeOpponent();
  for (const button of elements.levels.children) {
    button.onclick = () => controller.chooseLevel(button.value);
  }

  elements.gammaSlider.oninput = () => {
    controller.changeSettings({ gammaIndex: Number(elements.gammaSlider.value) });
  };
  elements.resetGamma.onclick = () => {
    controller.changeSettings({ gammaIndex: controller.opponent.ownGammaIndex });
  };

  elements.probabilitiesSwitch.onchange = () => {
    controller.changeSettings({ showsProbabilities: elements.probabilitiesSwitch.checked });
  };
  elements.hintSwitch.onchange = () => controller.draw();
  elements.revealSwitch.onchange = () => {
    controller.draw();
    elements.board.scrollIntoView({ block: "nearest" });
  };
}

/** Give the controls of "Look inside" their actions. */
function connectInside(controller) {
  const { elements, inside } = controller;
  elements.inside.ontoggle = () => {
    controller.draw();
    elements.inside.firstElementChild.scrollIntoView({ block: "nearest" }); // the layout changes
  };
  elements.lastMoveSwitch.onchange = () => controller.draw();
  elements.units.onchange = (event) => {
    inside.chosenUnit = Number(event.target.value);
    controller.draw();
  };
  elements.toggleUnit.onclick = () => {
    const unitsOff = toggled(controller.settings.unitsOff, inside.chosenUnit);
    controller.changeSettings({ unitsOff });
  };
  elements.allUnitsOn.onclick = () => controller.changeSettings({ unitsOff: [] });
}

/** Listen to the keys that are pressed inside `area`. */
function connectKeyboard(controller, area) {
  shareOneTabStop(controller.elements.cells);
  area.addEventListener("keydown", (event) => handleKey(controller, event));
  // A capturing listener on the window runs before anything else sees the key.
  window.addEventListener("keydown", claimPlainKeys, { capture: true });
}

/** Put the cells on the board, as the grid or as Number Scrabble's cards, and start the turn. */
function showChosenGame(controller) {
  const { board, cells } = controller.elements;
  const order = Array.from(cells.keys());
  if (controller.isScrabble) {
    // Sort the cards by number, so that the Tab key does not give the magic square away.
    order.sort((first, second) => controller.shownNumber(first) - controller.shownNumber(second));
  }
  for (const cell of order) {
    board.append(cells[cell]);
  }
  controller.startTurn();
}
