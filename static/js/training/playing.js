// Gives a lesson's or a puzzle's board the gestures of a game.

import { makeGestures } from "../game/gestures.js";
import { listenToGridKeys } from "../game/keyboard.js";
import { listenToMouse } from "../game/mouse.js";
import { say } from "../game/screen.js";
import { listenToTouch } from "../game/touch.js";
import { exercise, parts } from "./exercise.js";

// `add` is handed each move, as the game's queue would be.
export function listenToMoves(add) {
  const gestures = makeGestures(exercise, parts, { add });
  listenToMouse(parts.board, gestures);
  listenToTouch(parts, gestures, Number(exercise.dataset.holdMs));
  listenToGridKeys(parts, gestures, say);
  exercise.dataset.ready = "";
}
