// Draws the settings panel, the score and the buttons.

/**
 * Draw an opponent's Settings, and how strong the opponent is with them.
 *
 * `damagedStrength` is its exact strength if some unit is off, and otherwise null.
 */
function drawPanel(elements, opponent, settings, damagedStrength) {
  const stop = opponent.gammaStops[settings.gammaIndex];
  let { rows, method } = stop;
  if (damagedStrength) {
    rows = strengthRows(damagedStrength);
    const unitCount = countUnits(opponent.player.policyNetwork);
    const offCount = settings.unitsOff.length;
    method = `Exact, at this gamma, with ${offCount} of its ${unitCount} units off.`;
  }
  elements.about.textContent = stop.about;
  elements.strength.replaceChildren(...rows.map(createStrengthRow));
  elements.method.textContent = method;

  const gammaText = stop.gamma === "inf" ? "∞" : stop.gamma;
  elements.gammaText.textContent = gammaText;
  elements.gammaSlider.max = opponent.gammaStops.length - 1;
  elements.gammaSlider.value = settings.gammaIndex;
  elements.gammaSlider.setAttribute("aria-valuetext", gammaText);
  elements.resetGamma.hidden = settings.gammaIndex === opponent.ownGammaIndex;
  elements.probabilitiesSwitch.checked = settings.showsProbabilities;
}

/** Name each opponent as it now plays, mark the chosen level, and say if the seat has to wait. */
function drawMenus(elements, opponents, allSettings, seat) {
  const { opponentMenu, seatMenu } = elements;
  for (const [index, opponent] of opponents.entries()) {
    const { label } = opponent.gammaStops[allSettings[index].gammaIndex];
    setLiveText(opponentMenu.options[index], label);
  }

  for (const button of elements.levels.children) {
    const isChosen = button.value === opponentMenu.value;
    const isAsMade = isPlainLevel(opponents[button.value], allSettings[button.value]);
    button.setAttribute("aria-pressed", isChosen && isAsMade);
  }

  // A game that is under way keeps its seat, whichever has been chosen since.
  elements.seatNote.hidden = seat === Number(seatMenu.value);
  elements.seatNote.textContent = `You are ${letterOf(seat)} until you start a new game.`;
}

/** Return a row of the table of the opponent's strength. */
function createStrengthRow([measure, asX, asO]) {
  const heading = createElement("th", { text: measure });
  heading.scope = "row";

  const row = document.createElement("tr");
  row.append(heading, createElement("td", { text: asX }), createElement("td", { text: asO }));
  return row;
}

/** Draw how many games the human won, drew and lost against an Opponent that played as `name`. */
function drawScore(elements, finishedGames, opponent, name) {
  const games = finishedGames.filter(
    (game) => game.opponentId === opponent.id && game.opponentName === name,
  );
  const won = games.filter((game) => game.result === WIN).length;
  const drawn = games.filter((game) => game.result === DRAW).length;
  const lost = games.filter((game) => game.result === LOSS).length;
  const against = name === opponent.player.name ? "" : `Against ${name}: `;
  elements.score.textContent = `${against}Won ${won} · Drawn ${drawn} · Lost ${lost}`;
}

/** Grey out the buttons that have nothing to do. */
function drawButtons(elements, { canUndo, hasGames }) {
  elements.undo.setAttribute("aria-disabled", !canUndo);
  elements.saveGames.setAttribute("aria-disabled", !hasGames);
}
