// Boards that are only watched, and the colours and initials of those who share one.

import { drawCell } from "./draw.js";
import { byId } from "./elements.js";
import { words } from "./words.js";

const NOBODY = "0".codePointAt(0); // in a string of authors
const WIDE = 1.5; // columns for each row
const sheet = [...document.styleSheets].at(-1); // a style element is forbidden, but this is not
const ownRule = sheet.insertRule("@media all {}", sheet.cssRules.length);

// Marks then need only name their author's number, and a new name shows on all of them at once.
export function dressCrew() {
  const crew = byId("crew");
  const rules = [...crew.children].map(({ dataset }) => {
    const initial = `"${CSS.escape(dataset.initial)}"`;
    return `[data-by="${dataset.number}"] { --initial: ${initial}; --own: var(--colour-${dataset.colour}) }`;
  });
  sheet.deleteRule(ownRule);
  sheet.insertRule(`@media all {${rules.join("")}}`, ownRule);
}

export const nameOf = (number) =>
  document.querySelector(`#crew [data-number="${number}"]`)?.textContent;

const authorsIn = (signs) => [...(signs ?? "")].map((sign) => sign.codePointAt(0) - NOBODY);

export function drawBoard(figure, cells, authors) {
  figure.querySelectorAll("[data-state]").forEach((cell, index) => {
    const by = String(authors[index] ?? 0);
    const hasChanged = drawCell(cell, words.cells[cells[index]]);
    // A cell that the server drew unsigned stays so, or every reveal would show its initial.
    if (hasChanged || (cell.dataset.by ?? by) !== by) cell.dataset.by = by;
  });
}

function blankBoard(width, height) {
  const figure = byId("board-pattern").content.firstElementChild.cloneNode(true);
  const row = `<div>${'<span data-state="covered"></span>'.repeat(width)}</div>`;
  figure.firstElementChild.innerHTML = row.repeat(height);
  return figure;
}

// Boards travel as one character for each cell, which is a fortieth of their HTML.
export function showBoards(holder, boards, width) {
  for (const spare of [...holder.children].slice(boards.length)) spare.remove();
  boards.forEach(([caption, [cells, authors]], place) => {
    const old = holder.children[place];
    const rows = old?.firstElementChild.children;
    const height = cells.length / width;
    if (rows?.length !== height || rows[0].children.length !== width) {
      if (old) old.replaceWith(blankBoard(width, height));
      else holder.append(blankBoard(width, height));
      fitBoards();
    }
    holder.children[place].querySelector("bdi").textContent = caption;
    drawBoard(holder.children[place], cells, authorsIn(authors));
  });
}

export function fitBoards() {
  for (const figure of document.querySelectorAll(".watched")) {
    const rows = figure.firstElementChild.children;
    figure.style.setProperty("--columns", rows[0].children.length);
    figure.style.setProperty("--rows", rows.length);
    figure.classList.toggle("wide-board", rows[0].children.length >= WIDE * rows.length);
  }
}
