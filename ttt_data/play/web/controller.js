// Runs the games: it takes the human's actions, lets the opponent reply, and redraws the page.

const REPLY_DELAY_MS = 500; // long enough to see the opponent's probabilities before it moves
const SEARCH_SLICE_MS = 20; // how long a search runs before the page may answer a click

/**
 * @typedef {object} Settings What the human has chosen for one opponent.
 * @property {number} gammaIndex
 * @property {boolean} showsProbabilities
 * @property {number[]} unitsOff Its hidden units that are switched off, in ascending order.
 */

/** The link between the games, the elements that show them and the storage that keeps them. */
class Controller {
  /** Start as the page was asked to, or after a reload as this tab was left. */
  constructor(setup, elements, storage, scoreboard) {
    this.setup = setup;
    this.elements = elements;
    this.storage = storage;
    this.scoreboard = scoreboard;

    this.rng = makeRng(setup.seed);
    this.minimaxCache = new Map();
    this.strengthCache = new Map();
    this.inside = new InsideView(setup, elements);
    this.timer = undefined; // for the next slice of the search, or for the opponent's move
    this.searchWeights = null; // of the search on the present board, once that has ended
    this.warning = ""; // about the human's last click

    const choices = storage.choices();
    if (choices) {
      applyMenus(elements, choices.menus);
      this.games = choices.games.map((game, index) => new GameState(setup.opponents[index], game));
      this.allSettings = choices.allSettings;
      this.resumeGame();
    } else {
      this.resetOpponents();
      this.resumeGame();
      elements.seatMenu.value = setup.firstSeat ?? this.game.seat;
      if (this.game.seat !== this.chosenSeat) {
        this.leaveGame();
      }
    }
  }

  /** Give each opponent an empty board, and its own Settings. */
  resetOpponents() {
    const { opponents } = this.setup;
    this.games = opponents.map((opponent) => new GameState(opponent, { seat: this.chosenSeat }));
    this.allSettings = opponents.map((opponent) => ({
      gammaIndex: opponent.ownGammaIndex,
      showsProbabilities: opponent.showsProbabilities,
      unitsOff: [],
    }));
  }

  // What the menus have chosen.

  /** Return the index of the chosen opponent. */
  get opponentIndex() {
    return Number(this.elements.opponentMenu.value);
  }

  /** Return the chosen Opponent. */
  get opponent() {
    return this.setup.opponents[this.opponentIndex];
  }

  /** Return the GameState against the chosen opponent. */
  get game() {
    return this.games[this.opponentIndex];
  }

  /** Put another GameState on the chosen opponent's board. */
  set game(game) {
    this.games[this.opponentIndex] = game;
  }

  /** Return the Settings of the chosen opponent. */
  get settings() {
    return this.allSettings[this.opponentIndex];
  }

  /** Return the chosen opponent's Player, at the gamma of the slider and with its units off. */
  get player() {
    const { gammaIndex, unitsOff } = this.settings;
    const { name, gamma } = this.opponent.gammaStops[gammaIndex];
    const player = { ...this.opponent.player, name, gamma: parseGamma(gamma) };
    return unitsOff.length > 0 ? withUnitsOff(player, unitsOff) : player;
  }

  /** Return whether the game is shown as Number Scrabble. */
  get isScrabble() {
    return this.elements.gameMenu.value === "scrabble";
  }

  /** Return the side that the human has chosen for new games: X or O. */
  get chosenSeat() {
    return Number(this.elements.seatMenu.value);
  }

  // The human's actions.

  /** Return the number by which the human chooses a cell. */
  shownNumber(cell) {
    return shownNumber(this.setup, this.isScrabble, cell);
  }

  /** Play the square, column or card with this number, if it is free and the human is to move. */
  choose(number) {
    const { rules } = this.setup;
    const { board, isHumansTurn } = this.game.position();
    if (!isHumansTurn) {
      return;
    }

    const cell = legalMoves(rules, board).find((move) => this.shownNumber(move) === number);
    if (cell !== undefined) {
      this.play(cell);
    } else if (rules.gravity && number <= rules.columns) {
      this.warning = `Column ${number} is full.`;
      this.draw();
    }
  }

  /** Take back the human's last move. Before the first, bring back an unfinished game. */
  undo() {
    const unfinished = this.scoreboard.unfinishedGames(this.opponent).at(-1);
    if (this.game.hasHumanMoved()) {
      this.game.undo();
    } else if (unfinished) {
      this.game = new GameState(this.opponent, unfinished);
    } else {
      return;
    }
    this.scoreboard.store(this.game);
    this.startTurn();
  }

  /** Start a new game, in the chosen seat. */
  newGame() {
    this.leaveGame();
    this.startTurn();
  }

  /** Turn to the opponent just chosen. The seat carries over, unless a game is under way there. */
  changeOpponent() {
    this.resumeGame();
    if (!this.game.isUnderWay() && this.game.seat !== this.chosenSeat) {
      this.leaveGame();
    }
    this.startTurn();
  }

  /** Turn to the level that is the opponent with this index, at its own gamma. */
  chooseLevel(index) {
    this.elements.opponentMenu.value = index;
    this.settings.gammaIndex = this.opponent.ownGammaIndex;
    this.changeOpponent();
  }

  /** Change some of the chosen opponent's Settings. */
  changeSettings(changes) {
    Object.assign(this.settings, changes);
    this.startTurn();
  }

