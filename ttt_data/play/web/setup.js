// What a page starts from: the data that web_data.py packs into it, and its random numbers.

/**
 * @typedef {object} Setup
 * @property {string} id A hash of all the data.
 * @property {Rules} rules
 * @property {Opponent[]} opponents
 * @property {string} title The name of the game.
 * @property {?number[]} cards The Number Scrabble card on each cell, if the rules allow that game.
 * @property {boolean} offersHints Whether the board is small enough for minimax.
 * @property {boolean} hasDigitKeys Whether one digit is enough to name any move.
 * @property {?number} firstSeat The side that the human asked to play, if any: X or O.
 * @property {boolean} startsWithScrabble
 * @property {?number} seed For the opponents' moves.
 * @property {string[]} csvHeader The columns of a file of saved games.
 */

/**
 * @typedef {object} Opponent
 * @property {string} id A hash of its name and its model. Its games are kept under it.
 * @property {Player} player
 * @property {?number} difficulty If it is a level: 0 for easy, 1 for medium or 2 for hard.
 * @property {boolean} showsProbabilities Whether its probabilities are shown at first.
 * @property {GammaStop[]} gammaStops The stops of the gamma slider.
 * @property {number} ownGammaIndex Which of those stops is the player's own gamma.
 */

/**
 * @typedef {object} GammaStop An opponent at one gamma, as opponent_descriptions.py has it.
 * @property {number | "inf"} gamma
 * @property {string} name What it is called at this gamma.
 * @property {string} label Its entry in the menu of opponents.
 * @property {string} about Who it is.
 * @property {string[][]} rows How strong it is: a measure, its value as X, and its value as O.
 * @property {string} method How that was measured.
 */

// The constants of a linear congruential generator, from the book Numerical Recipes.
const LCG_MULTIPLIER = 1664525;
const LCG_INCREMENT = 1013904223;
const LCG_MODULUS = 2 ** 32;

/** Return the Setup that is packed in `data`, which is gzipped JSON in base64. */
async function loadSetup(data) {
  const compressed = new Blob([decodeBytes(data)]).stream();
  const json = compressed.pipeThrough(new DecompressionStream("gzip"));
  const saved = await new Response(json).json();

  const opponents = saved.players.map((savedPlayer) => ({
    id: savedPlayer.id,
    player: loadPlayer(savedPlayer, saved),
    difficulty: savedPlayer.difficulty,
    showsProbabilities: savedPlayer.thinks,
    gammaStops: savedPlayer.levels,
    ownGammaIndex: savedPlayer.level,
  }));
  return {
    id: saved.id,
    rules: saved.rules,
    opponents,
    title: saved.title,
    cards: saved.cards,
    offersHints: saved.hints,
    hasDigitKeys: saved.digits,
    firstSeat: saved.seat,
    startsWithScrabble: saved.scrabble,
    seed: saved.seed,
    csvHeader: saved.header,
  };
}

/**
 * Return a function that draws random numbers from 0 up to 1.
 *
 * Math.random takes no seed, so a seed gets a linear congruential generator. That is good enough
 * for a game.
 */
function makeRng(seed) {
  if (seed === null) {
    return Math.random;
  }

  let state = seed;
  return () => {
    const next = Math.imul(state, LCG_MULTIPLIER) + LCG_INCREMENT;
    state = next >>> 0; // the remainder modulo 2 ** 32
    return state / LCG_MODULUS;
  };
}
