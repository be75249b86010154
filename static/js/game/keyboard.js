// Playing by keyboard. The board is an ARIA grid with one tab stop; aim.js picks the target cell.

import { fill, words } from "../words.js";
import { spoken } from "./board.js";
import { around, cellAt, cellOf, isNumber, pointOf } from "./cells.js";

const PAGE_ROWS = 5;

// On a layout without Latin letters, such as Russian, the physical key is used instead.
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

function step(event, [x, y], [width, height]) {
  const wholeBoard = event.ctrlKey || event.metaKey;
  if (event.key === "Home") return [1, wholeBoard ? 1 : y];
  if (event.key === "End") return [width, wholeBoard ? height : y];
  if (wholeBoard || event.altKey) return undefined;
  return {
    ArrowLeft: [x - 1, y],
    ArrowRight: [x + 1, y],
    ArrowUp: [x, y - 1],
    ArrowDown: [x, y + 1],
    PageUp: [x, Math.max(y - PAGE_ROWS, 1)],
    PageDown: [x, Math.min(y + PAGE_ROWS, height)],
  }[event.key];
}

// The cell that a navigation key leads to, or undefined. On a turned board, keys follow the screen.
function destination(event, cell, { width, height, isTurned }) {
  const asSeen = (pair) => (isTurned ? pair.reverse() : pair);
  const point = step(event, asSeen(pointOf(cell)), asSeen([width, height]));
  return point && (cellAt(...asSeen(point)) ?? cell);
}

// While `needsFocus()` is true, keys act on the board only if a cell has the focus.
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
