// The sentences around the board. Each function takes the Scene that draw_board.js describes.

/** Return the number by which a person chooses a cell: that of its card, square or column. */
function shownNumber(setup, isScrabble, cell) {
  return isScrabble ? setup.cards[cell] : numberOf(setup.rules, cell);
}

/** Return the name of the game. */
function titleText(setup, scene) {
  return scene.isScrabble ? "Number Scrabble" : setup.title;
}

/** Return the line under the title, which says how the game is won. */
function goalText(setup, scene) {
  if (scene.showsHands) {
    return "The first to hold three cards that sum to 15 wins.";
  }
  if (scene.isScrabble) {
    return "Every line sums to 15: it was tic-tac-toe all along.";
  }

  const { line, misere, gravity } = setup.rules;
  const outcome = misere ? "loses" : "wins";
  const goal = `The first with ${line} in a row ${outcome}.`;
  return gravity ? `Choose a column. ${goal}` : goal;
}

/** Return the line under the board, which says whose turn it is or how the game ended. */
function statusText(setup, scene) {
  if (scene.warning) {
    return `${scene.warning} Your move.`;
  }
  if (scene.isHumansTurn) {
    return `${replyText(setup, scene)}Your move.`;
  }
  if (!scene.isOver) {
    return `${scene.opponentName} is thinking…`;
  }
  if (scene.result === DRAW) {
    return `${replyText(setup, scene)}A draw.`;
  }
  return victoryText(setup, scene);
}

/** Return a sentence and a space that tell the last move, or "" if it was not the opponent's. */
function replyText(setup, scene) {
  const opponentMovedLast = scene.board[scene.lastMove] === -scene.seat;
  if (!opponentMovedLast) {
    return "";
  }
  const number = shownNumber(setup, scene.isScrabble, scene.lastMove);
  const choice = setup.rules.gravity ? `column ${number}` : number;
  return `${scene.lastReplyName} took ${choice}. `;
}

/** Return a sentence that says who won, and how. */
function victoryText(setup, scene) {
  const { rules } = setup;
  const humanWon = scene.result === WIN;
  const whoWins = humanWon ? "You win" : `${scene.lastReplyName} wins`;

  if (rules.misere) {
    const loser = humanWon ? scene.lastReplyName : "you";
    return `${whoWins}: ${loser} made a line.`;
  }
  if (rules.gravity) {
    return `${whoWins} with ${rules.line} in a row.`;
  }
  const lineTexts = scene.fullLines.map((line) => lineText(setup, scene, line));
  return `${whoWins} with ${lineTexts.join(" and ")}.`;
}

/** Return a full line in words, such as "squares 3, 5, 7" or "2 + 5 + 8 = 15". */
function lineText(setup, scene, line) {
  const numbers = line.map((cell) => shownNumber(setup, scene.isScrabble, cell));
  numbers.sort((first, second) => first - second);
  if (scene.isScrabble) {
    return `${numbers.join(" + ")} = 15`;
  }
  return `squares ${numbers.join(", ")}`;
}

/** Return the explanation of the probabilities and values on the board, or "" if it has none. */
function captionText(scene) {
  if (!scene.chances) {
    return "";
  }
  const when = scene.isHumansTurn ? "if it were in your place" : "now";
  let caption = `The percentages are what ${scene.opponentName} would play ${when}, `;
  caption += "not your chance of winning.";
  if (scene.values && !scene.isScrabble) {
    caption += " A value is the result that it expects: 1 wins, -1 loses.";
  }
  return caption;
}

/** Return the question that is asked before so many finished games are cleared. */
function clearQuestionText(count) {
  const games = count === 1 ? "1 finished game" : `${count} finished games`;
  return `Delete ${games} and any unfinished ones, and reset all scores and opponents?`;
}

/** Return the sentences that explain the keyboard. */
function keyHelpText(setup, scene) {
  const arrowHelp = "the arrows move and Enter plays";
  if (!setup.hasDigitKeys) {
    return `Keys: on the board, ${arrowHelp}.`;
  }
  const noun = scene.isScrabble ? "card" : moveNoun(setup.rules);
  return `Keys: a number plays that ${noun}. On the board, ${arrowHelp}.`;
}
