// Stores each game as it goes, and tells a notebook of those that are finished.

/** The games against all opponents, finished or not. */
class Scoreboard {
  /** Keep the games in `storage`. `channel` names the window event that announces each result. */
  constructor(setup, storage, channel) {
    this.setup = setup;
    this.storage = storage;
    this.channel = channel;
  }

  /** Return every StoredGame that is finished. */
  finishedGames() {
    return this.storage.games().filter((game) => game.result !== null);
  }

  /** Return every StoredGame against an Opponent that is unfinished, oldest first. */
  unfinishedGames(opponent) {
    const games = this.storage.games();
    return games.filter((game) => game.result === null && game.opponentId === opponent.id);
  }

  /**
   * Store a GameState as it now stands, in place of how it stood before.
   *
   * It gets a new id each time. So if two tabs go on from the same game, both of theirs are kept.
   */
  store(game, { isLeft = false } = {}) {
    if (this.finishedGames().some(({ id }) => id === game.id)) {
      this.announce(game.id, false); // its last move is taken back
    }
    const games = this.storage.games().filter(({ id }) => id !== game.id);

    game.id = `${Date.now()}-${Math.random()}`;
    const stored = { ...game.toStored(), isLeft };
    if (game.hasHumanMoved()) {
      games.push(stored);
    }
    this.storage.saveGames(games);
    if (stored.result !== null) {
      this.announce(stored.id, recordRow(this.setup, stored));
    }
  }

  /** Download the finished games, if there are any. */
  download() {
    const games = this.finishedGames();
    if (games.length > 0) {
      downloadGames(this.setup, games);
    }
  }

  /** Announce every finished game again. */
  announceAll() {
    for (const game of this.finishedGames()) {
      this.announce(game.id, recordRow(this.setup, game));
    }
  }

  /** Tell widget.js of a finished game's row, or with `false` that the game was taken back. */
  announce(id, row) {
    window.dispatchEvent(new CustomEvent(this.channel, { detail: { id, row } }));
  }
}
