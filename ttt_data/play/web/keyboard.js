// Playing by keyboard. Arrows move over the board, and on a small board a digit makes a move.

const ARROW_DIRECTIONS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);
const SAME_PLACE_PERCENT = 1; // of the board: cells that are closer count as being in line
const SIDEWAYS_COST = 3; // how many times more a step aside counts than a step ahead
const MAX_TAB_STOPS = 9; // on a board

/** Act on a key that was pressed, if it is one of ours. */
function handleKey(controller, event) {
  if (isShortcut(event)) {
    return;
  }

  const { cells } = controller.elements;
  const direction = ARROW_DIRECTIONS.get(event.key);
  const isDigit = /^[1-9]$/.test(event.key);
  if (direction && cells.includes(event.target)) {
    nearestButton(cells, event.target, direction)?.focus();
  } else if (isDigit && controller.setup.hasDigitKeys) {
    controller.choose(Number(event.key));
  } else {
    return;
  }

  event.preventDefault();
  event.stopPropagation();
}

/** On a large board, let Tab stop only at the cell that last had the focus. Arrows do the rest. */
function shareOneTabStop(cells) {
  if (cells.length <= MAX_TAB_STOPS) {
    return;
  }

  function moveTabStop(chosen) {
    for (const button of cells) {
      button.tabIndex = button === chosen ? 0 : -1;
    }
  }

  moveTabStop(cells[0]);
  for (const button of cells) {
    button.onfocus = () => moveTabStop(button);
  }
}

/** Return whether a key belongs to the browser or the notebook, as Ctrl+S and Shift+Enter do. */
function isShortcut(event) {
  const isShiftEnter = event.shiftKey && event.key === "Enter";
  return event.ctrlKey || event.metaKey || event.altKey || isShiftEnter;
}

/** Keep JupyterLab from taking a key that is pressed on a board, unless it is a shortcut. */
function claimPlainKeys(event) {
  // Its shortcuts match whatever has the focus, so that very element needs this attribute.
  if (event.target.closest?.(".ttt")) {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
  }
}

/**
 * Return the nearest button in a direction from `start`, or null if there is none.
 *
 * It goes by their places on the screen, because Number Scrabble's cards do not lie in a grid.
 */
function nearestButton(buttons, start, direction) {
  const isVertical = direction.y !== 0;
  let nearest = null;
  let lowestCost = Infinity;

  for (const button of buttons) {
    const dx = parseFloat(button.style.left) - parseFloat(start.style.left);
    const dy = parseFloat(button.style.top) - parseFloat(start.style.top);
    const ahead = dx * direction.x + dy * direction.y;
    const sideways = Math.abs(isVertical ? dx : dy);

    // Left and right stay in their row. Up and down may step aside, since rows of cards differ.
    const isAhead = ahead > SAME_PLACE_PERCENT;
    const isReachable = isVertical || sideways < SAME_PLACE_PERCENT;
    const cost = ahead + SIDEWAYS_COST * sideways;
    if (isAhead && isReachable && cost < lowestCost) {
      nearest = button;
      lowestCost = cost;
    }
  }
  return nearest;
}
