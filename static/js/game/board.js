// The cells on screen: the server's last state, with unconfirmed moves drawn over it.

import { drawCell } from "../draw.js";
import { byId, create, keepChildren } from "../elements.js";
import { fill, words } from "../words.js";
import { around, isOpenable, isUnrevealed } from "./cells.js";
import { followMarks, spoken } from "./numbers.js";

const NOTES = { s: "marked", u: "covered", q: "question" };
const NOTED = "[data-state=marked], [data-state=covered], [data-state=question]";

// `label` and `draw` run for every cell of an opening, so they avoid the slower `dataset`.
function label(cell, risk) {
  const [, x, y] = cell.id.split("-");
  const text = fill(words.cell, { state: spoken(cell), x, y });
  cell.setAttribute("aria-label", risk ? fill(words.cellWithRisk, { cell: text, risk }) : text);
}

function draw(cell, state) {
  if (!drawCell(cell, state)) return;
  const risk = cell.getAttribute("data-risk");
  const keptRisk = risk && isUnrevealed(cell) ? risk : null;
  if (risk !== keptRisk) for (const name of ["data-risk", "data-heat"]) cell.removeAttribute(name);
  label(cell, keptRisk);
}

// As in games/cells.html.
function coveredCell(x, y) {
  const cell = create("button", {
    id: `c-${x}-${y}`,
    "data-state": "covered",
    type: "button", // adding thousands of submit buttons to a form takes seconds
    role: "gridcell",
    tabindex: -1,
    value: `${x} ${y}`,
  });
  label(cell);
  return cell;
}

// Gives a board's element this size. The cells that it gains are covered.
export function resizeCells(element, width, height) {
  keepChildren(element, height, () => create("div", { role: "row" }));
  for (const [index, row] of [...element.children].entries()) {
    keepChildren(row, width, (x) => coveredCell(x, index + 1));
  }
}

export class Board {
  #confirmed = new Map(); // the server's state of each cell that a waiting move has redrawn
  #notedAt = new Map(); // when a partner or another tab last changed each cell's mark
  #pending = [];
  #pressed = [];
  #redrawn = null; // cells changed since numbers last followed their marks; null if they never do
  #numbers; // how numbers follow their marks at present
  #mayCountDown;

  constructor(element, { countDown, dimNumbers, width, height }) {
    if (!element.children.length) resizeCells(element, width, height); // a paused game has no cells
    this.element = element;
    this.width = element.firstElementChild.children.length;
    this.height = element.children.length;
    this.#numbers = { dims: dimNumbers !== undefined, countsDown: false };
    this.#mayCountDown = countDown !== undefined;
    if (this.#numbers.dims || this.#mayCountDown) this.#redrawn = new Set(this.#uncovered);
  }

  // Numbers count down only for a player who prefers it, and only while this is on.
  countDown(isOn) {
    if (!this.#mayCountDown || isOn === this.#numbers.countsDown) return;
    this.#numbers.countsDown = isOn;
    this.#followMarks(this.#uncovered);
  }

  get #uncovered() {
    return this.element.querySelectorAll("button:not([data-state=covered])");
  }

  #draw(cell, state) {
    this.#redrawn?.add(cell);
    draw(cell, state);
  }

  blank() {
    this.#undoWaiting();
    this.annotate("start", {});
    for (const cell of this.#uncovered) this.#draw(cell, "covered");
    this.#followRedrawn();
  }

  // Records marks made by others. Call it before `patch`, when only our own are on screen already.
  noticeOthersMarks(cells) {
    for (const patch of cells.querySelectorAll(NOTED)) {
      const cell = byId(patch.id);
      const isNews = cell.dataset.state !== patch.dataset.state && !this.#confirmed.has(cell);
      if (isNews) this.#notedAt.set(cell, Date.now());
    }
  }

  othersMarkedSince(cell, time) {
    return this.#notedAt.get(cell) > time;
  }

  patch(cells) {
    this.#undoWaiting();
    for (let patch = cells.firstElementChild; patch; patch = patch.nextElementSibling) {
      const cell = byId(patch.id);
      this.#draw(cell, patch.getAttribute("data-state"));
      if (patch.hasAttribute("data-by")) cell.dataset.by = patch.dataset.by;
    }
  }

  // Returns how many more marks are on screen than the server knows of.
  showWaiting(moves) {
    this.#undoWaiting();
    let extraMarks = 0;
    for (const { cell: id, action } of moves.filter((move) => move.cell)) {
      const cell = byId(id);
      if (action === "a") {
        const mines = around(cell).filter((other) => other && isOpenable(other));
        for (const mine of mines) extraMarks += this.#drawAhead(mine, "marked");
      } else if (!NOTES[action]) {
        const targets = (action === "c" ? around(cell) : [cell]).filter(Boolean).filter(isOpenable);
        for (const target of targets) target.dataset.pending = "";
        this.#pending.push(...targets);
      } else if (isUnrevealed(cell) && !("pending" in cell.dataset && this.#revealing(moves, id))) {
        const isTakenOff = action === "q" && cell.dataset.state === "question";
        extraMarks += this.#drawAhead(cell, isTakenOff ? "covered" : NOTES[action]);
      }
    }
    this.#followRedrawn();
    return extraMarks;
  }

  // Returns by how much that changes the number of marks.
  #drawAhead(cell, state) {
    const before = cell.dataset.state;
    if (!this.#confirmed.has(cell)) this.#confirmed.set(cell, before);
    this.#draw(cell, state);
    return (state === "marked") - (before === "marked");
  }

  #followRedrawn() {
    if (!this.#redrawn?.size) return;
    this.#followMarks(new Set([...this.#redrawn].flatMap(around).filter(Boolean)));
    this.#redrawn.clear();
  }

  #followMarks(cells) {
    for (const cell of cells) {
      if (followMarks(cell, this.#numbers)) label(cell, cell.getAttribute("data-risk"));
    }
  }

  #revealing(moves, id) {
    return moves.some((move) => move.cell === id && move.action === "r");
  }

  #undoWaiting() {
    for (const [cell, state] of this.#confirmed) this.#draw(cell, state);
    this.#confirmed.clear();
    for (const cell of this.#pending.splice(0)) delete cell.dataset.pending;
  }

  // Shows these cells as pressed, under a finger or a held button.
  press(cells) {
    for (const cell of this.#pressed) cell.classList.remove("pressed");
    this.#pressed = cells.filter(Boolean).filter(isOpenable);
    for (const cell of this.#pressed) cell.classList.add("pressed");
  }

  // Sets `data-NAME` on the cells that `values` names by id, and takes it off all others.
  annotate(name, values) {
    const before = this.element.querySelectorAll(`[data-${name}]`);
    const ids = new Set([...[...before].map((cell) => cell.id), ...Object.keys(values)]);
    for (const id of ids) {
      const cell = byId(id);
      if (id in values) cell.dataset[name] = values[id];
      else delete cell.dataset[name];
      label(cell, cell.dataset.risk);
    }
  }
}
