// Runs the games: whose turn it is, and what each control does.

const GAMMAS = [0, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 100, Infinity];
const THINKING_MS = 500; // long enough to see the model's probabilities before it moves

async function mount(host, data) {
  const setup = await unpack(data);
  const { rules } = setup;
  const parts = build(host, setup);
  const solved = new Map();
  const results = setup.players.map(() => []); // per opponent: 1, 0 or -1 for each finished game
  let moves = [];
  let gammas, timer;

  const player = () => setup.players[parts.opponent.value];
  const gamma = () => gammas[parts.gamma.value];
  const seat = () => Number(parts.seat.value);
  const isScrabble = () => parts.game.value === "scrabble";
  const numberOf = (cell) => (isScrabble() ? setup.cards[cell] : choiceOf(rules, cell));
  const chances = (board) => probabilitiesOf(rules, player(), board, gamma(), setup.tolerance);

  function position() {
    const board = parts.cells.map(() => 0);
    moves.forEach((cell, ply) => (board[cell] = ply % 2 ? -1 : 1));
    const [winner, [line]] = [winnerOf(rules, board), fullLines(rules, board)];
    const [over, legal] = [winner !== null, legalOf(rules, board)];
    return { board, legal, line, over, result: winner * seat(), yourTurn: !over && moverOf(board) === seat() };
  }

  function statusOf({ board, line, over, result, yourTurn }) {
    const [name, last] = [player().name, moves.at(-1)];
    const reply = board[last] === -seat() ? `${name} took ${numberOf(last)}. ` : "";
    if (!over) return yourTurn ? `${reply}Your move.` : `${name} is thinking…`;
    if (!line) return `${reply}A draw.`;
    const who = result > 0 ? "You win" : `${name} wins`;
    if (rules.misere) return `${who}: ${result > 0 ? name : "you"} made a line.`;
    if (rules.gravity) return `${who} with ${rules.line} in a row.`;
    const numbers = line.map(numberOf).sort((a, b) => a - b);
    return `${who} with ${isScrabble() ? `${numbers.join(" + ")} = 15` : `squares ${numbers.join(", ")}`}.`;
  }

  function draw() {
    const now = position();
    const thinks = parts.think.checked && !now.over;
    const hint = (isLegal, cell) => (isLegal ? resultOf(rules, now.board, cell, solved) : NaN);
    drawScene(parts, setup, {
      ...now,
      name: player().name,
      seat: seat(),
      last: moves.at(-1),
      scrabble: isScrabble(),
      dealt: isScrabble() && !parts.reveal.checked,
      chances: thinks ? chances(now.board) : null,
      values: thinks && player().holds === "values" ? outputsOf(rules, player(), now.board) : null,
      results: parts.hint.checked && now.yourTurn ? now.legal.map(hint) : null,
      status: statusOf(now),
    });
    const count = (result) => results[parts.opponent.value].filter((each) => each === result).length;
    parts.tally.textContent = `Won ${count(1)} · Drawn ${count(0)} · Lost ${count(-1)}`;
    parts.gammaText.textContent = gamma() === Infinity ? "∞" : gamma();
    parts.gamma.setAttribute("aria-valuetext", gamma());
    parts.undo.setAttribute("aria-disabled", lastOwnPly() < 0);
  }

  function goOn() {
    clearTimeout(timer);
    const { board, over, yourTurn } = position();
    if (!over && !yourTurn) timer = setTimeout(() => play(sample(chances(board))), THINKING_MS);
    draw();
  }

  function play(cell) {
    moves.push(cell);
    const { over, result } = position();
    if (over) results[parts.opponent.value].push(result);
    goOn();
  }

  function choose(number) {
    const { legal, yourTurn } = position();
    const cell = legal.findIndex((isLegal, other) => isLegal && numberOf(other) === number);
    if (yourTurn && cell >= 0) play(cell);
  }

  function lastOwnPly() {
    return moves.findLastIndex((_, ply) => (ply % 2 ? -1 : 1) === seat());
  }

  function undo() {
    if (lastOwnPly() < 0) return;
    if (position().over) results[parts.opponent.value].pop();
    moves = moves.slice(0, lastOwnPly());
    goOn();
  }

  function newGame() {
    moves = [];
    // In the order of their numbers, so that Tab does not give the magic square away.
    const order = [...parts.cells.keys()].sort((a, b) => numberOf(a) - numberOf(b));
    parts.board.append(...order.map((cell) => parts.cells[cell]));
    goOn();
  }

  function newOpponent() {
    gammas = [...new Set([...GAMMAS, gammaOf(player())])].sort((a, b) => a - b);
    parts.gamma.max = gammas.length - 1;
    parts.gamma.value = gammas.indexOf(gammaOf(player()));
    drawStrength(parts, player().strength);
    newGame();
  }

  // Arrows move over the board, and on a small one a number plays that square or card.
  function onKey(event, cell) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isDealt = parts.board.dataset.dealt === "true";
    const down = isDealt ? 5 : setup.rules.columns;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -down, ArrowDown: down }[event.key];
    if (step) {
      parts.cells[isDealt ? setup.cards.indexOf(numberOf(cell) + step) : cell + step]?.focus();
    } else if (setup.digits && /^[1-9]$/.test(event.key)) {
      choose(Number(event.key));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  parts.cells.forEach((button, cell) => {
    button.onclick = () => choose(numberOf(cell));
    button.onkeydown = (event) => onKey(event, cell);
  });
  parts.again.onclick = parts.game.onchange = parts.seat.onchange = newGame;
  parts.opponent.onchange = newOpponent;
  parts.undo.onclick = undo;
  parts.gamma.oninput = parts.think.onchange = parts.hint.onchange = parts.reveal.onchange = draw;
  newOpponent();
  return () => clearTimeout(timer);
}
