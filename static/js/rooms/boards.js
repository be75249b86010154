// Boards that are only watched, and the colours and initials of those who share one.

import { words } from "../words.js";

const NOBODY = "0".codePointAt(0); // in a string of authors
const STATES = new Map(
  Object.entries(words.cells).map(([name, [cell, text]]) => [cell, [name, text]]),
);
const colours = new CSSStyleSheet();
document.adoptedStyleSheets = [colours];

// Marks then need only name their author's number, and a new name shows on all of them at once.
export function dressCrew() {
  const rules = [...document.getElementById("room-crew").children].map(({ dataset }) => {
    const initial = `"${CSS.escape(dataset.initial)}"`;
    return `[data-by="${dataset.number}"] { --initial: ${initial}; --own: var(--colour-${dataset.colour}) }`;
  });
  colours.replaceSync(rules.join(""));
}

export const nameOf = (number) =>
  document.querySelector(`#room-crew [data-number="${number}"]`)?.textContent;

export const authorsIn = (signs) => [...(signs ?? "")].map((sign) => sign.codePointAt(0) - NOBODY);

export function drawBoard(figure, cells, authors) {
  figure.querySelectorAll("[data-state]").forEach((cell, index) => {
    const [state, text] = STATES.get(cells[index]);
    if (cell.dataset.state === state) return;
    cell.dataset.by = authors[index] ?? 0;
    cell.dataset.state = state;
    cell.textContent = text;
  });
}

export function fitBoards() {
  for (const figure of document.querySelectorAll(".watched")) {
    const rows = figure.firstElementChild.children;
    figure.style.setProperty("--columns", rows[0].children.length);
    figure.style.setProperty("--rows", rows.length);
  }
}
