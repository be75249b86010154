// What each gesture asks of the server, whichever device made it.

import { cellAt, isNumber, isUnrevealed } from "./board.js";

const SAME_GESTURE_MS = 60;
// Set and clear say what the player meant, so that two tabs never cancel each other's mark.
const PLAIN_MARKS = { covered: "s", marked: "u", question: "s" };
const WITH_QUESTION_MARKS = { covered: "s", marked: "q", question: "u" };

export function makeGestures(game, board, queue) {
  let tabStop = board.element.querySelector(":target, [data-start]") ?? cellAt(1, 1);
  tabStop.tabIndex = 0;
  let playedAt = -Infinity;

  const marking = () => document.querySelector("#mode :checked").value === "mark";

  function play(cell, action) {
    playedAt = performance.now();
    if (gestures.canPlay()) queue.add({ text: `${cell.value} ${action}`, cell: cell.id, action });
  }

  const gestures = {
    canPlay: () => ["ready", "playing"].includes(game.dataset.status),
    tapChords: (cell) => isNumber(cell) && ("clickChords" in game.dataset || marking()),
    reveal: (cell) => play(cell, "r"),
    chord: (cell) => isNumber(cell) && play(cell, "c"),
    mark(cell) {
      const cycle = "questionMarks" in game.dataset ? WITH_QUESTION_MARKS : PLAIN_MARKS;
      if (isUnrevealed(cell)) play(cell, cycle[cell.dataset.state]);
    },
    tap(cell) {
      if (gestures.tapChords(cell)) gestures.chord(cell);
      else if (marking()) gestures.mark(cell);
      else if (isUnrevealed(cell)) gestures.reveal(cell);
    },
    focus(cell, { byPointer = false } = {}) {
      cell.focus(byPointer ? { preventScroll: true, focusVisible: false } : { focusVisible: true });
    },
  };

  board.element.addEventListener("focusin", ({ target }) => {
    tabStop.tabIndex = -1;
    tabStop = target;
    tabStop.tabIndex = 0;
  });

  // A screen reader or voice control may click a cell with no press or release before it.
  board.element.addEventListener("click", (event) => {
    event.preventDefault(); // the form is for browsers without JavaScript
    const cell = board.cellOf(event.target);
    const isNew = event.detail === 0 && performance.now() - playedAt > SAME_GESTURE_MS;
    if (cell && isNew) gestures.tap(cell);
  });

  return gestures;
}
