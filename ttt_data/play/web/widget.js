// The browser's half of BoardWidget in widget.py, in the form that anywidget asks for.

/**
 * Pass each finished game on to Python, and return a function that stops doing so.
 *
 * A board announces its games on the window. So this works even when the widget has no view of its
 * own, and the board is the one that notebook_output.js made.
 */
function initialize({ model }) {
  const channel = model.get("channel");

  /** Add an announced game to the widget's `games`, or delete one that was taken back. */
  function updateGames(event) {
    const { id, row } = event.detail;
    const games = { ...model.get("games") };
    if (row) {
      games[id] = row;
    } else {
      delete games[id];
    }
    model.set("games", games);
    model.save_changes();
  }

  /** Ask Python how the record stands. */
  function askPython() {
    model.send("How does the record stand?");
  }

  /** Pass Python's answer on to record_note.js. */
  function announceAnswer(note) {
    window.dispatchEvent(new CustomEvent(`${channel}-answer`, { detail: note }));
  }

  window.addEventListener(channel, updateGames);
  window.addEventListener(`${channel}-question`, askPython);
  model.on("msg:custom", announceAnswer);
  window.dispatchEvent(new CustomEvent(`${channel}-listening`));
  if (model.get("has_record")) {
    askPython(); // the board may have asked before anything was listening
  }

  return () => {
    window.removeEventListener(channel, updateGames);
    window.removeEventListener(`${channel}-question`, askPython);
  };
}

/** Show the board, where the widget is part of another widget's layout. */
function render({ model, el }) {
  const options = { channel: model.get("channel"), hasRecord: model.get("has_record") };
  return mount(el, model.get("data"), options);
}

export default { initialize, render };
