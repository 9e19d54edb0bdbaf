// A player: a model, with or without a search, and how boldly it is played. See players/player.py.

/**
 * A player's model is one of `policyNetwork`, `table` and `heuristic`. The other two are null.
 *
 * @typedef {object} Player
 * @property {string} name
 * @property {Rules} rules
 * @property {number} gamma The power to which its probabilities are raised.
 * @property {number} randomness The share of its moves that it makes at random.
 * @property {number} tieTolerance Moves whose logits are this close count as equally good.
 * @property {"logits" | "values" | "probabilities"} holds What the outputs of its model are.
 * @property {?Network} policyNetwork Has one output for each cell. For a DQN, it is the Q-network.
 * @property {?Object<string, number[]>} table The outputs for each board, by the board's text.
 * @property {?Heuristic} heuristic
 * @property {?Network} valueNetwork Tells the search what a board is worth to its mover.
 * @property {?SearchSettings} search
 */

/** Return the Player for one that web_data.py has saved. `setup` is the data that it came with. */
function loadPlayer(saved, setup) {
  const player = {
    name: saved.name,
    rules: setup.rules,
    gamma: parseGamma(saved.gamma),
    randomness: saved.randomness,
    tieTolerance: setup.tolerance,
    holds: saved.holds,
    policyNetwork: loadNetwork(saved.layers, saved.activation, saved.encoding),
    table: saved.table ?? null,
    heuristic: saved.heuristic ?? null,
    valueNetwork: loadNetwork(saved.coach, saved.activation, saved.encoding),
    search: null,
  };

  if (saved.search) {
    player.search = { ...saved.search, simulations: saved.lookahead, margin: saved.margin ?? 0 };
  }
  return player;
}

/** Return a saved gamma as a number. JSON has no infinity, so that is saved as "inf". */
function parseGamma(gamma) {
  return gamma === "inf" ? Infinity : gamma;
}

/** Return the output of a player's model for each cell. `player.holds` says what they are. */
function modelOutputs(player, board) {
  if (player.heuristic) {
    return winOrBlock(player.rules, player.heuristic, board);
  }
  if (player.table) {
    return player.table[boardText(board)];
  }
  return forward(player.rules, player.policyNetwork, board);
}

/** Return the outputs of a player's model as logits. Move values serve as logits unchanged. */
function outputsToLogits(player, outputs) {
  return player.holds === "probabilities" ? toLogits(outputs) : outputs;
}

/**
 * Return the probability that the player moves to each cell.
 *
 * A player with a search goes by that search's weights. Give them if it has run already.
 */
function moveProbabilities(player, board, searchWeights = null) {
  let logits;
  if (player.search) {
    logits = toLogits(searchWeights ?? runSearch(player, board));
  } else {
    logits = outputsToLogits(player, modelOutputs(player, board));
  }

  const legal = legalMask(player.rules, board);
  const chances = softmax(logits, legal, player.gamma, player.tieTolerance);
  return explore(chances, player.randomness, legal);
}
