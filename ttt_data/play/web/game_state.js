// The game against one opponent. Each opponent has its own, so none is lost by choosing another.

/**
 * @typedef {object} Position
 * @property {number[]} board
 * @property {boolean[]} legal For each cell, whether the next mark may go there.
 * @property {number[][]} fullLines
 * @property {number} seat The human's side: X or O.
 * @property {number | undefined} lastMove
 * @property {boolean} isOver
 * @property {?number} result For the human, once the game is over: WIN, DRAW or LOSS.
 * @property {boolean} isHumansTurn
 */

/** The moves so far against one opponent, and the settings that were chosen for it. */
class GameState {
  /** Start from the empty board, with the opponent's own settings. */
  constructor(rules, opponent, seat) {
    this.rules = rules;
    this.moves = [];
    this.seat = seat; // the human's
    this.gammaIndex = opponent.ownGammaIndex;
    this.showsProbabilities = opponent.showsProbabilities;
    this.unitsOff = []; // the opponent's hidden units that are switched off, in ascending order
    this.damagedPlies = []; // the plies at which it moved with some unit off
    this.recordId = undefined; // of the last game that ended here, so that Undo can delete it
    this.abandonedGame = undefined; // a game that was left unfinished
  }

  /** Return the board after the first `moveCount` moves. */
  boardAt(moveCount) {
    const board = Array(this.rules.rows * this.rules.columns).fill(EMPTY);
    for (const [ply, cell] of this.moves.slice(0, moveCount).entries()) {
      board[cell] = moverAt(ply);
    }
    return board;
  }

  /** Return the Position after the moves so far. */
  position() {
    const { rules, moves, seat } = this;
    const board = this.boardAt(moves.length);
    const winner = winnerOf(rules, board);
    const isOver = winner !== null;
    return {
      board,
      legal: legalMask(rules, board),
      fullLines: fullLines(rules, board),
      seat,
      lastMove: moves.at(-1),
      isOver,
      result: isOver ? winner * seat : null,
      isHumansTurn: !isOver && moverOf(board) === seat,
    };
  }

  /** Make a move for the side whose turn it is. */
  play(cell) {
    const ply = this.moves.length;
    if (moverAt(ply) !== this.seat && this.isDamaged()) {
      this.damagedPlies.push(ply);
    }
    this.moves.push(cell);
  }

  /** Return whether some unit of the opponent is switched off. */
  isDamaged() {
    return this.unitsOff.length > 0;
  }

  /** Return whether the opponent made all its moves in this game with every unit on. */
  countsForScore() {
    return this.damagedPlies.length === 0;
  }

  /** Return the board on which the opponent made its last move, or null if it has made none. */
  boardOfLastReply() {
    const ply = this.moves.findLastIndex((_, ply) => moverAt(ply) !== this.seat);
    return ply >= 0 ? this.boardAt(ply) : null;
  }

  /** Return the ply of the human's last move, or -1 if there is none. */
  lastHumanPly() {
    return this.moves.findLastIndex((_, ply) => moverAt(ply) === this.seat);
  }

  /** Return whether the human has made a move in this game. */
  hasHumanMoved() {
    return this.lastHumanPly() >= 0;
  }

  /** Return whether there is a move to take back, or an abandoned game to bring back. */
  canUndo() {
    // A result that was loaded from storage may be another tab's, so it is final.
    if (this.position().isOver && this.countsForScore() && !this.recordId) {
      return false;
    }
    return this.hasHumanMoved() || Boolean(this.abandonedGame);
  }

  /** Take back the human's last move. Before the first, bring back the abandoned game. */
  undo() {
    if (this.hasHumanMoved()) {
      this.moves = this.moves.slice(0, this.lastHumanPly());
      this.damagedPlies = this.damagedPlies.filter((ply) => ply < this.moves.length);
    } else {
      this.moves = this.abandonedGame.moves;
      this.seat = this.abandonedGame.seat;
      this.damagedPlies = this.abandonedGame.damagedPlies ?? [];
      this.abandonedGame = null;
    }
  }

  /** Start a new game, with the human in this seat. An unfinished game is kept for Undo. */
  restart(seat) {
    if (this.hasHumanMoved()) {
      const game = { moves: this.moves, seat: this.seat, damagedPlies: this.damagedPlies };
      this.abandonedGame = this.position().isOver ? null : game;
    }
    this.moves = [];
    this.damagedPlies = [];
    this.seat = seat;
  }

  /** Return the state as it is stored. Browsers already hold these keys, so they must stay. */
  toStored() {
    return {
      moves: this.moves,
      seat: this.seat,
      level: this.gammaIndex,
      thinks: this.showsProbabilities,
      dropped: this.abandonedGame,
      unitsOff: this.unitsOff,
      damagedPlies: this.damagedPlies,
    };
  }

  /** Continue from a state that `toStored` returned. */
  restore(stored) {
    this.moves = stored.moves;
    this.seat = stored.seat;
    this.gammaIndex = stored.level;
    this.showsProbabilities = stored.thinks;
    this.abandonedGame = stored.dropped;
    this.unitsOff = stored.unitsOff ?? []; // an older page stored neither of these
    this.damagedPlies = stored.damagedPlies ?? [];
  }
}

/** Return a GameState for each opponent: the stored one, or else a new one. */
function loadGames(setup, storage) {
  return setup.opponents.map((opponent, index) => {
    const game = new GameState(setup.rules, opponent, setup.firstSeat);
    const stored = storage.load(GAME_STATE_KEY_PREFIX + index);
    if (stored) {
      game.restore(stored);
    }
    return game;
  });
}
