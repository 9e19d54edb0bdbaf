// The game against one opponent. Each opponent has its own, so none is lost by choosing another.

/**
 * @typedef {object} Position
 * @property {number[]} board
 * @property {boolean[]} legal For each cell, whether the next mark may go there.
 * @property {number[][]} fullLines
 * @property {number} seat The human's side: X or O.
 * @property {number | undefined} lastMove
 * @property {string | undefined} lastReplyName Who made the opponent's last move.
 * @property {boolean} isOver
 * @property {?number} result For the human, once the game is over: WIN, DRAW or LOSS.
 * @property {boolean} isHumansTurn
 */

/** The moves so far against one opponent. */
class GameState {
  /** Go on from a StoredGame, or start from the empty board if only a `seat` is given. */
  constructor(opponent, { seat, moves = [], replyNames = [], id = null }) {
    this.opponent = opponent;
    this.rules = opponent.player.rules;
    this.seat = seat; // the human's
    this.moves = moves.slice();
    this.replyNames = replyNames.slice(); // the opponent's name changes with its settings
    this.id = id; // under which it is stored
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
      lastReplyName: this.replyNames.at(-1),
      isOver,
      result: isOver ? winner * seat : null,
      isHumansTurn: !isOver && moverOf(board) === seat,
    };
  }

  /** Make a move for the side whose turn it is. `opponentName` is the opponent's present name. */
  play(cell, opponentName) {
    if (moverAt(this.moves.length) !== this.seat) {
      this.replyNames.push(opponentName);
    }
    this.moves.push(cell);
  }

  /** Return the name under which the game counts, or undefined before the opponent has moved. */
  opponentName() {
    const hasChanged = new Set(this.replyNames).size > 1;
    return hasChanged ? `${this.opponent.player.name} with mixed settings` : this.replyNames[0];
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

  /** Return whether the human has begun this game, and not finished it. */
  isUnderWay() {
    return this.hasHumanMoved() && !this.position().isOver;
  }

  /** Take back the human's last move, and the reply to it. */
  undo() {
    this.moves = this.moves.slice(0, this.lastHumanPly());
    const replies = this.moves.filter((_, ply) => moverAt(ply) !== this.seat);
    this.replyNames = this.replyNames.slice(0, replies.length);
  }

  /** Return the game as a StoredGame, but for `isLeft`. */
  toStored() {
    return {
      id: this.id,
      opponentId: this.opponent.id,
      opponentName: this.opponentName(),
      seat: this.seat,
      moves: this.moves.slice(),
      replyNames: this.replyNames.slice(),
      result: this.position().result,
    };
  }
}
