// Fingers and pens: a tap plays, a long press marks, and anything that travels is not a move.

import { around, isNumber, isUnrevealed } from "./board.js";

const MOST_DRIFT_PX = 10;
const SCROLL_SETTLES_MS = 100;

export function listenToTouch(board, gestures, holdMs) {
  const pane = board.element.closest(".window");
  let touch = null;
  let scrolledAt = -Infinity;

  function cancel() {
    clearTimeout(touch?.timer);
    if (touch) board.press([]);
    touch = null;
  }

  function hold() {
    const { cell } = touch;
    cancel();
    gestures.mark(cell);
    navigator.vibrate?.(25);
    // The mark swells out from under the finger that hides it.
    cell.classList.add("held");
    setTimeout(() => cell.classList.remove("held"), 300);
  }

  document.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    cancel(); // a second finger, anywhere, makes it a pinch
    const cell = board.cellOf(event.target);
    if (!cell) return;
    event.preventDefault(); // no mouse events will follow
    const stopsAScroll = event.timeStamp - scrolledAt < SCROLL_SETTLES_MS;
    if (!event.isPrimary || stopsAScroll || !gestures.canPlay()) return;
    const timer = isUnrevealed(cell) ? setTimeout(hold, holdMs) : null;
    touch = { cell, x: event.clientX, y: event.clientY, timer };
    board.press(isNumber(cell) ? around(cell) : [cell]);
  });

  document.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (touch && Math.hypot(clientX - touch.x, clientY - touch.y) > MOST_DRIFT_PX) cancel();
  });

  document.addEventListener("pointerup", () => {
    if (!touch) return;
    const { cell } = touch;
    cancel();
    gestures.focus(cell, { byPointer: true });
    if (isNumber(cell)) gestures.chord(cell);
    else gestures.tap(cell);
  });

  document.addEventListener("pointercancel", cancel);
  pane.addEventListener("scroll", (event) => {
    scrolledAt = event.timeStamp;
    cancel();
  });
}
