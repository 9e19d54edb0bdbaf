// Finished games as a CSV file, the same one that record.py writes for `ttt play --record`.

const BYTE_ORDER_MARK = "\ufeff";

/** Return a finished StoredGame as a row: X's name, O's name, moves, winner and rules. */
function recordRow(setup, game) {
  const { rules } = setup;
  const { opponentName } = game;
  const xName = game.seat === X ? "human" : opponentName;
  const oName = game.seat === O ? "human" : opponentName;

  const moveNumbers = game.moves.map((cell) => numberOf(rules, cell));
  const winner = game.result * game.seat;
  const winnerText = winner === DRAW ? "draw" : letterOf(winner);
  return [xName, oName, moveNumbers.join(" "), winnerText, rules.name];
}

/** Return a text as one field of a CSV file. */
function csvField(text) {
  // An apostrophe keeps a spreadsheet from running the text as a formula.
  const looksLikeFormula = /^\s*[=+\-@]/.test(text);
  const field = looksLikeFormula ? `'${text}` : text;

  const needsQuotes = /[",\r\n]/.test(field);
  if (needsQuotes) {
    const escaped = field.replaceAll('"', '""');
    return `"${escaped}"`;
  }
  return field;
}

/** Let the browser download these finished games as games.csv. */
function downloadGames(setup, games) {
  const gameRows = games.map((game) => recordRow(setup, game));
  let text = "";
  for (const row of [setup.csvHeader, ...gameRows]) {
    text += row.map(csvField).join(",") + "\n";
  }

  const hasNonAscii = /[^\0-\x7f]/.test(text);
  if (hasNonAscii) {
    text = BYTE_ORDER_MARK + text; // without it, Excel does not read the file as UTF-8
  }

  const file = new Blob([text], { type: "text/csv" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = "games.csv";
  link.click();
}
