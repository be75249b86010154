// Touch and pen input: a tap plays, a long press marks or chords, and a drag is not a move.

import { around, cellOf, isNumber } from "./cells.js";

const MOST_DRIFT_PX = 10;
const PEN_TIP = 0; // its other buttons are the barrel's and the eraser

export function listenToTouch({ board, viewport }, gestures, holdMs) {
  let touch = null;

  function cancel() {
    clearTimeout(touch?.timer);
    if (touch) board.press([]);
    touch = null;
  }

  function hold() {
    const { cell, wasNumber, began } = touch;
    cancel();
    if (!wasNumber) gestures.mark(cell, began);
    else gestures.chord(cell);
    navigator.vibrate?.(25);
    if (wasNumber) return;
    // Enlarge the mark for a moment, since the finger hides it.
    cell.classList.add("held");
    setTimeout(() => cell.classList.remove("held"), 300);
  }

  document.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    cancel(); // a second finger, anywhere, makes it a pinch
    const cell = cellOf(event.target);
    if (!cell) return;
    event.preventDefault(); // no mouse events will follow
    const { clientX: x, clientY: y } = event;
    // Phones redirect a touch to the nearest button, so check that it really landed on a cell.
    if (!cellOf(document.elementFromPoint(x, y))) return;
    if (!event.isPrimary || viewport.isSlidingAt(event.timeStamp) || !gestures.canPlay()) return;
    if (event.button !== PEN_TIP || event.buttons > 1) return gestures.mark(cell);
    const timer = gestures.tapChords(cell) ? null : setTimeout(hold, holdMs);
    touch = { cell, wasNumber: isNumber(cell), x, y, timer, began: Date.now() };
    board.press(isNumber(cell) ? around(cell) : [cell]);
  });

  document.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
    if (touch && buttons > 1) return hold(); // the barrel was pressed after the tip came down
    if (touch && Math.hypot(clientX - touch.x, clientY - touch.y) > MOST_DRIFT_PX) cancel();
  });

  document.addEventListener("pointerup", () => {
    if (!touch) return;
    const { cell, wasNumber, began } = touch;
    cancel();
    gestures.pointAt(cell);
    if (wasNumber !== isNumber(cell)) return; // it changed under the finger
    gestures.tap(cell, began);
  });

  document.addEventListener("pointercancel", cancel);
  const onScroll = ({ timeStamp }) => viewport.isSlidingAt(timeStamp) && cancel();
  document.addEventListener("scroll", onScroll, true);
}
