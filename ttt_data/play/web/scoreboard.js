// Counts each finished game: it stores the game, and tells a notebook of it.

/** The finished games, against all opponents. */
class Scoreboard {
  /** Keep the games in `storage`. `channel` names the window event that announces each one. */
  constructor(setup, storage, channel) {
    this.setup = setup;
    this.storage = storage;
    this.channel = channel;
  }

  /** Add a GameState that has just ended, and return its id. `result` is the human's. */
  add(opponentIndex, game, result) {
    const id = `${Date.now()}-${Math.random()}`;
    const { seat, moves } = game;
    const finishedGame = { id, opponent: opponentIndex, seat, moves: moves.slice(), result };
    this.storage.addFinishedGame(finishedGame);
    this.announce(id, recordRow(this.setup, finishedGame));
    return id;
  }

  /** Delete a game, because its last move is taken back. */
  delete(id) {
    this.storage.deleteFinishedGame(id);
    this.announce(id, false);
  }

  /** Download the games, if there are any. */
  download() {
    const games = this.storage.finishedGames();
    if (games.length > 0) {
      downloadGames(this.setup, games);
    }
  }

  /** Announce every game again. */
  announceAll() {
    for (const game of this.storage.finishedGames()) {
      this.announce(game.id, recordRow(this.setup, game));
    }
  }

  /** Tell widget.js of a finished game's row, or with `false` that the game was taken back. */
  announce(id, row) {
    window.dispatchEvent(new CustomEvent(this.channel, { detail: { id, row } }));
  }
}
