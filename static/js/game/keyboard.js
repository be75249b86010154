// Playing by keyboard. The board is an ARIA grid with one tab stop; aim.js picks the target cell.

import { fill, words } from "../words.js";
import { around, cellAt, cellOf, pointOf } from "./cells.js";
import { actionOf, isOnBoard, isTyping, pressesButtons } from "./keymap.js";
import { spoken } from "./numbers.js";

const PAGE_ROWS = 5;

function describeAround(cell) {
  return around(cell)
    .map((other, place) => other && fill(words.around[place], { state: spoken(other) }))
    .filter(Boolean)
    .reduce((a, b) => fill(words.list, { a, b }))
    .toLowerCase();
}

function step(action, [x, y], [width, height]) {
  return {
    left: [x - 1, y],
    right: [x + 1, y],
    up: [x, y - 1],
    down: [x, y + 1],
    row_start: [1, y],
    row_end: [width, y],
    first_cell: [1, 1],
    last_cell: [width, height],
    page_up: [x, Math.max(y - PAGE_ROWS, 1)],
    page_down: [x, Math.min(y + PAGE_ROWS, height)],
  }[action];
}

// The cell that a navigation key leads to, or undefined. On a turned board, keys follow the screen.
function destination(action, cell, { width, height, isTurned }) {
  const asSeen = (pair) => (isTurned ? pair.reverse() : pair);
  const point = step(action, asSeen(pointOf(cell)), asSeen([width, height]));
  return point && (cellAt(...asSeen(point)) ?? cell);
}

// While `needsFocus()` is true, keys act on the board only if a cell has the focus.
export function listenToGridKeys(
  { board, aim, viewport },
  gestures,
  say,
  needsFocus = () => false,
) {
  const atCell = {
    reveal: gestures.open,
    mark: gestures.mark,
    chord: gestures.chord,
    around: (cell) => say(describeAround(cell)),
  };

  function ring(cell) {
    aim.focus(cell, { showsRing: true });
    viewport.keepInView(cell);
  }

  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || (needsFocus() && !cellOf(event.target))) return;
    // A cell is a button, which these keys would click even if the player has unbound them.
    if (cellOf(event.target) && pressesButtons(event)) event.preventDefault();
    const action = actionOf(event);
    const cell = atCell[action] && aim.cell;
    if (cell) {
      event.preventDefault();
      aim.focus(cell);
      if (!event.repeat) atCell[action](cell);
    } else if (isOnBoard(event)) {
      const shape = { width: board.width, height: board.height, isTurned: viewport.isTurned };
      // With nothing aimed at, the first key only shows where the next one will act.
      const next = atCell[action] ? aim.tabStop : destination(action, aim.tabStop, shape);
      if (!next) return;
      event.preventDefault();
      ring(next);
    }
  });
  // Some browsers click a button when Space comes up, whatever happened when it went down.
  board.element.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
}
