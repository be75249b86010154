// Highlights cells: those of a proof, and one whose name in the text is hovered or tapped.

import { byId } from "../elements.js";

const all = (selector) => [...document.querySelectorAll(selector)];

// `list` is as the server writes it, such as "c-1-2:clue:A c-2-2:mine:". Returns the cells.
export function lightCells(list = "") {
  for (const cell of all("#board [data-hint]")) {
    delete cell.dataset.hint;
    delete cell.dataset.letter;
    cell.classList.remove("named");
  }
  return (list.match(/\S+/g) ?? []).map((entry) => {
    const [id, hint, letter] = entry.split(":");
    const cell = byId(id);
    Object.assign(cell.dataset, { hint }, letter && { letter });
    return cell;
  });
}

// Scrolls an explanation's picture to the cell that it is about.
export function centreFigure(explanation) {
  const figure = explanation.querySelector("figure");
  const cell = figure?.querySelector("[data-letter=A]");
  if (!cell) return;
  const [view, box] = [figure, cell].map((element) => element.getBoundingClientRect());
  figure.scrollBy(box.left - view.left - view.width / 2, box.top - view.top - view.height / 2);
}

export function listenToNamedCells(show) {
  const named = ({ target }) => byId(target.closest("[data-cell]")?.dataset.cell);
  // A touch fires pointerover only as it lands, so the cell stays highlighted until the next one.
  document.addEventListener("pointerover", (event) => {
    const cell = named(event);
    const inFigures = cell?.dataset.letter ? all(`[data-letter=${cell.dataset.letter}]`) : [];
    for (const other of all(".named")) other.classList.remove("named");
    for (const each of [cell, ...inFigures]) each?.classList.add("named");
  });
  document.addEventListener("click", (event) => named(event) && show(named(event)));
}
