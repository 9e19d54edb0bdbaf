// What a page starts from: its players, its random numbers, and what it remembers after a reload.

async function unpack(data) {
  const stream = new Blob([bytesOf(data)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const setup = await new Response(stream).json();
  return { ...setup, players: setup.players.map(withWeights) };
}

// Math.random takes no seed. This is a linear congruential generator, which is plenty for a game.
function randomOf(seed) {
  if (seed === null) return Math.random;
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

// Browsers may refuse storage, as in a private window. Then the page just forgets.
function recall(key) {
  try {
    return key ? JSON.parse(localStorage.getItem(key)) : null;
  } catch {
    return null;
  }
}

function remember(key, state) {
  try {
    if (key) localStorage.setItem(key, JSON.stringify(state));
  } catch {
    // as above
  }
}
