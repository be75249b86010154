// The board as an ARIA grid with one tab stop, and the page's shortcuts.

import { fill, words } from "../words.js";
import { around, cellAt, isNumber, pointOf, spoken } from "./board.js";

const PAGE_ROWS = 5;

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

function destination(board, event, [x, y]) {
  const wholeBoard = event.ctrlKey || event.metaKey;
  if (event.key === "Home") return [1, wholeBoard ? 1 : y];
  if (event.key === "End") return [board.width, wholeBoard ? board.height : y];
  if (hasModifier(event)) return undefined;
  return {
    ArrowLeft: [x - 1, y],
    ArrowRight: [x + 1, y],
    ArrowUp: [x, y - 1],
    ArrowDown: [x, y + 1],
    PageUp: [x, Math.max(y - PAGE_ROWS, 1)],
    PageDown: [x, Math.min(y + PAGE_ROWS, board.height)],
  }[event.key];
}

function describeAround(cell) {
  return around(cell)
    .map((other, place) => other && fill(words.around[place], { state: spoken(other) }))
    .filter(Boolean)
    .reduce((a, b) => fill(words.list, { a, b }))
    .toLowerCase();
}

export function listenToGridKeys(board, gestures, say) {
  const open = (cell) => (isNumber(cell) ? gestures.chord(cell) : gestures.reveal(cell));
  const actions = {
    enter: open,
    " ": open,
    m: gestures.mark,
    f: gestures.mark,
    a: (cell) => say(describeAround(cell)),
  };
  board.element.addEventListener("keydown", (event) => {
    const cell = event.target;
    const point = destination(board, event, pointOf(cell));
    const action = !hasModifier(event) && actions[event.key.toLowerCase()];
    if (point || action) event.preventDefault();
    if (point) gestures.focus(cellAt(...point) ?? cell);
    else if (action && !event.repeat) action(cell);
  });
  // Some browsers click a button when Space comes up, whatever happened when it went down.
  board.element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}

export function listenToShortcuts() {
  const submit = (selector) => document.querySelector(selector)?.requestSubmit();
  const shortcuts = {
    p: () => submit("#pause, #resume"),
    n: () => submit("#again"),
    f2: () => submit("#again"),
    t: () => document.getElementById("typed")?.focus(),
    "?": () => document.getElementById("keys").showModal(),
  };
  // These cost a game or its ranking, so one slip of a finger must not be enough.
  const shifted = { r: () => submit("#start-over"), h: () => submit("#ask") };
  document.addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.repeat) return;
    if (event.target.closest("input:not([type=radio]), textarea, dialog")) return;
    const key = event.key.toLowerCase();
    const shortcut = (event.shiftKey && shifted[key]) || shortcuts[key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
}
