// Finding cells on the page, and telling what they show.

import { byId } from "../elements.js";

export const isNumber = (cell) => cell.dataset.state.length === 1;
export const numberOf = (cell) => (isNumber(cell) ? Number(cell.dataset.state) : 0);
export const isOpenable = (cell) => ["covered", "question"].includes(cell.dataset.state);
export const isUnrevealed = (cell) => isOpenable(cell) || cell.dataset.state === "marked";
export const pointOf = (cell) => cell.value.split(" ").map(Number);
export const cellAt = (x, y) => byId(`c-${x}-${y}`);
export const cellOf = (target) => (target?.matches?.("button[data-state]") ? target : null);

// In reading order, with the cell itself in the middle, and null beyond the board's edge.
export function around(cell) {
  const [x, y] = pointOf(cell);
  return [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => cellAt(x + right, y + down)));
}
