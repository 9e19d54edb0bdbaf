// The line under a notebook's board that says whether its games are reaching their file.

const ANSWER_WAIT_MS = 1500; // Python answers well within this, unless it is busy or gone
const NO_ANSWER_NOTE =
  "Python is not answering, so new games are not being recorded. Wait for any running cell. If " +
  "that does not help, keep your games with Save games. In JupyterLab, then save the notebook, " +
  "reload this page in the browser, and run the cells down to this one again.";

/**
 * Keep `element` showing what Python last said about the file, or a warning if it says nothing.
 *
 * A board goes on playing after its kernel has stopped, so nothing else would show that.
 */
function connectRecordNote(element, channel) {
  let timer;

  function expectAnswer() {
    clearTimeout(timer);
    timer = setTimeout(() => setLiveText(element, NO_ANSWER_NOTE), ANSWER_WAIT_MS);
  }

  function showAnswer(event) {
    clearTimeout(timer);
    setLiveText(element, event.detail);
  }

  element.hidden = false;
  window.addEventListener(channel, expectAnswer);
  window.addEventListener(`${channel}-answer`, showAnswer);

  expectAnswer();
  window.dispatchEvent(new CustomEvent(`${channel}-question`));
}
