// Turns gestures from the mouse, touch and keyboard into moves.

import { around, cellOf, isNumber, isOpenable, isUnrevealed } from "./cells.js";

const SAME_GESTURE_MS = 60;
const REACTION_MS = 500; // a gesture that begins this soon after a change was decided before it
// Each state's next action. Set and clear are used, not a toggle, so two tabs never cancel out.
const PLAIN_MARKS = { covered: "s", marked: "u", question: "s" };
const WITH_QUESTION_MARKS = { covered: "s", marked: "q", question: "u" };

export function makeGestures(game, { board, aim }, queue) {
  let playedAt = -Infinity;

  const marking = () => document.querySelector("#mode :checked").value === "mark";

  // The first tap reveals even in mark mode, if no mines are laid yet or it is on the start cell.
  function beginsGame(cell) {
    const { status, laid } = game.dataset;
    const isFirst = status === "ready" && !queue.isRevealing && isOpenable(cell);
    return isFirst && (laid === "0" || "start" in cell.dataset);
  }

  // Whether the same reveal or chord is still waiting, and nothing since has changed what it does.
  function isRepeat(cell, action) {
    if (action !== "c" && !(action === "r" && isOpenable(cell))) return false;
    const bearsOnIt = (move) => action === "c" || !move.cell || move.cell === cell.id;
    const last = queue.onScreen?.findLast(bearsOnIt);
    const isSame = last?.cell === cell.id && last.action === action;
    return isSame && !around(cell).some((near) => board.othersMarkedSince(near, last.at));
  }

  function play(cell, action) {
    playedAt = performance.now();
    if (!gestures.canPlay() || isRepeat(cell, action)) return;
    queue.add({ text: `${cell.value} ${action}`, cell: cell.id, action });
  }

  const gestures = {
    canPlay: () => ["ready", "playing"].includes(game.dataset.status),
    tapChords: (cell) => isNumber(cell) && "clickChords" in game.dataset,
    reveal: (cell) => play(cell, "r"),
    chord: (cell) => isNumber(cell) && play(cell, "c"),
    // `began` is when the finger or the button came down.
    mark(cell, began = Date.now()) {
      if (board.othersMarkedSince(cell, began - REACTION_MS)) return; // it would undo theirs
      const cycle = "questionMarks" in game.dataset ? WITH_QUESTION_MARKS : PLAIN_MARKS;
      if (isUnrevealed(cell)) play(cell, cycle[cell.dataset.state]);
    },
    tap(cell, began) {
      if (gestures.tapChords(cell)) gestures.chord(cell);
      else if (marking() && !beginsGame(cell)) gestures.mark(cell, began);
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
