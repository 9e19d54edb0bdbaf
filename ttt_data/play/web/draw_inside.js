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

// What each activation makes of a unit's sum.
const ACTIVATION_HELP = {
  relu: "Its output is that sum, or 0 if the sum is negative.",
  tanh: "Its output is that sum, squeezed to lie between -1 and 1.",
  logistic: "Its output is that sum, squeezed to lie between 0 and 1.",
  identity: "Its output is that sum.",
};

/**
 * Draw what is switched off, and how the human can make use of it.
 *
 * `strength` is null if nothing is off. `numberOfCell` gives the number that a cell shows.
 */
function drawDamage(elements, unitsOff, strength, numberOfCell) {
  const isDamaged = unitsOff.length > 0;
  elements.damageCount.textContent = isDamaged ? `· ${unitsOff.length} off` : "";
  elements.allUnitsOn.setAttribute("aria-disabled", !isDamaged);
  const text = isDamaged ? damageText(unitsOff, strength, numberOfCell) : "All units are on.";
  setLiveText(elements.damage, text);
}

/** Return which units are off, and a line for each seat from which the human can win. */
function damageText(unitsOff, { asX, asO }, numberOfCell) {
  const numbers = unitsOff.join(", ");
  const lines = [unitsOff.length === 1 ? `Unit ${numbers} is off.` : `Units ${numbers} are off.`];
  if (asO.worstLoss > 0) {
    lines.push(howToWinText(X, asO, numberOfCell));
  }
  if (asX.worstLoss > 0) {
    lines.push(howToWinText(O, asX, numberOfCell));
  }
  if (lines.length === 1) {
    lines.push("You still cannot beat it.");
  }
  return lines.join("\n\n");
}

/** Return a game that the human wins from `seat`, against a player of this Strength. */
function howToWinText(seat, { lostGame, lostGameChance }, numberOfCell) {
  const moves = lostGame.map((cell, ply) => {
    const mover = moverAt(ply) === seat ? "you" : "it";
    return `${mover}\u00a0${numberOfCell(cell)}`; // a space at which no line breaks
  });
  const text = `If you are ${letterOf(seat)}, you win a new game like this: ${moves.join(", ")}.`;
  if (lostGameChance === 1) {
    return text;
  }
  return `${text} It plays along ${shareText(lostGameChance)} of the time.`;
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
  return createGridFigure(`${player.name}'s votes`, grid, texts, spoken);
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

/** Return two sentences on how a unit of this network gets its output. */
function outputHelpText({ encoding, activation }) {
  const weights =
    encoding === "signed"
      ? "the weights of X's squares, minus those of O's"
      : "the weights of the marks that are on the board";
  const bias = "its bias: a number that is the same on every board";
  return `A unit sums ${weights}, and adds ${bias}. ${ACTIVATION_HELP[activation]}`;
}

/** Draw the chosen unit large: its weights in, and its weights out. */
function drawChosenUnit(elements, { player, network, board, unitsOff, chosenUnit }, output) {
  const isOff = unitsOff.includes(chosenUnit);
  const bias = network.layers[0].biases[chosenUnit];
  const total = unitSums(player.rules, network, board)[chosenUnit];
  elements.unitTitle.textContent = unitText(chosenUnit, output, isOff);
  elements.unitBias.textContent = `bias ${shortNumber(bias)}, sum ${shortNumber(total)}`;
  elements.outputHelp.textContent = outputHelpText(network);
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
