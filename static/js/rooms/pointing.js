// Pointing at a cell for the others: the Point button and then a cell, Alt and a click, or the O key.

import { csrfToken } from "../csrf.js";
import { byId, focusInPlace } from "../elements.js";
import { cellOf } from "../game/cells.js";
import { isTyping, keyOf } from "../game/keyboard.js";
import { notify } from "../game/notice.js";
import { words } from "../words.js";
import { announce } from "./voice.js";

const OFFER_MS = 10000;
const ECHO_MS = 600; // the second half of a double click must not reveal the cell

const button = () => byId("point");
const isArmed = () => button()?.getAttribute("aria-pressed") === "true";
// The board decides this, because the panel with the Point button can arrive after the opening.
const isUnderWay = () => byId("game").dataset.status === "playing";

let offerTimer = null;

export function showPointingCursor() {
  byId("board").classList.toggle("pointing", isArmed());
}

function arm(isOn) {
  button()?.setAttribute("aria-pressed", isOn);
  showPointingCursor();
}

// The board never moves by itself under a finger, so a cell that is out of sight is only offered.
export function offerIfUnseen(cell, text) {
  const offer = byId("to-pointer");
  const [box, view] = [cell, cell.closest(".window")].map((each) => each.getBoundingClientRect());
  const isSeen =
    box.left >= view.left &&
    box.right <= view.right &&
    box.top >= view.top &&
    box.bottom <= view.bottom;
  if (!offer) return;
  Object.assign(offer, { hidden: isSeen, textContent: text });
  offer.onclick = () => {
    cell.scrollIntoView({ block: "center", inline: "center" });
    focusInPlace(cell);
    offer.hidden = true;
  };
  clearTimeout(offerTimer);
  offerTimer = setTimeout(() => (offer.hidden = true), OFFER_MS);
}

export function listenToPointing(aim, url) {
  let last = { cell: null, at: 0 };

  const isEcho = (cell) => cell === last.cell && performance.now() - last.at < ECHO_MS;

  async function pointAt(cell) {
    last = { cell, at: performance.now() };
    arm(false);
    const headers = { "X-CSRFToken": csrfToken() };
    const body = new URLSearchParams({ cell: cell.value });
    const reply = await fetch(url, { method: "POST", headers, body }).catch(() => {});
    notify("refusal", reply?.ok ? "" : words.notSent);
  }

  // The game's own listeners never hear of a press that points.
  function hearPress(event) {
    const cell = cellOf(event.target);
    if (!cell || !isUnderWay() || !(isArmed() || event.altKey || isEcho(cell))) return;
    event.stopPropagation();
    if (event.type !== "click") return;
    event.preventDefault();
    if (!isEcho(cell)) pointAt(cell);
  }

  function hearKey(event) {
    const key = keyOf(event);
    const chooses = isArmed() && cellOf(event.target) && ["enter", " "].includes(key);
    if (key === "escape") arm(false);
    if (isTyping(event) || !isUnderWay() || !(key === "o" || chooses) || !aim.cell) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) pointAt(aim.cell);
  }

  for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, hearPress, true);
  addEventListener("keydown", hearKey, true);
  document.addEventListener("click", ({ target, detail }) => {
    if (!target.closest("#point") || detail > 1) return;
    arm(!isArmed());
    if (!isArmed()) return;
    announce(words.pointing);
    aim.focus();
  });
}
