// Boards that are only watched, and the colours and initials of those who share one.

import { drawCell } from "./draw.js";
import { byId } from "./elements.js";
import { words } from "./words.js";

const NOBODY = "0".codePointAt(0); // the character for author 0: see games/authors.py
const WIDE = 1.5; // a wide board has this many times more columns than rows
// The Content Security Policy forbids adding a style element, so a rule joins an existing sheet.
const sheet = [...document.styleSheets].at(-1);
const crewRuleIndex = sheet.insertRule("@media all {}", sheet.cssRules.length);

// Writes a CSS rule with each player's colour and initial, for elements with their `data-by`.
export function styleCrew() {
  const crew = byId("crew");
  const rules = [...crew.children].map(({ dataset }) => {
    const initial = `"${CSS.escape(dataset.initial)}"`;
    return `[data-by="${dataset.number}"] { --initial: ${initial}; --own: var(--colour-${dataset.colour}) }`;
  });
  sheet.deleteRule(crewRuleIndex);
  sheet.insertRule(`@media all {${rules.join("")}}`, crewRuleIndex);
}

export const nameOf = (number) =>
  document.querySelector(`#crew [data-number="${number}"]`)?.textContent;

const authorsIn = (signs) => [...(signs ?? "")].map((sign) => sign.codePointAt(0) - NOBODY);

export function drawBoard(figure, cells, authors) {
  figure.querySelectorAll("[data-state]").forEach((cell, index) => {
    const by = String(authors[index] ?? 0);
    const hasChanged = drawCell(cell, words.cells[cells[index]]);
    // An unchanged cell gets no new `data-by`, which would flash its author's initial.
    if (hasChanged || (cell.dataset.by ?? by) !== by) cell.dataset.by = by;
  });
}

function blankBoard(width, height) {
  const figure = byId("board-template").content.firstElementChild.cloneNode(true);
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
