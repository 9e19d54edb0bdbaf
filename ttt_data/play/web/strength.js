// The exact strength of a player whose units are switched off, as in judge/exact.py.
//
// Every other figure on a page comes from Python's judge, but there are too many sets of units to
// measure beforehand. A test checks that the two agree.

const SHARE_DECIMALS = 14; // rounding to these drops floating-point noise

/**
 * @typedef {object} Strength
 * @property {number} win The chance of beating a random player.
 * @property {number} worstLoss The chance of losing to the opponent that best exploits it.
 * @property {number[]} lostGame The moves of the game that it is likeliest to lose, if any.
 * @property {number} lostGameChance The chance that it makes its moves of that game.
 */

/** Return a player's Strength `asX` and `asO`. */
function exactStrength(player) {
  return { asX: strengthInSeat(player, X), asO: strengthInSeat(player, O) };
}

/** Return the Strength of a player in one seat. */
function strengthInSeat(player, seat) {
  const emptyBoard = Array(player.rules.rows * player.rules.columns).fill(EMPTY);
  const strength = strengthFrom(player, seat, emptyBoard, new Map());
  const rounded = (share) => Number(share.toFixed(SHARE_DECIMALS));
  return { ...strength, win: rounded(strength.win), worstLoss: rounded(strength.worstLoss) };
}

/** Return the Strength of a player in a seat, from this board on. `cache` keeps it by board. */
function strengthFrom(player, seat, board, cache) {
  const key = boardText(board);
  if (!cache.has(key)) {
    cache.set(key, measureStrength(player, seat, board, cache));
  }
  return cache.get(key);
}

/** Work out the Strength at a board from that after each of its moves. */
function measureStrength(player, seat, board, cache) {
  const winner = winnerOf(player.rules, board);
  if (winner !== null) {
    const loss = Number(winner === -seat);
    return { win: Number(winner === seat), worstLoss: loss, lostGame: [], lostGameChance: loss };
  }

  const isPlayersTurn = moverOf(board) === seat;
  const legal = legalMask(player.rules, board);
  const chances = isPlayersTurn ? moveProbabilities(player, board) : uniform(legal);

  let win = 0;
  let worstLoss = 0;
  let lostGame = [];
  let lostGameChance = 0;
  for (const [cell, chance] of chances.entries()) {
    if (chance === 0) {
      continue;
    }
    const after = strengthFrom(player, seat, place(board, cell), cache);
    win += chance * after.win;
    if (isPlayersTurn) {
      worstLoss += chance * after.worstLoss;
    } else {
      worstLoss = Math.max(worstLoss, after.worstLoss);
    }

    const gameChance = (isPlayersTurn ? chance : 1) * after.lostGameChance;
    const isShorter = after.lostGame.length + 1 < lostGame.length;
    if (gameChance > lostGameChance || (gameChance === lostGameChance && isShorter)) {
      lostGame = [cell, ...after.lostGame];
      lostGameChance = gameChance;
    }
  }
  return { win, worstLoss, lostGame, lostGameChance };
}

/** Return the rows of the strength table, as opponent_descriptions.py words them. */
function strengthRows({ asX, asO }) {
  return [
    ["Beats a random player", shareText(asX.win), shareText(asO.win)],
    ["Loses to your best play", shareText(asX.worstLoss), shareText(asO.worstLoss)],
  ];
}

/** Return a share as `percent` in show/tables.py does, which never rounds to 0% or 100%. */
function shareText(share) {
  if (share === 0 || share === 1) {
    return `${100 * share}%`;
  }
  if (share < 0.00005) {
    return "<0.01%";
  }
  if (share >= 0.99995) {
    return ">99.99%";
  }

  // Python rounds a float's exact digits, and takes a half to the even digit.
  const decimals = share >= 0.001 && share <= 0.999 ? 1 : 2;
  const formatter = new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    roundingMode: "halfEven",
  });
  const exactDigits = (100 * share).toFixed(30);
  return `${formatter.format(exactDigits)}%`;
}
