// What a page remembers: its games, for all tabs, and what each tab has chosen.

/**
 * Browsers keep these from one release to the next, so the fields must stay.
 *
 * @typedef {object} StoredGame
 * @property {string} id
 * @property {string} opponentId
 * @property {string} opponentName Who made its moves, such as "P" or "Damaged P".
 * @property {number} seat The human's side: X or O.
 * @property {number[]} moves
 * @property {string[]} replyNames Who made each of the opponent's moves.
 * @property {?number} result For the human: WIN, DRAW or LOSS, or null if it is unfinished.
 * @property {boolean} isLeft Whether the human left it unfinished, for a new game.
 */

const GAMES_KEY = "games";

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
 * Games belong to the page's address and rules, so they stay when its file is written anew. Choices
 * belong to one tab and one writing of the file, so a page always opens as it was asked to.
 */
class PageStorage {
  /** Use the browser's storages for a whole page. In a notebook, a reload forgets all. */
  constructor(setup, isWholePage) {
    this.prefix = isWholePage ? `ttt ${location.pathname} ${setup.rules.name} ` : null;
    this.allTabs = new JsonStore("localStorage", this.prefix);
    this.thisTab = new JsonStore("sessionStorage", this.prefix);

    // The same command writes the same page again, so only the file's date tells the two apart.
    const writtenAt = location.protocol === "file:" ? document.lastModified : "";
    this.choicesKey = `${setup.id} ${writtenAt}`;
  }

  /** Return what this tab showed before it was reloaded, if it was. */
  choices() {
    return this.thisTab.read(this.choicesKey);
  }

  /** Keep what this tab shows. */
  saveChoices(choices) {
    this.thisTab.write(this.choicesKey, choices);
  }

  /** Return every StoredGame, oldest first. They are read anew, as another tab can change them. */
  games() {
    return this.allTabs.read(GAMES_KEY) ?? [];
  }

  /** Keep this list of every StoredGame. */
  saveGames(games) {
    this.allTabs.write(GAMES_KEY, games);
  }

  /** Call `listener` whenever another tab changes the games. */
  watchGames(listener) {
    window.addEventListener("storage", (event) => {
      if (event.key === this.prefix + GAMES_KEY) {
        listener();
      }
    });
  }
}
