// The front page's board. The first cell that is chosen makes a game, and its page takes over.

import { cellAt, cellOf } from "./game/cells.js";
import { destination } from "./game/walking.js";

const form = document.getElementById("front");
const board = document.getElementById("board");
const size = { width: board.firstElementChild.children.length, height: board.children.length };
const LONGEST_WAIT_MS = 5000;

let tabStop = cellAt(size.width / 2, size.height / 2);
let sentAt = -Infinity;
tabStop.tabIndex = 0;

board.addEventListener("keydown", (event) => {
  const cell = destination(event, event.target, size);
  if (!cell) return;
  event.preventDefault();
  tabStop.tabIndex = -1;
  tabStop = cell;
  tabStop.tabIndex = 0;
  tabStop.focus();
});

// A second click, made while the game's page is on its way, would make a second game.
form.addEventListener("submit", (event) => {
  if (performance.now() - sentAt < LONGEST_WAIT_MS) return event.preventDefault();
  sentAt = performance.now();
  cellOf(event.submitter)?.classList.add("pressed");
});

board.addEventListener("contextmenu", (event) => event.preventDefault());
