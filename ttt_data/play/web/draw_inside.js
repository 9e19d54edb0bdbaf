// Draws "Look inside": a position, the hidden units that it lights up, and the network's votes.

/**
 * @typedef {object} InsideScene
 * @property {Player} player With its units switched off.
 * @property {Network} network With all its units on.
 * @property {number[]} unitsOff
 * @property {number} chosenUnit The one that is shown large.
 * @property {number[]} board The position that the network is given.
 * @property {string} boardCaption Which position that is.
 */

/** Draw what is switched off, and the harm that it does. `strength` is null if nothing is. */
function drawDamage(elements, unitsOff, strength) {
  const isDamaged = unitsOff.length > 0;
  elements.damageCount.textContent = isDamaged ? `· ${unitsOff.length} off` : "";
  elements.allUnitsOn.setAttribute("aria-disabled", !isDamaged);
  setLiveText(elements.damage, isDamaged ? damageText(unitsOff, strength) : "All units are on.");
}

/** Return which units are off, and from which seat the human can beat the damaged player. */
function damageText(unitsOff, { asX, asO }) {
  const numbers = unitsOff.join(", ");
  const damage = unitsOff.length === 1 ? `Unit ${numbers} is off.` : `Units ${numbers} are off.`;

  const winningSeats = [];
  if (asO.worstLoss > 0) {
    winningSeats.push("X");
  }
  if (asX.worstLoss > 0) {
    winningSeats.push("O");
  }
  if (winningSeats.length === 0) {
    return `${damage} You cannot beat it.`;
  }
  return `${damage} You can beat it as ${winningSeats.join(" or as ")}.`;
}

/** Return why the network is not drawn, or "" if it is. */
function insideNoteText(setup, opponent, showsHands) {
  if (!canLookInside(opponent.player)) {
    const drawable = setup.opponents.filter(({ player }) => canLookInside(player));
    const names = drawable.map(({ player }) => player.name);
    return `Only a small network can be drawn. Choose ${names.join(" or ")} as your opponent.`;
  }
  return showsHands ? "The pictures would spoil a surprise. Reveal the magic square first." : "";
}

/** Draw an InsideScene. */
function drawInside(elements, scene) {
  const { player, network, board, unitsOff } = scene;
  const outputs = unitOutputs(player.rules, network, board, unitsOff);
  elements.inAndOut.replaceChildren(createPositionFigure(scene), createVotesFigure(scene));
  drawUnits(elements, scene, outputs);
  drawChosenUnit(elements, scene, outputs[scene.chosenUnit]);
}

/** Return the figure of the position that the network is given. */
function createPositionFigure({ player, board, boardCaption }) {
  const grid = createHeatGrid(player.rules, Array(board.length).fill(0), 1);
  const letters = board.map((mark) => (mark === EMPTY ? "" : letterOf(mark)));
  for (const [cell, letter] of letters.entries()) {
    grid.children[cell].dataset.letter = letter;
  }
  const spoken = letters.map((letter) => letter || "free");
  return createGridFigure(boardCaption, grid, letters, spoken);
}

/** Return the figure of the network's outputs, with a frame around the best free square. */
function createVotesFigure({ player, board }) {
  const votes = modelOutputs(player, board);
  const legal = legalMask(player.rules, board);
  const greedyChances = softmax(votes, legal, Infinity, player.tieTolerance);

  // A vote for a taken square is dropped, so it gets no colour.
  const legalVotes = votes.map((vote, cell) => (legal[cell] ? vote : 0));
  const grid = createHeatGrid(player.rules, legalVotes, largestSize(legalVotes));
  const texts = votes.map(shortNumber);
  const spoken = [];
  for (const [cell, text] of texts.entries()) {
    let kind = legal[cell] ? "" : "taken";
    if (greedyChances[cell] > 0) {
      kind = "best";
    }
    grid.children[cell].dataset.vote = kind;
    spoken.push(kind ? `${text} (${kind})` : text);
  }
  return createGridFigure("Its votes", grid, texts, spoken);
}

/** Light up each unit's tile by its output. */
function drawUnits(elements, scene, outputs) {
  // The tiles stay while the network does, so that the keyboard's focus stays too.
  if (elements.drawnNetwork !== scene.network) {
    elements.drawnNetwork = scene.network;
    const group = `ttt-unit-${Math.random()}`; // a notebook can hold several boards
    const tiles = outputs.map((_, unit) => createUnitTile(scene, unit, group));
    elements.units.replaceChildren(...tiles);
  }

  const limit = Math.max(1, largestSize(outputs)); // a ReLU's output can pass 1
  for (const [unit, output] of outputs.entries()) {
    const tile = elements.units.children[unit];
    const [radio, , lamp] = tile.children;
    const isOff = scene.unitsOff.includes(unit);
    tile.dataset.off = isOff;
    radio.checked = unit === scene.chosenUnit;
    radio.setAttribute("aria-label", unitText(unit, output, isOff));
    lamp.textContent = isOff ? `${unit} off` : unit;
    paintSigned(tile, output, limit);
  }
}

/** Return a unit's tile: a radio button, a picture of its weights, and a place for its number. */
function createUnitTile({ player, network }, unit, group) {
  const radio = document.createElement("input");
  radio.type = "radio";
  radio.name = group;
  radio.value = unit;

  const boards = weightsInto(player.rules, network, unit);
  const limit = largestSize(boards.flat());
  const picture = createElement("span", { className: "ttt-picture" });
  picture.append(...boards.map((weights) => createHeatGrid(player.rules, weights, limit)));

  const tile = createElement("label", { className: "ttt-unit ttt-signed" });
  tile.append(radio, picture, document.createElement("span"));
  return tile;
}

/** Return a unit's name and state, such as "Unit 7: output -0.93". */
function unitText(unit, output, isOff) {
  const state = isOff ? "switched off" : `output ${shortNumber(output)}`;
  return `Unit ${unit}: ${state}`;
}

/** Draw the chosen unit large: its weights in, and its weights out. */
function drawChosenUnit(elements, { player, network, unitsOff, chosenUnit }, output) {
  const isOff = unitsOff.includes(chosenUnit);
  const bias = network.layers[0].biases[chosenUnit];
  elements.unitTitle.textContent = unitText(chosenUnit, output, isOff);
  elements.unitBias.textContent = `bias ${shortNumber(bias)}`;
  elements.toggleUnit.textContent = `Switch unit ${chosenUnit} ${isOff ? "on" : "off"}`;

  const createFigure = (caption, weights, limit) => {
    const grid = createHeatGrid(player.rules, weights, limit);
    return createGridFigure(caption, grid, weights.map(shortNumber));
  };
  const boards = weightsInto(player.rules, network, chosenUnit);
  const limit = largestSize(boards.flat());
  const names = INPUT_BOARD_NAMES[network.encoding];
  const votes = weightsOutOf(network, chosenUnit);
  elements.unitWeights.replaceChildren(
    ...boards.map((weights, index) => createFigure(names[index], weights, limit)),
    createFigure("Votes for", votes, largestSize(votes)),
  );
}