  /** Delete all games, if the human confirms it, and put every opponent back as it was at first. */
  clearGames() {
    const hasGames = this.storage.games().length > 0;
    const question = clearQuestionText(this.scoreboard.finishedGames().length);
    if (!hasGames || window.confirm(question)) {
      this.storage.saveGames([]);
      this.resetOpponents();
      this.startTurn();
    }
  }

  // Changing games.

  /** Put an empty board in place of the game. An unfinished one is kept for Undo. */
  leaveGame() {
    if (this.game.isUnderWay()) {
      this.scoreboard.store(this.game, { isLeft: true });
    }
    this.game = new GameState(this.opponent, { seat: this.chosenSeat });
  }

  /** If the human has not begun here, go on with the game that another tab last had under way. */
  resumeGame() {
    const unfinished = this.scoreboard.unfinishedGames(this.opponent);
    const underWay = unfinished.findLast((game) => !game.isLeft);
    if (underWay && !this.game.hasHumanMoved()) {
      this.game = new GameState(this.opponent, underWay);
    }
  }

  // Taking turns.

  /** Make a move for the side whose turn it is. */
  play(cell) {
    this.game.play(cell, this.player.name);
    this.scoreboard.store(this.game);
    this.startTurn();
  }

  /** Start the present turn afresh, after any change to the game or to its settings. */
  startTurn() {
    this.stop();
    this.searchWeights = null;
    this.warning = "";

    const { board, isOver, isHumansTurn } = this.game.position();
    const replyTime = performance.now() + REPLY_DELAY_MS;
    const needsProbabilities = !isOver && (!isHumansTurn || this.settings.showsProbabilities);
    if (needsProbabilities && this.player.search) {
      const search = new TreeSearch(this.player, board);
      this.timer = setTimeout(() => this.continueSearch(search, replyTime));
    } else {
      this.scheduleReply(replyTime);
    }
    this.draw();
  }

  /** Run a search for a short while, and go on with it later, so that the page stays responsive. */
  continueSearch(search, replyTime) {
    const pauseTime = performance.now() + SEARCH_SLICE_MS;
    while (!search.isFinished() && performance.now() < pauseTime) {
      search.step();
    }

    if (search.isFinished()) {
      this.searchWeights = search.weights();
      this.scheduleReply(replyTime);
      this.draw();
    } else {
      this.timer = setTimeout(() => this.continueSearch(search, replyTime));
    }
  }

  /** If it is the opponent's turn, let it move at `replyTime`, or at once if that has passed. */
  scheduleReply(replyTime) {
    const { board, isOver, isHumansTurn } = this.game.position();
    if (isOver || isHumansTurn) {
      return;
    }
    const delay = Math.max(0, replyTime - performance.now());
    this.timer = setTimeout(() => {
      const chances = moveProbabilities(this.player, board, this.searchWeights);
      this.play(sample(chances, this.rng));
    }, delay);
  }

  /** Cancel the search, or the move that the opponent is about to make. */
  stop() {
    clearTimeout(this.timer);
  }

  // Drawing.

  /** Draw everything, and keep what is now shown for a reload. */
  draw() {
    const { setup, elements, game, settings, opponent, player } = this;
    const scene = this.scene();
    const damagedStrength = this.damagedStrength();
    drawBoard(elements, setup, scene);
    drawPanel(elements, opponent, settings, damagedStrength);
    drawMenus(elements, setup.opponents, this.allSettings, game.seat);
    drawDamage(elements, settings.unitsOff, damagedStrength, (cell) => this.shownNumber(cell));
    this.inside.draw(opponent, player, settings.unitsOff, game, scene);

    const finishedGames = this.scoreboard.finishedGames();
    const canUndo = game.hasHumanMoved() || this.scoreboard.unfinishedGames(opponent).length > 0;
    drawScore(elements, finishedGames, opponent, game.opponentName() ?? player.name);
    drawButtons(elements, { canUndo, hasGames: finishedGames.length > 0 });

    this.storage.saveChoices({
      menus: readMenus(elements),
      games: this.games.map((each) => each.toStored()),
      allSettings: this.allSettings,
    });
  }

  /** Return the opponent's exact strength if some unit is off, and otherwise null. */
  damagedStrength() {
    const { gammaIndex, unitsOff } = this.settings;
    if (unitsOff.length === 0) {
      return null;
    }
    const key = JSON.stringify([this.opponentIndex, gammaIndex, unitsOff]);
    if (!this.strengthCache.has(key)) {
      this.strengthCache.set(key, exactStrength(this.player));
    }
    return this.strengthCache.get(key);
  }

  /** Return the Scene of the present position. */
  scene() {
    const { elements, game, settings, player } = this;
    const scene = {
      ...game.position(),
      opponentName: player.name,
      warning: this.warning,
      isScrabble: this.isScrabble,
      showsHands: this.isScrabble && !elements.revealSwitch.checked,
      chances: null,
      values: null,
      hints: null,
    };

    const awaitsSearch = player.search && !this.searchWeights;
    if (settings.showsProbabilities && !scene.isOver && !awaitsSearch) {
      scene.chances = moveProbabilities(player, scene.board, this.searchWeights);
      if (player.holds === "values") {
        scene.values = modelOutputs(player, scene.board);
      }
    }
    if (elements.hintSwitch.checked && scene.isHumansTurn) {
      scene.hints = minimaxResults(player.rules, scene.board, this.minimaxCache);
    }
    return scene;
  }
}
