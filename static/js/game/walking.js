// Where each key of an ARIA grid leads.

import { cellAt, pointOf } from "./cells.js";

const PAGE_ROWS = 5;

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

// Undefined for any other key. On a turned board the keys go as the screen shows it.
export function destination(event, cell, { width, height, isTurned }) {
  const asSeen = (pair) => (isTurned ? pair.reverse() : pair);
  const point = step(event, asSeen(pointOf(cell)), asSeen([width, height]));
  return point && (cellAt(...asSeen(point)) ?? cell);
}
