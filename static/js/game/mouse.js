// Mouse input, as in desktop Minesweeper: reveal on release, mark on press, chord with both.
// A preference moves the reveal to the press.

import { around, cellOf, isNumber } from "./cells.js";

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const [LEFT_HELD, RIGHT_HELD] = [1, 2];

export function listenToMouse(board, gestures) {
  // What releasing a button will do: "tap", "number" (a tap that began on one), "chord" or nothing.
  let gesture = null;
  let began;
  let played = null; // the cell that the left button played as it last went down

  function showPress(event) {
    const cell = gesture && cellOf(event.target);
    if (!cell) return board.press([]);
    const chording = gesture === "chord" || (gesture === "number" && gestures.tapChords(cell));
    if (chording) board.press(around(cell));
    else board.press(gesture === "tap" ? [cell] : []);
  }

  board.element.addEventListener("mousedown", (event) => {
    const cell = cellOf(event.target);
    if (!cell || event.button > RIGHT) return;
    event.preventDefault(); // no selection, no drag, no middle-button scrolling
    gestures.pointAt(cell);
    if (!gestures.canPlay()) return;
    const both = event.buttons & LEFT_HELD && event.buttons & RIGHT_HELD;
    if (event.button === LEFT) played = null;
    if (both && cell === played) return; // a chord there would be on a number not yet seen
    if (both || event.button === MIDDLE || (event.button === LEFT && event.shiftKey)) {
      gesture = "chord";
    } else if (event.button === RIGHT || event.ctrlKey || event.metaKey) {
      gesture = null;
      gestures.mark(cell);
    } else if (gestures.revealsOnPress && !isNumber(cell)) {
      gesture = null;
      played = cell;
      gestures.tap(cell);
    } else {
      gesture = isNumber(cell) ? "number" : "tap";
      began = Date.now();
    }
    showPress(event);
  });

  document.addEventListener("mouseover", (event) => {
    if (!gesture) return;
    if (!event.buttons) gesture = null; // let go outside the window
    showPress(event);
  });

  document.addEventListener("mouseup", (event) => {
    if (!gesture || event.button > RIGHT) return;
    const [ending, cell] = [gesture, cellOf(event.target)];
    gesture = null; // so the second of two buttons does nothing
    board.press([]);
    if (!cell) return;
    if (ending === "chord") gestures.chord(cell);
    else if ((ending === "number") === isNumber(cell)) gestures.tap(cell, began);
  });

  const cancel = () => {
    gesture = null;
    board.press([]);
  };
  addEventListener("blur", cancel);
  // A board that scrolls under a held button would have it released on some other cell.
  board.element.closest(".window").addEventListener("wheel", cancel, { passive: true });

  for (const type of ["contextmenu", "dragstart", "auxclick"]) {
    board.element.closest(".window").addEventListener(type, (event) => event.preventDefault());
  }
}
