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

// What a page keeps, by name. With no `prefix`, or where a browser refuses storage, it lasts
// only until a reload. Two tabs share it, so read a value just before you change it.
function memoryOf(prefix, storage = "localStorage") {
  const held = new Map();
  return {
    read(name) {
      try {
        return prefix && !held.has(name) ? JSON.parse(window[storage].getItem(prefix + name)) : held.get(name);
      } catch {
        return undefined;
      }
    },
    write(name, value) {
      try {
        if (prefix) return window[storage].setItem(prefix + name, JSON.stringify(value));
      } catch {
        // then it is held below
      }
      held.set(name, value);
    },
  };
}

// A finished game as `ttt play --record` writes it.
function rowOf({ rules, players }, { opponent, seat, moves, result }) {
  const names = ["human", players[opponent].name];
  const squares = moves.map((cell) => choiceOf(rules, cell)).join(" ");
  return [...(seat === 1 ? names : names.reverse()), squares, ["O", "draw", "X"][result * seat + 1], rules.name];
}

function saveCsv(rows) {
  const asText = (value) => (/^\s*[=+\-@]/.test(value) ? `'${value}` : value); // and not as a formula
  const quoted = (value) => (/[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const text = rows.map((row) => `${row.map(asText).map(quoted).join(",")}\n`).join("");
  const mark = /[^\0-\x7f]/.test(text) ? "\ufeff" : ""; // which Excel needs for UTF-8
  const href = URL.createObjectURL(new Blob([mark + text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "games.csv" }).click();
}
