// The one place where scripts draw a cell. Its look follows from `data-state`: see board.css.

const textOf = (state) => (state === "question" ? "?" : state > 0 ? state : "");

// Returns whether the cell changed. This runs for every cell of an opening, so it avoids `dataset`,
// which is several times as slow as attributes.
export function drawCell(cell, state) {
  const before = cell.getAttribute("data-state");
  if (before === state) return false;
  cell.setAttribute("data-state", state);
  if (textOf(state) !== textOf(before)) cell.textContent = textOf(state);
  return true;
}
