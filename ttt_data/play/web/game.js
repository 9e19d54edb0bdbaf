// Runs the games: whose turn it is, and what each control does.

const THINKING_MS = 500; // long enough to see the model's probabilities before it moves
const SLICE_MS = 20; // of searching, between two chances for the page to answer a click
const SWITCHES = ["hint", "reveal"];

// Such as Ctrl+S and Shift+Enter, which belong to the browser or the notebook.
const isShortcut = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");

// JupyterLab takes every key that is not pressed inside an element with this mark.
function claimPlainKeys(event) {
  event.target.closest?.(".ttt")?.toggleAttribute("data-lm-suppress-shortcuts", !isShortcut(event));
}

// With `remembers`, the games, score and settings outlast a reload. Each finished game is announced on
// the window, as an event named `channel`.
async function mount(host, data, remembers = false, channel = "ttt-game") {
  const setup = await unpack(data);
  const { rules } = setup;
  const parts = build(host, setup);
  const [solved, random, prefix] = [new Map(), randomOf(setup.seed), remembers && `ttt-${setup.id}-`];
  // All tabs share the finished games. Each has its own game in hand, which a new tab starts from.
  const [shared, own] = [memoryOf(prefix), memoryOf(prefix, "sessionStorage")];
  const recall = (name) => own.read(name) ?? shared.read(name);
  const finished = () => shared.read("games") ?? [];
  // Each opponent has a table of its own.
  const tables = setup.players.map(
    ({ level, thinks }, index) => recall(`table-${index}`) ?? { moves: [], seat: setup.seat, level, thinks },
  );
  const saved = recall("settings");
  let complaint = ""; // about the last click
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

  function remember(name, value) {
    if (JSON.stringify(own.read(name)) === JSON.stringify(value)) return;
    own.write(name, value);
    shared.write(name, value);
  }

  // Keeps the game that has just ended, or with no `result` takes it back. A result is 1, 0 or -1.
  function record(result) {
    const { moves, seat } = table();
    const id = result === undefined ? table().id : (table().id = `${Date.now()}-${Math.random()}`);
    const game = { id, opponent: Number(parts.opponent.value), seat, moves: [...moves], result };
    shared.write("games", result === undefined ? finished().filter((each) => each.id !== id) : [...finished(), game]);
    window.dispatchEvent(new CustomEvent(channel, { detail: { id, row: result !== undefined && rowOf(setup, game) } }));
  }

  function statusOf({ board, lines, over, result, yourTurn, seat, last }) {
    const { name } = player();
    if (complaint) return `${complaint} Your move.`;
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
    const thinks = table().thinks && !now.over && (visits || !player().search);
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
    const games = finished().filter(({ opponent }) => opponent === Number(parts.opponent.value));
    drawPanel(parts, player(), table(), games.map(({ result }) => result));
    parts.undo.setAttribute("aria-disabled", lastOwnPly() < 0 && !table().dropped);
    parts.save.setAttribute("aria-disabled", !finished().length);
    const switches = SWITCHES.map((name) => parts[name].checked);
    remember(`table-${parts.opponent.value}`, table());
    remember("settings", { switches, opponent: parts.opponent.value, game: parts.game.value });
  }

  function goOn() {
    clearTimeout(timer);
    const { board, over, yourTurn } = position();
    const isWanted = !over && (!yourTurn || table().thinks);
    const steps = isWanted && player().search && searchOf(rules, player(), board);
    const began = performance.now();
    [visits, complaint] = [undefined, ""];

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
    if (over) record(result);
    goOn();
  }

  function choose(number) {
    const { legal, yourTurn } = position();
    const cell = legal.findIndex((isLegal, other) => isLegal && numberOf(other) === number);
    if (yourTurn && cell >= 0) play(cell);
    else if (yourTurn && rules.gravity && number <= rules.columns) {
      complaint = `Column ${number} is full.`;
      draw();
    }
  }

  // Takes back your last move. Before your first, it brings back a game that you left unfinished.
  function undo() {
    if (lastOwnPly() >= 0) {
      if (position().over) record();
      table().moves.length = lastOwnPly();
    } else if (table().dropped) Object.assign(table(), table().dropped, { dropped: null });
    else return;
    goOn();
  }

  function newGame() {
    const { moves, seat } = table();
    if (lastOwnPly() >= 0) table().dropped = position().over ? null : { moves, seat };
    Object.assign(table(), { moves: [], seat: Number(parts.seat.value) });
    goOn();
  }

  // The chosen seat goes along, unless a game against that opponent is under way.
  function changeOpponent() {
    const isUnderWay = lastOwnPly() >= 0 && !position().over;
    if (isUnderWay || table().seat === Number(parts.seat.value)) goOn();
    else newGame();
  }

  function changeTable(change) {
    Object.assign(table(), change);
    goOn();
  }

  // Under gravity, the frame between the holes belongs to its column.
  function onFrame({ target, clientX }) {
    const { left, width } = parts.board.getBoundingClientRect();
    if (rules.gravity && target === parts.board) choose(1 + Math.floor(((clientX - left) / width) * rules.columns));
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
  parts.board.onclick = onFrame;
  parts.opponent.onchange = changeOpponent;
  parts.game.onchange = layOut;
  parts.undo.onclick = undo;
  parts.save.onclick = () => finished().length && saveCsv([setup.header, ...finished().map((game) => rowOf(setup, game))]);
  parts.gamma.oninput = () => changeTable({ level: Number(parts.gamma.value) });
  parts.reset.onclick = () => changeTable({ level: player().level });
  parts.think.onchange = () => changeTable({ thinks: parts.think.checked });
  if (remembers) window.addEventListener("storage", ({ key }) => key === `${prefix}games` && draw());
  SWITCHES.forEach((name, index) => {
    parts[name].checked = saved?.switches[index] ?? parts[name].checked;
    parts[name].onchange = draw;
  });
  if (saved) [parts.opponent.value, parts.game.value] = [saved.opponent, saved.game];
  layOut();
  return () => clearTimeout(timer);
}
