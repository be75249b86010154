// What each gesture asks of the server, whichever device made it.

import { cellOf, isNumber, isOpenable, isUnrevealed } from "./cells.js";

const SAME_GESTURE_MS = 60;
// Set and clear say what the player meant, so that two tabs never cancel each other's mark.
const PLAIN_MARKS = { covered: "s", marked: "u", question: "s" };
const WITH_QUESTION_MARKS = { covered: "s", marked: "q", question: "u" };

export function makeGestures(game, { board, aim }, queue) {
  let playedAt = -Infinity;

  const marking = () => document.querySelector("#mode :checked").value === "mark";

  // There is nothing to mark on a board with no mines yet, and the ringed cell is there to open.
  function beginsGame(cell) {
    const { status, laid } = game.dataset;
    const isFirst = status === "ready" && !queue.isRevealing && isOpenable(cell);
    return isFirst && (laid === "0" || "start" in cell.dataset);
  }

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
      else if (marking() && !beginsGame(cell)) gestures.mark(cell);
      else if (isUnrevealed(cell)) gestures.reveal(cell);
    },
    pointAt: (cell) => aim.focus(cell, { showsRing: false }),
  };

  // A screen reader or voice control may click a cell with no press or release before it.
  board.element.addEventListener("click", (event) => {
    event.preventDefault(); // the form is for browsers without JavaScript
    const cell = cellOf(event.target);
    const isNew = event.detail === 0 && performance.now() - playedAt > SAME_GESTURE_MS;
    if (cell && isNew) gestures.tap(cell);
  });

  return gestures;
}
