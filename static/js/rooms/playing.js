// The room beside a game: it shares the game's socket, and leads on to the next round.

import { cellOf } from "../game/cells.js";
import { aim, carrier, queue } from "../game/main.js";
import { listenToPointing } from "./pointing.js";
import { isRunning, Room } from "./room.js";

const game = document.getElementById("game");
const root = document.getElementById("room"); // which an earlier round's game does not have
let isLeaving = false;

function changed(state) {
  if (state.play === game.dataset.url) {
    // With no socket, nothing else brings the opening, the others' moves or the round's end.
    if (!carrier.line.isOpen) queue.resync();
  } else if (!isLeaving) {
    isLeaving = true;
    location.replace(state.play && isRunning(state) ? state.play : state.roomUrl);
  }
}

// The countdown covers the board for the pointer. This does the same for keys.
function holdBack(event) {
  const plays = cellOf(event.target) && ["Enter", " ", "m", "f"].includes(event.key);
  if (!plays || game.dataset.status !== "ready") return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", holdBack, true);
if (root) {
  const cellAt = (index) => document.querySelectorAll("#board [data-state]")[index];
  const room = new Room(root, { changed, cellAt });
  carrier.line.pages.push(room);
  room.listenOn(carrier.line);
  if (carrier.line.isOpen) carrier.line.check();
  if (root.matches(".co-op")) listenToPointing(aim);
}
