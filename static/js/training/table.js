// What lessons, puzzles and the analysis board share: the game's own board, and a coach beside it.

import { csrfToken } from "../csrf.js";
import { byId } from "../elements.js";
import { returnToPlace } from "../game/aim.js";
import { Board } from "../game/board.js";
import { notify } from "../game/notice.js";
import { lightCells, listenToNamedCells } from "../game/points.js";
import { Viewport } from "../game/viewport.js";
import { words } from "../words.js";

export const table = byId("exercise");

const viewport = new Viewport(byId("field"), table.dataset);
const board = new Board(byId("board"), {});
export const parts = { board, viewport, aim: returnToPlace(table, board, viewport) };

// The coach holds the state of the board that it speaks of.
export function followCoach() {
  const { content, dataset } = byId("coach").querySelector("template");
  table.dataset.status = dataset.status;
  byId("left").textContent = dataset.left;
  board.patch(content);
  const lit = lightCells(dataset.cells);
  const named = lit.filter((cell) => cell.dataset.letter === "A");
  viewport.show(lit, named, lit.slice(0, 1));
}

// Sends the board's form with these fields, and resolves to whether a new coach came of it.
export async function ask(more) {
  const [form, before] = [byId("play"), byId("coach")];
  // Reading the form itself, htmx would add the cell that has the focus, as if it were clicked.
  const fields = Object.fromEntries(new FormData(form));
  const values = { ...fields, csrfmiddlewaretoken: csrfToken(), ...more };
  const request = { source: table, target: before, swap: "outerHTML settle:0", values };
  notify("refusal", "");
  await htmx.ajax("POST", form.getAttribute("action"), request).catch(() => {});
  return byId("coach") !== before;
}

document.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr } }) => {
  if (successful) return;
  const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  notify("refusal", isExplained ? xhr.responseText : words.notSent);
});

listenToNamedCells((cell) => viewport.keepInView(cell));
followCoach();
