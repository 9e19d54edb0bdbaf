// Signed numbers as small coloured boards. inside.css holds the colours.

const STRONG_HEAT = 0.7; // from here on, a colour is too light for the dark theme's text

/** Return the largest size among some numbers, whatever their signs. */
function largestSize(numbers) {
  return Math.max(...numbers.map(Math.abs));
}

/** Return a number as short text, such as "-0.81", "12" or "-10K". */
function shortNumber(number) {
  return number.toLocaleString("en", {
    notation: "compact",
    maximumFractionDigits: Math.abs(number) < 10 ? 2 : 0,
    signDisplay: "negative", // which drops the sign of a number that rounds to 0
  });
}

/** Colour an element by a signed value. One as large as `limit` gets the strongest colour. */
function paintSigned(element, value, limit) {
  const heat = limit > 0 ? Math.min(1, Math.abs(value) / limit) : 0;
  element.style.setProperty("--heat", heat);
  element.dataset.sign = Math.sign(value);
  element.dataset.strong = heat >= STRONG_HEAT;
}

/** Return a board with a square for each value, in its colour. */
function createHeatGrid(rules, values, limit) {
  const grid = createElement("span", { className: "ttt-grid" });
  grid.style.setProperty("--columns", rules.columns);
  for (const value of values) {
    const square = createElement("span", { className: "ttt-signed" });
    paintSigned(square, value, limit);
    grid.append(square);
  }
  return grid;
}

/** Return a grid under its caption, with these texts in its squares and `spoken` read aloud. */
function createGridFigure(caption, grid, texts, spoken = texts) {
  for (const [cell, text] of texts.entries()) {
    grid.children[cell].textContent = text;
  }
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", `${caption}, row by row: ${spoken.join(", ")}`);

  const figure = document.createElement("figure");
  figure.append(createElement("figcaption", { className: "ttt-quiet", text: caption }), grid);
  return figure;
}
