// Runs the games: whose turn it is, and what each control does.

const THINKING_MS = 500; // long enough to see the model's probabilities before it moves
const SLICE_MS = 20; // of searching, between two chances for the page to answer a click
const SWITCHES = ["think", "hint", "reveal"];

// Such as Ctrl+S and Shift+Enter, which belong to the browser or the notebook.
const isShortcut = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");

// JupyterLab takes every key that is not pressed inside an element with this mark.
function claimPlainKeys(event) {
  event.target.closest?.(".ttt")?.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
}

// With `remembers`, the games, score and settings outlast a reload.
async function mount(host, data, remembers = false) {
  const setup = await unpack(data);
  const { rules } = setup;
  const parts = build(host, setup);
  const [solved, random, key] = [new Map(), randomOf(setup.seed), remembers && `ttt-${setup.id}`];
  const saved = recall(key);
  // Each opponent has a table of its own. A result is 1, 0 or -1.
  const tables =
    saved?.tables ?? setup.players.map(({ level }) => ({ moves: [], seat: setup.seat, level, results: [] }));
  let timer, visits; // the latter of the search on the present board, once it has ended

  const player = () => setup.players[parts.opponent.value];
  const table = () => tables[parts.opponent.value];
  const level = () => player().levels[table().level];
  const isScrabble = () => parts.game.value === "scrabble";
  const numberOf = (cell) => (isScrabble() ? setup.cards[cell] : choiceOf(rules, cell));
  const chances = (board) => probabilitiesOf(rules, player(), board, gammaOf(level()), setup.tolerance, visits);
  const lastOwnPly = () => table().moves.findLastIndex((_, ply) => (ply % 2 ? -1 : 1) === table().seat);

  function position() {
    const { moves, seat } = table();
    const board = parts.cells.map(() => 0);
    moves.forEach((cell, ply) => (board[cell] = ply % 2 ? -1 : 1));
    const winner = winnerOf(rules, board);
    const over = winner !== null;
    const yourTurn = !over && moverOf(board) === seat;
    const [legal, lines] = [legalOf(rules, board), fullLines(rules, board)];
    return { board, legal, lines, over, result: winner * seat, yourTurn, seat, last: moves.at(-1) };
  }

  function statusOf({ board, lines, over, result, yourTurn, seat, last }) {
    const { name } = player();
    const reply = board[last] === -seat ? `${name} took ${rules.gravity ? "column " : ""}${numberOf(last)}. ` : "";
    if (!over) return yourTurn ? `${reply}Your move.` : `${name} is thinking…`;
    if (!lines.length) return `${reply}A draw.`;
    const who = result > 0 ? "You win" : `${name} wins`;
    if (rules.misere) return `${who}: ${result > 0 ? name : "you"} made a line.`;
    if (rules.gravity) return `${who} with ${rules.line} in a row.`;
    const books = lines.map((line) => line.map(numberOf).sort((a, b) => a - b));
    const inWords = (book) => (isScrabble() ? `${book.join(" + ")} = 15` : `squares ${book.join(", ")}`);
    return `${who} with ${books.map(inWords).join(" and ")}.`;
  }

  function draw() {
    const now = position();
    const thinks = parts.think.checked && !now.over && (visits || !player().search);
    const hint = (isLegal, cell) => (isLegal ? resultOf(rules, now.board, cell, solved) : NaN);
    drawScene(parts, setup, {
      ...now,
      name: player().name,
      scrabble: isScrabble(),
      dealt: isScrabble() && !parts.reveal.checked,
      chances: thinks ? chances(now.board) : null,
      values: thinks && player().holds === "values" ? outputsOf(rules, player(), now.board) : null,
      results: parts.hint.checked && now.yourTurn ? now.legal.map(hint) : null,
      status: statusOf(now),
    });
    drawPanel(parts, player(), table());
    parts.undo.setAttribute("aria-disabled", lastOwnPly() < 0);
    const switches = SWITCHES.map((name) => parts[name].checked);
    remember(key, { tables, switches, opponent: parts.opponent.value, game: parts.game.value });
  }

  function goOn() {
    clearTimeout(timer);
    const { board, over, yourTurn } = position();
    const isWanted = !over && (!yourTurn || parts.think.checked);
    const steps = isWanted && player().search && searchOf(rules, player(), board);
    const began = performance.now();
    visits = undefined;

    function think() {
      const pause = performance.now() + SLICE_MS;
      while (!visits && performance.now() < pause) visits = steps.next().value;
      if (visits) answer();
      else timer = setTimeout(think);
    }

    function answer() {
      const rest = Math.max(0, THINKING_MS - (performance.now() - began));
      if (!over && !yourTurn) timer = setTimeout(() => play(sample(chances(board), random)), rest);
      draw();
    }

    if (!steps) return answer();
    timer = setTimeout(think);
    draw();
  }

  function play(cell) {
    table().moves.push(cell);
    const { over, result } = position();
    if (over) table().results.push(result);
    goOn();
  }

  function choose(number) {
    const { legal, yourTurn } = position();
    const cell = legal.findIndex((isLegal, other) => isLegal && numberOf(other) === number);
    if (yourTurn && cell >= 0) play(cell);
  }

  function undo() {
    if (lastOwnPly() < 0) return;
    if (position().over) table().results.pop();
    table().moves.length = lastOwnPly();
    goOn();
  }

  function newGame() {
    Object.assign(table(), { moves: [], seat: Number(parts.seat.value) });
    goOn();
  }

  function layOut() {
    // In the order of their numbers, so that Tab does not give the magic square away.
    const order = [...parts.cells.keys()].sort((a, b) => (isScrabble() ? numberOf(a) - numberOf(b) : a - b));
    parts.board.append(...order.map((cell) => parts.cells[cell]));
    goOn();
  }

  // Arrows move over the board, and on a small one a number plays that square, column or card.
  function onKey(event) {
    if (isShortcut(event)) return;
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (step && parts.cells.includes(event.target)) neighbour(parts.cells, event.target, step)?.focus();
    else if (setup.digits && /^[1-9]$/.test(event.key)) choose(Number(event.key));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // In a notebook, keys that are pressed outside the board are not ours.
  (remembers ? document : parts.root).addEventListener("keydown", onKey);
  window.addEventListener("keydown", claimPlainKeys, true); // before anything else sees the key
  parts.cells.forEach((button, cell) => (button.onclick = () => choose(numberOf(cell))));
  parts.again.onclick = parts.seat.onchange = newGame;
  parts.opponent.onchange = goOn;
  parts.game.onchange = layOut;
  parts.undo.onclick = undo;
  parts.gamma.oninput = () => {
    table().level = Number(parts.gamma.value);
    goOn();
  };
  SWITCHES.forEach((name, index) => {
    parts[name].checked = saved?.switches[index] ?? parts[name].checked;
    parts[name].onchange = name === "think" ? goOn : draw;
  });
  if (saved) [parts.opponent.value, parts.game.value] = [saved.opponent, saved.game];
  layOut();
  return () => clearTimeout(timer);
}
