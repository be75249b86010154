// The keys that play: the board is an ARIA grid with one tab stop, and also follows the pointer.

import { fill, words } from "../words.js";
import { spoken } from "./board.js";
import { around, cellOf, isNumber } from "./cells.js";
import { destination } from "./walking.js";

// A layout without Latin letters, such as the Russian one, goes by where its keys are.
export function keyOf({ key = "", code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return "";
  const isForeignLetter = /^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return (isForeignLetter ? code.replace("Key", "") : key).toLowerCase();
}

export const isTyping = ({ target }) => target.closest("input:not([type=radio]), textarea, dialog");

function describeAround(cell) {
  return around(cell)
    .map((other, place) => other && fill(words.around[place], { state: spoken(other) }))
    .filter(Boolean)
    .reduce((a, b) => fill(words.list, { a, b }))
    .toLowerCase();
}

// While `needsFocus()`, keys are the page's unless a cell has the focus.
export function listenToGridKeys(
  { board, aim, viewport },
  gestures,
  say,
  needsFocus = () => false,
) {
  const open = (cell) => (isNumber(cell) ? gestures.chord(cell) : gestures.reveal(cell));
  const actions = {
    enter: open,
    " ": open,
    m: gestures.mark,
    f: gestures.mark,
    a: (cell) => say(describeAround(cell)),
  };

  function ring(cell) {
    aim.focus(cell, { showsRing: true });
    viewport.keepInView(cell);
  }

  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || (needsFocus() && !cellOf(event.target))) return;
    const isOnBoard = cellOf(event.target) || event.target === document.body;
    const action = actions[keyOf(event)];
    const cell = action && aim.cell;
    if (cell) {
      event.preventDefault();
      aim.focus(cell);
      if (!event.repeat) action(cell);
    } else if (isOnBoard) {
      const shape = { width: board.width, height: board.height, isTurned: viewport.isTurned };
      // With nothing aimed at, the first key only shows where the next one will act.
      const next = action ? aim.tabStop : destination(event, aim.tabStop, shape);
      if (!next) return;
      event.preventDefault();
      ring(next);
    }
  });
  // Some browsers click a button when Space comes up, whatever happened when it went down.
  board.element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}
