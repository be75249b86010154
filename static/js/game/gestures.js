// Turns gestures from the mouse, touch and keyboard into moves.

import { byId } from "../elements.js";
import { around, cellOf, isNumber, isOpenable, isUnrevealed, numberOf } from "./cells.js";

const SAME_GESTURE_MS = 60;
const DOUBLE_TAP_MS = 350;
const REACTION_MS = 500; // a gesture that begins this soon after a change was decided before it
// Each state's next action. Set and clear are used, not a toggle, so two tabs never cancel out.
const PLAIN_MARKS = { covered: "s", marked: "u", question: "s" };
const WITH_QUESTION_MARKS = { covered: "s", marked: "q", question: "u" };

// Whether a click on this cell marks its mines: the player wants that, the game allows help, and
// all that is unrevealed around the number must be mines.
function marksAround(cell) {
  if (!byId("aids")?.hasAttribute("data-click-marks")) return false;
  const mayBeMine = (other) => other && (isUnrevealed(other) || other.dataset.state === "hit");
  const mines = isNumber(cell) ? around(cell).filter(mayBeMine) : [];
  return mines.length === numberOf(cell) && mines.some(isOpenable);
}

export function makeGestures(game, { board, aim }, queue) {
  let playedAt = -Infinity;
  let lastReveal = {};

  // The second half of a double tap finds a number there, but must not cost the game its ranking.
  const meansToMark = (cell) =>
    marksAround(cell) && !(lastReveal.cell === cell && Date.now() - lastReveal.at < DOUBLE_TAP_MS);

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
    if (action === "r") lastReveal = { cell, at: Date.now() };
    queue.add({ text: `${cell.value} ${action}`, cell: cell.id, action });
  }

  const gestures = {
    canPlay: () => ["ready", "playing"].includes(game.dataset.status),
    tapChords: (cell) => isNumber(cell) && "clickChords" in game.dataset,
    revealsOnPress: "revealOnPress" in byId("field").dataset,
    chord: (cell) => isNumber(cell) && play(cell, "c"),
    // `began` is when the finger or the button came down.
    mark(cell, began = Date.now()) {
      if (board.othersMarkedSince(cell, began - REACTION_MS)) return; // it would undo theirs
      const cycle = "questionMarks" in game.dataset ? WITH_QUESTION_MARKS : PLAIN_MARKS;
      if (isUnrevealed(cell)) play(cell, cycle[cell.dataset.state]);
    },
    // What the key that reveals does.
    open(cell) {
      if (meansToMark(cell)) play(cell, "a");
      else play(cell, isNumber(cell) ? "c" : "r");
    },
    tap(cell, began) {
      if (gestures.tapChords(cell) || meansToMark(cell)) gestures.open(cell);
      else if (marking() && !beginsGame(cell)) gestures.mark(cell, began);
      else if (isUnrevealed(cell)) play(cell, "r");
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
