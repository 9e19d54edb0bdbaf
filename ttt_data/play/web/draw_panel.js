// Draws the settings panel, the score and the buttons.

/**
 * Draw the settings of a GameState, and how strong the opponent is with them.
 *
 * `damagedStrength` is its exact strength if some unit is off, and otherwise null.
 */
function drawPanel(elements, opponent, game, damagedStrength) {
  const stop = opponent.gammaStops[game.gammaIndex];
  let { rows, method } = stop;
  if (damagedStrength) {
    rows = strengthRows(damagedStrength);
    const unitCount = countUnits(opponent.player.policyNetwork);
    method = `Exact, at this gamma, with ${game.unitsOff.length} of its ${unitCount} units off.`;
  }
  elements.about.textContent = stop.about;
  elements.strength.replaceChildren(...rows.map(createStrengthRow));
  elements.method.textContent = method;
  elements.uncounted.hidden = !game.isDamaged() && game.countsForScore();

  const gammaText = stop.gamma === "inf" ? "∞" : stop.gamma;
  elements.gammaText.textContent = gammaText;
  elements.gammaSlider.max = opponent.gammaStops.length - 1;
  elements.gammaSlider.value = game.gammaIndex;
  elements.gammaSlider.setAttribute("aria-valuetext", gammaText);
  elements.resetGamma.hidden = game.gammaIndex === opponent.ownGammaIndex;

  // A game that is under way keeps its seat, whichever has been chosen since.
  elements.seatNote.hidden = game.seat === Number(elements.seatMenu.value);
  elements.seatNote.textContent = `You are ${letterOf(game.seat)} until you start a new game.`;
  elements.probabilitiesSwitch.checked = game.showsProbabilities;
}

/** Mark the button of the chosen opponent, if it is a level. */
function drawLevels(elements, opponentIndex) {
  for (const button of elements.levels.children) {
    button.setAttribute("aria-pressed", Number(button.value) === opponentIndex);
  }
}

/** Return a row of the table of the opponent's strength. */
function createStrengthRow([measure, asX, asO]) {
  const heading = createElement("th", { text: measure });
  heading.scope = "row";

  const row = document.createElement("tr");
  row.append(heading, createElement("td", { text: asX }), createElement("td", { text: asO }));
  return row;
}

/** Draw how many of these finished games the human won, drew and lost. */
function drawScore(elements, games) {
  const won = games.filter((game) => game.result === WIN).length;
  const drawn = games.filter((game) => game.result === DRAW).length;
  const lost = games.filter((game) => game.result === LOSS).length;
  elements.score.textContent = `Won ${won} · Drawn ${drawn} · Lost ${lost}`;
}

/** Grey out the buttons that have nothing to do. */
function drawButtons(elements, { canUndo, hasGames }) {
  elements.undo.setAttribute("aria-disabled", !canUndo);
  elements.saveGames.setAttribute("aria-disabled", !hasGames);
  elements.clearGames.setAttribute("aria-disabled", !hasGames);
}
