// Pointing at a cell for the others: the Point button and then a cell, Alt and a click, or a key.

import { post } from "../csrf.js";
import { byId, focusInPlace } from "../elements.js";
import { cellOf } from "../game/cells.js";
import { actionOf, isForControl, isTyping, pressesButtons } from "../game/keymap.js";
import { notify, reasonOf } from "../game/notice.js";
import { words } from "../words.js";
import { announce } from "./announcements.js";

const BUTTON_MS = 10000;
const DOUBLE_CLICK_MS = 600; // the second half of a double click must not reveal the cell

const button = () => byId("point");
const isChoosingCell = () => button()?.getAttribute("aria-pressed") === "true";
// Read from the board, because the panel with the Point button can arrive after the opening.
const isUnderWay = () => byId("game").dataset.status === "playing";

let hideTimer = null;

function showPointingCursor() {
  byId("board").classList.toggle("pointing", isChoosingCell());
}

// All players get the same panel, so the player's own keys are put on its button here.
export function matchPointButton() {
  const { title, keys } = byId("point-keys").dataset;
  button()?.setAttribute("title", title);
  button()?.setAttribute("aria-keyshortcuts", keys);
  showPointingCursor();
}

function setChoosingCell(isOn) {
  button()?.setAttribute("aria-pressed", isOn);
  showPointingCursor();
}

// Scrolling unasked could make a player tap the wrong cell, so a button offers to scroll instead.
export function showButtonIfOutOfView(cell, text) {
  const link = byId("to-pointer");
  const [box, view] = [cell, cell.closest(".window")].map((each) => each.getBoundingClientRect());
  const isInView =
    box.left >= view.left &&
    box.right <= view.right &&
    box.top >= view.top &&
    box.bottom <= view.bottom;
  if (!link) return;
  Object.assign(link, { hidden: isInView, textContent: text });
  link.onclick = () => {
    cell.scrollIntoView({ block: "center", inline: "center" });
    focusInPlace(cell);
    link.hidden = true;
  };
  clearTimeout(hideTimer);
  hideTimer = setTimeout(() => (link.hidden = true), BUTTON_MS);
}

export function listenToPointing(aim, url) {
  let last = { cell: null, at: 0 };

  const isSecondClick = (cell) =>
    cell === last.cell && performance.now() - last.at < DOUBLE_CLICK_MS;

  async function pointAt(cell) {
    last = { cell, at: performance.now() };
    setChoosingCell(false);
    const body = new URLSearchParams({ cell: cell.value });
    const reply = await post(url, { body }).catch(() => {});
    notify("refusal", reply?.ok ? "" : ((await reasonOf(reply)) ?? words.notSent));
  }

  // A press that points is stopped here, so that the game does not play it.
  function onPress(event) {
    const cell = cellOf(event.target);
    if (!cell || !isUnderWay() || !(isChoosingCell() || event.altKey || isSecondClick(cell)))
      return;
    event.stopPropagation();
    if (event.type !== "click") return;
    event.preventDefault();
    if (!isSecondClick(cell)) pointAt(cell);
  }

  function onKey(event) {
    const action = !isForControl(event) && actionOf(event);
    const confirms = action === "reveal" || (cellOf(event.target) && pressesButtons(event));
    const points = action === "point" || (isChoosingCell() && confirms);
    if (event.key === "Escape") setChoosingCell(false);
    if (isTyping(event) || !isUnderWay() || !points || !aim.cell) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) pointAt(aim.cell);
  }

  for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, onPress, true);
  addEventListener("keydown", onKey, true);
  matchPointButton();
  document.addEventListener("click", ({ target, detail }) => {
    if (!target.closest("#point") || detail > 1) return;
    setChoosingCell(!isChoosingCell());
    if (!isChoosingCell()) return;
    announce(words.pointing);
    aim.focus();
  });
}
