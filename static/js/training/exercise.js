// Shared by lessons, puzzles and the analysis board: the board, and the coach's panel beside it.

import { csrfToken } from "../csrf.js";
import { byId } from "../elements.js";
import { returnToPlace } from "../game/aim.js";
import { Board } from "../game/board.js";
import { lightCells, listenToNamedCells } from "../game/highlights.js";
import { notify } from "../game/notice.js";
import { Viewport } from "../game/viewport.js";
import { words } from "../words.js";

export const exercise = byId("exercise");

const viewport = new Viewport(byId("field"), exercise.dataset);
const board = new Board(byId("board"), {});
export const parts = { board, viewport, aim: returnToPlace(exercise, board, viewport) };

// Redraws the board from the coach's panel, which carries its state in a <template>.
export function followCoach() {
  const { content, dataset } = byId("coach").querySelector("template");
  exercise.dataset.status = dataset.status;
  byId("left").textContent = dataset.left;
  board.patch(content);
  const lit = lightCells(dataset.cells);
  const named = lit.filter((cell) => cell.dataset.letter === "A");
  viewport.show(lit, named, lit.slice(0, 1));
}

// Posts the board's form with these extra fields. Resolves to whether the panel was replaced.
export async function ask(more) {
  const [form, before, token] = [byId("play"), byId("coach"), csrfToken()];
  // Read the form here, because htmx would add the focused cell as if it had been clicked.
  const fields = Object.fromEntries(new FormData(form));
  const values = { ...fields, csrfmiddlewaretoken: token, ...more };
  const request = { source: exercise, target: before, swap: "outerHTML settle:0", values };
  notify("refusal", "");
  await htmx.ajax("POST", form.getAttribute("action"), request).catch(() => {});
  // A sign-in in another tab may have overtaken the request, and outdated its token.
  return byId("coach") !== before || (token !== csrfToken() && ask(more));
}

document.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr } }) => {
  if (successful) return;
  const isExplained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  notify("refusal", isExplained ? xhr.responseText : words.notSent);
});

listenToNamedCells((cell) => viewport.keepInView(cell));
followCoach();
