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
    this.recordId = undefined; // of the last finished game, so that Undo can delete its record
    this.abandonedGame = undefined; // the moves and seat of a game that was left unfinished
  }

  /** Return the Position after the moves so far. */
  position() {
    const { rules, moves, seat } = this;
    const board = Array(rules.rows * rules.columns).fill(EMPTY);
    for (const [ply, cell] of moves.entries()) {
      board[cell] = moverAt(ply);
    }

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
    return this.hasHumanMoved() || Boolean(this.abandonedGame);
  }

  /** Take back the human's last move. Before the first, bring back the abandoned game. */
  undo() {
    if (this.hasHumanMoved()) {
      this.moves = this.moves.slice(0, this.lastHumanPly());
    } else {
      this.moves = this.abandonedGame.moves;
      this.seat = this.abandonedGame.seat;
      this.abandonedGame = null;
    }
  }

  /** Start a new game, with the human in this seat. An unfinished game is kept for Undo. */
  restart(seat) {
    if (this.hasHumanMoved()) {
      const game = { moves: this.moves, seat: this.seat };
      this.abandonedGame = this.position().isOver ? null : game;
    }
    this.moves = [];
    this.seat = seat;
  }

  /** Return the state as it is stored. Browsers already hold these keys, so they must stay. */
  toStored() {
    return {
      moves: this.moves,
      seat: this.seat,
      level: this.gammaIndex,
      thinks: this.showsProbabilities,
      id: this.recordId,
      dropped: this.abandonedGame,
    };
  }

  /** Continue from a state that `toStored` returned. */
  restore(stored) {
    this.moves = stored.moves;
    this.seat = stored.seat;
    this.gammaIndex = stored.level;
    this.showsProbabilities = stored.thinks;
    this.recordId = stored.id;
    this.abandonedGame = stored.dropped;
  }
}
