// Drawing a position. The text follows each stroke, and the server analyses it when the hand rests.

import { takeDrops } from "../dropping.js";
import { cellOf } from "../game/cells.js";
import { listenToGridKeys } from "../game/keyboard.js";
import { lightCells } from "../game/points.js";
import { drawRisks } from "../game/risks.js";
import { say } from "../game/screen.js";
import { ask, byId, followCoach, parts, table } from "./table.js";

const RESTS_MS = 300;
const LONGEST_QUERY = 4000;
const MOST_FILE_BYTES = 200_000; // past what the server takes, so that it gives the refusal
const OTHER_KEYS = { 0: ".", Backspace: "#", Delete: "#" };

const { board, aim } = parts;
const brushes = [...byId("brushes").querySelectorAll("input")];
const stateOf = (brush) => brush.nextElementSibling.dataset.state;
const signs = Object.fromEntries(brushes.map((brush) => [stateOf(brush), brush.value]));
const chosen = () => brushes.find((brush) => brush.checked);
const brushFor = (sign) => brushes.find((brush) => brush.value === sign);

let timer = null;
let asking = Promise.resolve();
let drawn = byId("text").value; // the position, as text

function paint(cell, brush = chosen()) {
  if (cell.dataset.state === stateOf(brush)) return;
  const patch = Object.assign(document.createElement("i"), { id: cell.id });
  patch.dataset.state = stateOf(brush);
  board.patch({ firstElementChild: patch });
  changed();
}

// What was said of the position before would now be wrong.
function changed() {
  const size = `${board.width}x${board.height}x${byId("id_mines").value}`;
  const signsIn = (row) => [...row.children].map((cell) => signs[cell.dataset.state] ?? "#");
  const rows = [...board.element.children].map((row) => signsIn(row).join(""));
  drawn = [size, ...rows].join("\n");
  byId("text").value = drawn;
  byId("coach").classList.add("stale");
  lightCells();
  drawRisks(board, {});
  clearTimeout(timer);
  timer = setTimeout(() => (asking = asking.then(analyse)), RESTS_MS);
}

async function analyse() {
  const text = drawn;
  keepInAddress(text);
  if (!(await ask({ text }))) return;
  if (text !== drawn) return byId("coach").classList.add("stale");
  followCoach();
  showRisks();
}

// So that a reload keeps the position, and it can be passed on.
function keepInAddress(text) {
  const query = `?${new URLSearchParams({ text })}`;
  history.replaceState(null, "", query.length < LONGEST_QUERY ? query : location.pathname);
}

function showRisks() {
  drawRisks(board, JSON.parse(byId("risks").dataset.cells || "{}"));
}

board.element.addEventListener("click", (event) => {
  event.preventDefault(); // the form is for browsers without JavaScript
  if (!cellOf(event.target)) return;
  aim.focus(event.target, { showsRing: false });
  paint(event.target);
});

// A mouse also draws by dragging. A finger that travels pans the board instead.
let isDragging = false;
for (const type of ["pointerdown", "pointerover"]) {
  board.element.addEventListener(type, ({ pointerType, buttons, target }) => {
    isDragging = pointerType === "mouse" && buttons === 1 && (isDragging || type === "pointerdown");
    if (isDragging && cellOf(target)) paint(target);
  });
}

board.element.addEventListener("keydown", (event) => {
  const brush = brushFor(OTHER_KEYS[event.key] ?? event.key);
  if (!brush || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  paint(aim.cell ?? event.target, brush);
});

function openFile([file]) {
  if (!file) return;
  const reader = new FileReader(); // unlike file.text(), it knows UTF-16 by its mark
  reader.onload = () => {
    byId("text").value = reader.result;
    document.querySelector(".set-up .primary").click();
  };
  reader.readAsText(file.slice(0, MOST_FILE_BYTES));
  byId("position-file").value = "";
}
byId("position-file").addEventListener("change", ({ target }) => openFile(target.files));
takeDrops(table, ({ files }) => openFile(files));

const mark = (cell) => paint(cell, brushFor("m"));
listenToGridKeys(parts, { reveal: paint, chord: paint, mark }, say);
// Text that was pasted and not yet analysed must not give way to the board.
byId("id_mines").addEventListener("change", () => byId("text").value === drawn && changed());
if (byId("coach").matches(".card")) keepInAddress(drawn);
showRisks();
table.dataset.ready = "";
