// A puzzle's marks are notes that stay in the page. Its one reveal is the answer.

import { byId } from "../elements.js";
import { isOpenable } from "../game/cells.js";
import { ask, exercise, followCoach, parts } from "./exercise.js";
import { listenToMoves } from "./playing.js";

const minesLeft = Number(byId("left").textContent);
const notes = [];

function showNotes(...more) {
  byId("left").textContent = minesLeft - parts.board.showWaiting([...notes, ...more]);
}

async function answer(move) {
  exercise.dataset.status = "waiting"; // so a second tap is not a second answer
  showNotes(move);
  if (await ask({ moves: move.text })) {
    // The page of puzzles would show another one after a reload.
    history.replaceState(null, "", new URL("..", byId("play").action));
    return followCoach();
  }
  exercise.dataset.status = "playing";
  showNotes();
}

listenToMoves((move) => {
  if (move.action === "c") return;
  if (move.action === "r") return isOpenable(byId(move.cell)) && answer(move);
  notes.push(move);
  showNotes();
});
