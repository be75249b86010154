// Makes the board on the page show a position, of any size.

import { cellAt } from "../../game/cells.js";
import { byId, parts, table } from "../table.js";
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

function create(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// As in games/cells.html.
function coveredCell(x, y) {
  return create("button", {
    id: `c-${x}-${y}`,
    "data-state": "covered",
    type: "button", // a form takes seconds to gain thousands of buttons that submit it
    role: "gridcell",
    tabindex: -1,
    "aria-label": fill(words.cell, { state: words.states.covered, x, y }),
    value: `${x} ${y}`,
  });
}

// `make` is given the number of each child that is missing, counted from 1.
function keepChildren(parent, count, make) {
  const children = [...parent.children];
  for (const child of children.slice(count)) child.remove();
  for (let number = children.length + 1; number <= count; number++) parent.append(make(number));
}

function resize(width, height) {
  const { field } = viewport;
  const hadFocus = board.element.contains(document.activeElement);
  keepChildren(board.element, height, () => create("div", { role: "row" }));
  for (const [index, row] of [...board.element.children].entries()) {
    keepChildren(row, width, (x) => coveredCell(x, index + 1));
  }
  keepChildren(field.querySelector(".across"), width, (x) => create("i", {}, x));
  keepChildren(field.querySelector(".down"), height, (y) => create("i", {}, y));
  Object.assign(board, { width, height });
  table.classList.toggle("large", Math.max(width, height) > LARGEST_WHOLE_SIDE);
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
