// Makes the board on the page show a position, of any size.

import { byId, create, keepChildren } from "../../elements.js";
import { resizeCells } from "../../game/board.js";
import { cellAt } from "../../game/cells.js";
import { exercise, parts } from "../exercise.js";
import { shownRows } from "./positions.js";
import { fill, words } from "./words.js";

const LARGEST_WHOLE_SIDE = 16; // as `is_large` in templatetags/boards.py
const SIDE_STEPS = [8, 12, 16, 24, 30, 50, 100]; // those that board.css has a rule for

const { board, viewport, aim } = parts;
const brushes = [...byId("brushes").querySelectorAll("input")];
const states = Object.fromEntries(
  brushes.map((brush) => [brush.value, brush.nextElementSibling.dataset.state]),
);

let rowsOnPage = [];

function resize(width, height) {
  const { field } = viewport;
  const hadFocus = board.element.contains(document.activeElement);
  resizeCells(board.element, width, height);
  keepChildren(field.querySelector(".across"), width, (x) => create("i", {}, x));
  keepChildren(field.querySelector(".down"), height, (y) => create("i", {}, y));
  Object.assign(board, { width, height });
  exercise.classList.toggle("large", Math.max(width, height) > LARGEST_WHOLE_SIDE);
  for (const [name, side] of Object.entries({ columns: width, rows: height })) {
    field.dataset[name] = SIDE_STEPS.find((step) => side <= step);
    field.style.setProperty(`--${name}`, side);
  }
  viewport.shape = `${width} ${height}`;
  viewport.restoreZoom();
  if (aim.tabStop.isConnected) return;
  aim.tabStop = Object.assign(cellAt(1, 1), { tabIndex: 0 });
  if (hadFocus) aim.focus();
}

export function showPosition(position) {
  const { width, height, mines } = position;
  if (width !== board.width || height !== board.height) resize(width, height);
  const [rows, patches] = [shownRows(position), new DocumentFragment()];
  for (const [y, row] of rows.entries()) {
    if (row === rowsOnPage[y]) continue;
    for (const [x, cell] of [...board.element.children[y].children].entries()) {
      const state = states[row[x]];
      if (cell.getAttribute("data-state") === state) continue;
      patches.append(create("i", { id: cell.id, "data-state": state }));
    }
  }
  board.patch(patches);
  rowsOnPage = rows;
  const label = mines === 1 ? words.boardWithOneMine : words.boardWithMines;
  board.element.setAttribute("aria-label", fill(label, { width, height, count: mines }));
  byId("left").textContent = mines - rows.join("").replace(/[^m*]/g, "").length;
}
