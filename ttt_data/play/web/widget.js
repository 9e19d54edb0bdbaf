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

  window.addEventListener(channel, updateGames);
  return () => window.removeEventListener(channel, updateGames);
}

/** Show the board, where the widget is part of another widget's layout. */
function render({ model, el }) {
  return mount(el, model.get("data"), { channel: model.get("channel") });
}

export default { initialize, render };
