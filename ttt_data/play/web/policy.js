// From a model's outputs to a move, as in policy.py. Every array has one entry for each cell.

/** Return the item with the highest score. Among equals, the first is chosen. */
function maxBy(items, scoreOf) {
  return items.reduce((best, item) => (scoreOf(item) > scoreOf(best) ? item : best));
}

/** Return the weights, scaled so that they sum to 1. */
function normalise(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Return the same probability for every legal move. */
function uniform(legal) {
  return normalise(legal.map(Number));
}

/** Return the logarithms of some weights, which `softmax` turns back into probabilities. */
function toLogits(weights) {
  return weights.map(Math.log);
}

/**
 * Return probabilities for the legal moves, in proportion to exp(gamma * logit).
 *
 * Gamma 0 is uniform. Infinite gamma is greedy: it splits the probability evenly among the moves
 * whose logits are within `tieTolerance` of the best.
 */
function softmax(logits, legal, gamma = 1, tieTolerance = 0) {
  const legalLogits = logits.map((logit, cell) => (legal[cell] ? logit : -Infinity));
  const bestLogit = Math.max(...legalLogits);
  if (gamma === 0 || bestLogit === -Infinity) {
    return uniform(legal);
  }

  // Work relative to the best move, so that exp cannot overflow.
  const gaps = legalLogits.map((logit) => logit - bestLogit);
  if (gamma === Infinity) {
    const isBest = gaps.map((gap) => gap >= -tieTolerance);
    return uniform(isBest);
  }
  const weights = gaps.map((gap) => Math.exp(gamma * gap));
  return normalise(weights);
}

/** Return the weights of the allowed moves as probabilities, or uniform ones if all are 0. */
function mask(weights, allowed) {
  return softmax(toLogits(weights), allowed);
}

/** Return the probabilities of a policy that makes a share of its moves uniformly at random. */
function explore(chances, randomness, legal) {
  const randomChances = uniform(legal);
  return chances.map(
    (chance, cell) => (1 - randomness) * chance + randomness * randomChances[cell],
  );
}

/** Draw a cell with these probabilities. `rng` is a function such as Math.random. */
function sample(chances, rng) {
  let remaining = rng();
  for (const [cell, chance] of chances.entries()) {
    remaining -= chance;
    if (remaining < 0) {
      return cell;
    }
  }

  // Rounding can leave the sum of the probabilities just below the random number.
  return chances.indexOf(Math.max(...chances));
}
