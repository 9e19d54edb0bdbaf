// What a page remembers after a reload: its finished games, its current games and its settings.

/**
 * @typedef {object} FinishedGame
 * @property {string} id
 * @property {number} opponent Its index in the menu of opponents.
 * @property {number} seat The human's side: X or O.
 * @property {number[]} moves
 * @property {number} result For the human: WIN, DRAW or LOSS.
 */

// Browsers already hold values under these keys, so they must stay.
const FINISHED_GAMES_KEY = "games";
const SETTINGS_KEY = "settings";
const GAME_STATE_KEY_PREFIX = "table-"; // followed by the index of the opponent

/** One of the browser's storages, as JSON values by key. If it is refused, memory stands in. */
class JsonStore {
  /** Use "localStorage" or "sessionStorage". If `prefix` is null, use memory alone. */
  constructor(storageName, prefix) {
    this.storageName = storageName; // a name, because even looking the storage up can throw
    this.prefix = prefix;
    this.inMemory = new Map();
  }

  /** Return the value under a key, or null or undefined if there is none. */
  read(key) {
    if (!this.prefix || this.inMemory.has(key)) {
      return this.inMemory.get(key);
    }
    try {
      const json = window[this.storageName].getItem(this.prefix + key);
      return JSON.parse(json);
    } catch {
      return undefined;
    }
  }

  /** Keep a value under a key. */
  write(key, value) {
    if (!this.prefix) {
      this.inMemory.set(key, value);
      return;
    }
    try {
      window[this.storageName].setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      this.inMemory.set(key, value);
    }
  }
}

/**
 * All that a page remembers.
 *
 * The finished games are shared by all tabs. Each tab has its own current games and settings, and
 * a new tab starts from those that were saved last.
 */
class PageStorage {
  /** Keep everything under keys that start with `prefix`. If it is null, a reload forgets all. */
  constructor(prefix) {
    this.prefix = prefix;
    this.allTabs = new JsonStore("localStorage", prefix);
    this.thisTab = new JsonStore("sessionStorage", prefix);
  }

  /** Return this tab's value under a key, or else the one that any tab saved last. */
  load(key) {
    return this.thisTab.read(key) ?? this.allTabs.read(key);
  }

  /** Save a value for this tab and for new tabs, unless this tab has saved the same already. */
  save(key, value) {
    const isUnchanged = JSON.stringify(this.thisTab.read(key)) === JSON.stringify(value);
    if (!isUnchanged) {
      this.thisTab.write(key, value);
      this.allTabs.write(key, value);
    }
  }

  /** Return every FinishedGame. They are read anew each time, as another tab can change them. */
  finishedGames() {
    return this.allTabs.read(FINISHED_GAMES_KEY) ?? [];
  }

  /** Add a FinishedGame. */
  addFinishedGame(game) {
    this.allTabs.write(FINISHED_GAMES_KEY, [...this.finishedGames(), game]);
  }

  /** Delete the finished game with this id. */
  deleteFinishedGame(id) {
    const others = this.finishedGames().filter((game) => game.id !== id);
    this.allTabs.write(FINISHED_GAMES_KEY, others);
  }

  /** Delete every finished game, and the current game against each of so many opponents. */
  clearGames(opponentCount) {
    this.allTabs.write(FINISHED_GAMES_KEY, []);
    for (let index = 0; index < opponentCount; index++) {
      this.thisTab.write(GAME_STATE_KEY_PREFIX + index, null);
      this.allTabs.write(GAME_STATE_KEY_PREFIX + index, null);
    }
  }

  /** Call `listener` whenever another tab changes the finished games. */
  watchFinishedGames(listener) {
    window.addEventListener("storage", (event) => {
      if (event.key === this.prefix + FINISHED_GAMES_KEY) {
        listener();
      }
    });
  }
}
