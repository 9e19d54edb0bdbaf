// Replaces the picture of a board, in the output of a notebook cell, by a live board.
//
// widget.py defines STYLE, DATA, CHANNEL and HAS_RECORD.

const host = document.currentScript.parentNode.querySelector(".ttt-host");
const picture = host.firstChild;

const styleSheet = document.createElement("style");
styleSheet.textContent = STYLE;
host.append(styleSheet);

mount(host, DATA, { channel: CHANNEL, hasRecord: HAS_RECORD }).then(() => picture.remove());
