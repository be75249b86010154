// Drops the second press of a double click when it would land on something that the first press put
// there: a cell where a button was, a button where a cell was, a flipped switch, or the button that
// confirms giving up. It also drops a second Enter when the first has moved the focus to the board.
// The last press is kept in session storage, so both also work across a page load.

import { recall, remember } from "./storage.js";

const SOON_MS = 700;
const LONGEST_PAGE_LOAD_MS = 5000;
const DOUBLE_CLICK_MS = 400;
const NEAR_PX = { mouse: 6, pen: 12, touch: 24 };

const isCell = (element) => element.matches("[role=gridcell]");

// Controls are compared by name, because a panel can be replaced by an identical one.
function nameOf(element) {
  const control = element?.closest("button, a, summary, label, input");
  return control?.id || control?.textContent;
}

const earlier = recall("press");
export const cameByPointer =
  Boolean(document.referrer) && Date.now() - earlier?.at < LONGEST_PAGE_LOAD_MS;

let last = cameByPointer ? { ...earlier, name: null, at: Date.now() } : null;
let keyedAt = Date.now() - recall("key") < LONGEST_PAGE_LOAD_MS ? Date.now() : 0;
let isSwallowing = false;
let shownAt = Infinity;
requestAnimationFrame(() => (shownAt = performance.now()));

function isAccidentalRepeat({ clientX, clientY, pointerType, target, timeStamp }) {
  // A press from before the first frame was meant for the old page, wherever it seems to be.
  if (cameByPointer && timeStamp < shownAt && isCell(target)) return true;
  if (!last || Date.now() - last.at > SOON_MS) return false;
  if (Math.hypot(clientX - last.x, clientY - last.y) > NEAR_PX[pointerType]) return false;
  // With a mouse, the cell under the pointer changes only if the player scrolled on purpose.
  const isOnSameBoard = last.name && last.wasCell && isCell(target);
  if (isOnSameBoard && pointerType === "mouse") return false;
  // The finger that ended a game may come down again just below the board.
  if (last.wasCell && target.closest("#outcome")) return true;
  const hasChanged = nameOf(document.elementFromPoint(last.x, last.y)) !== last.name;
  return (
    hasChanged && (last.wasCell || isCell(target) || target.matches(".danger, [aria-pressed]"))
  );
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPress(event) {
  const { clientX: x, clientY: y, target } = event;
  keyedAt = 0; // a key that follows this press is no repeat
  isSwallowing = isAccidentalRepeat(event);
  // A pan arrow disappears at the board's edge, so keep dropping the taps that were meant for it.
  if (isSwallowing && last?.wasArrow) last.at = Date.now();
  if (isSwallowing) return swallow(event);
  const [wasCell, wasArrow] = [isCell(target), target.matches("[data-pan]")];
  last = { x, y, at: Date.now(), name: nameOf(target), wasCell, wasArrow };
}

function onKey(event) {
  const isSoon = Date.now() - keyedAt < SOON_MS;
  if (isSoon && ["Enter", " "].includes(event.key) && isCell(event.target)) swallow(event);
  else keyedAt = 0;
}

// A click with a `detail` of 0 comes from a key, unless a script made it.
function onClick({ detail, isTrusted, target }) {
  if (!detail && isTrusted && !isCell(target)) keyedAt = Date.now();
}

addEventListener("keydown", onKey, true);
addEventListener("click", onClick, true);
addEventListener("pointerdown", onPress, true);
for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => isSwallowing && event.detail && swallow(event), true);
}
for (const type of ["keydown", "pointercancel"]) {
  addEventListener(type, () => (last = null), true);
}
addEventListener("pagehide", () => {
  remember("press", last);
  remember("key", keyedAt);
});

// For a toggle button, which a double click or tap would switch twice. Some browsers do not count
// taps in `detail`, so the time is checked too.
export function onSinglePress(button, action) {
  let pressedAt = -Infinity;
  button.addEventListener("click", ({ detail, timeStamp }) => {
    if (detail === 2 || (detail && timeStamp - pressedAt < DOUBLE_CLICK_MS)) return;
    pressedAt = timeStamp;
    action();
  });
}
