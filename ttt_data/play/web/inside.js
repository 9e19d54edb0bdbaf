// Decides what "Look inside" shows. draw_inside.js draws it.

/** The state of "Look inside" that belongs to no game. */
class InsideView {
  /** Start with the first unit shown large. */
  constructor(setup, elements) {
    this.setup = setup;
    this.elements = elements;
    this.chosenUnit = 0;
  }

  /** Draw an Opponent's network, or say why not. `player` is that opponent as it now plays. */
  draw(opponent, player, unitsOff, game, scene) {
    const { elements } = this;
    const note = insideNoteText(this.setup, opponent, scene.showsHands);
    elements.insideNote.textContent = note;
    elements.insideDrawing.hidden = Boolean(note);

    const isShown = elements.inside.open && !note;
    elements.root.dataset.inside = isShown; // for board_in_view.css
    if (!isShown) {
      return;
    }

    const network = opponent.player.policyNetwork;
    if (this.chosenUnit >= countUnits(network)) {
      this.chosenUnit = 0; // the last opponent had more units
    }
    const position = this.shownPosition(game, scene);
    drawInside(elements, { player, network, unitsOff, chosenUnit: this.chosenUnit, ...position });
  }

  /** Return the `board` to give the network, and its `boardCaption`. */
  shownPosition(game, scene) {
    // A finished game leaves nothing to vote on.
    const looksBack = this.elements.lastMoveSwitch.checked || scene.isOver;
    const earlierBoard = game.boardOfLastReply();
    if (looksBack && earlierBoard) {
      return { board: earlierBoard, boardCaption: `Before ${scene.lastReplyName} moved` };
    }
    const boardCaption = scene.isHumansTurn ? "In your place" : "The board now";
    return { board: scene.board, boardCaption };
  }
}

/** Return a sorted list of units with this one added, or taken out if it was there. */
function toggled(units, unit) {
  if (units.includes(unit)) {
    return units.filter((other) => other !== unit);
  }
  return [...units, unit].sort((first, second) => first - second);
}
