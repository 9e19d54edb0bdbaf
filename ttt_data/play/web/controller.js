// Runs the games: it takes the human's actions, lets the opponent reply, and redraws the page.

const REPLY_DELAY_MS = 500; // long enough to see the opponent's probabilities before it moves
const SEARCH_SLICE_MS = 20; // how long a search runs before the page may answer a click

/** The link between the games, the elements that show them and the storage that keeps them. */
class Controller {
  /** Load the stored games. */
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
    this.games = loadGames(setup, storage);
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

  /** Return the chosen opponent's Player, at the gamma of the slider and with its units off. */
  get player() {
    const stop = this.opponent.gammaStops[this.game.gammaIndex];
    const player = { ...this.opponent.player, gamma: parseGamma(stop.gamma) };
    return this.game.isDamaged() ? withUnitsOff(player, this.game.unitsOff) : player;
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

  /** Take back the human's last move, or bring back a game that was left unfinished. */
  undo() {
    const { game } = this;
    if (!game.canUndo()) {
      return;
    }
    if (game.hasHumanMoved() && game.position().isOver && game.countsForScore()) {
      this.scoreboard.delete(game.recordId);
    }
    const seatBefore = game.seat;
    game.undo();
    if (game.seat !== seatBefore) {
      this.elements.seatMenu.value = game.seat; // the change of seat is undone too
    }
    this.startTurn();
  }

  /** Start a new game, in the chosen seat. */
  newGame() {
    this.game.restart(this.chosenSeat);
    this.startTurn();
  }

  /** Turn to the opponent just chosen. The seat carries over, unless a game is under way there. */
  changeOpponent() {
    const { game } = this;
    const isUnderWay = game.hasHumanMoved() && !game.position().isOver;
    if (isUnderWay || game.seat === this.chosenSeat) {
      this.startTurn();
    } else {
      this.newGame();
    }
  }

  /** Let the opponent play at another stop of the gamma slider. */
  setGammaIndex(index) {
    this.game.gammaIndex = index;
    this.startTurn();
  }

  /** Switch off these hidden units of the opponent, and switch on all others. */
  setUnitsOff(units) {
    this.game.unitsOff = units;
    this.startTurn();
  }

  /** Show or hide the opponent's probabilities. */
  setShowsProbabilities(isShown) {
    this.game.showsProbabilities = isShown;
    this.startTurn();
  }

  /** Delete all finished and unfinished games, if the human confirms it. */
  clearGames() {
    const count = this.storage.finishedGames().length;
    if (count > 0 && window.confirm(clearQuestionText(count))) {
      this.storage.clearGames(this.games.length);
      this.games = loadGames(this.setup, this.storage);
      this.newGame();
    }
  }

  // Taking turns.

  /** Make a move for the side whose turn it is. */
  play(cell) {
    this.game.play(cell);
    const { isOver, result } = this.game.position();
    if (isOver && this.game.countsForScore()) {
      this.game.recordId = this.scoreboard.add(this.opponentIndex, this.game, result);
    }
    this.startTurn();
  }

  /** Start the present turn afresh, after any change to the game or to its settings. */
  startTurn() {
    this.stop();
    this.searchWeights = null;
    this.warning = "";

    const { board, isOver, isHumansTurn } = this.game.position();
    const replyTime = performance.now() + REPLY_DELAY_MS;
    const needsProbabilities = !isOver && (!isHumansTurn || this.game.showsProbabilities);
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

  /** Draw everything, and store the game and the settings that are now shown. */
  draw() {
    const { elements, storage, game, opponent, opponentIndex, player } = this;
    const scene = this.scene();
    const damagedStrength = this.damagedStrength();
    drawBoard(elements, this.setup, scene);
    drawPanel(elements, opponent, game, damagedStrength);
    drawLevels(elements, opponentIndex);
    drawDamage(elements, game.unitsOff, damagedStrength);
    this.inside.draw(opponent, player, game, scene);

    const allGames = storage.finishedGames();
    const againstOpponent = allGames.filter((finished) => finished.opponent === opponentIndex);
    drawScore(elements, againstOpponent);
    drawButtons(elements, { canUndo: game.canUndo(), hasGames: allGames.length > 0 });

    storage.save(GAME_STATE_KEY_PREFIX + opponentIndex, game.toStored());
    storage.save(SETTINGS_KEY, readSettings(elements));
  }

  /** Return the opponent's exact strength if some unit is off, and otherwise null. */
  damagedStrength() {
    const { game } = this;
    if (!game.isDamaged()) {
      return null;
    }
    const key = JSON.stringify([this.opponentIndex, game.gammaIndex, game.unitsOff]);
    if (!this.strengthCache.has(key)) {
      this.strengthCache.set(key, exactStrength(this.player));
    }
    return this.strengthCache.get(key);
  }

  /** Return the Scene of the present position. */
  scene() {
    const { elements, game, player } = this;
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
    if (game.showsProbabilities && !scene.isOver && !awaitsSearch) {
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
