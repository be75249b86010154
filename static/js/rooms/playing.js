// The room's panel beside a game. It shares the game's socket, and loads each new round's game.

import { byId } from "../elements.js";
import { cellAt, cellOf } from "../game/cells.js";
import { actionOf } from "../game/keymap.js";
import { aim, queue, screen, transport } from "../game/main.js";
import { listenToPointing, matchPointButton, showButtonIfOutOfView } from "./pointing.js";
import { isRunning, Room } from "./room.js";

const game = byId("game");
const root = byId("room"); // null for a game of an earlier round
const countdown = document.querySelector(".countdown");
const { following } = transport.socket.listeners[0];
const isWaiting = () => "waiting" in countdown.dataset; // on the blank board shown before a round
const ownTerms = countdown.dataset.terms;
let isLeaving = false;

function leaveFor(url) {
  if (!isLeaving) location.replace(url);
  isLeaving = true;
}

// The round's first reveal is the middle cell.
function scrollToMiddle() {
  const { width, height } = game.dataset;
  const middle = cellAt(Math.ceil(width / 2), Math.ceil(height / 2));
  middle.scrollIntoView({ block: "center", inline: "center" });
  aim.focus(middle);
}

// Without a page load, because loading a full room's pages would take longer than the countdown.
function switchToGame(url) {
  delete countdown.dataset.waiting;
  screen.blank();
  game.dataset.laid = 1;
  transport.goOnTo({ game: url.split("/")[2], url, version: 0 });
  scrollToMiddle();
}

// The countdown's text and the board's cursor depend on which buttons the panel has.
function matchBoardToPanel() {
  countdown.classList.toggle("can-start", Boolean(byId("start-round")));
  matchPointButton();
}

function changed(state) {
  matchBoardToPanel();
  if (state.play !== game.dataset.url) {
    if (state.play && isRunning(state)) {
      if (state.terms !== ownTerms || queue.busy) return leaveFor(state.play);
      switchToGame(state.play);
    } else if (!isWaiting() || state.playing !== "1") return leaveFor(state.roomUrl);
    else if (state.terms !== ownTerms) return leaveFor(location.pathname);
  }
  // With no socket, nothing else brings the opening, the others' moves or the round's end.
  if (!transport.socket.isOpen && !isWaiting()) queue.resync();
}

// The countdown's overlay blocks clicks on the board. This blocks keys.
function blockKeysInCountdown(event) {
  const plays = cellOf(event.target) && ["reveal", "mark", "chord"].includes(actionOf(event));
  if (!plays || game.dataset.status !== "ready") return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", blockKeysInCountdown, true);
if (game.dataset.status === "ready") scrollToMiddle();
if (isWaiting()) game.dataset.url = location.pathname;
transport.socket.listeners[0].following = () => (isWaiting() ? [] : following());
if (root) {
  root.dataset.answersCalls = `room:${root.dataset.room}`; // this page switches to each round itself
  const cells = game.querySelectorAll("#board [data-state]");
  const room = new Room(root, {
    changed,
    cellAt: (index) => cells[index],
    pointedAt: showButtonIfOutOfView,
  });
  transport.socket.listeners.push(room);
  room.listenOn(transport.socket);
  if (transport.socket.isOpen) transport.socket.check();
  if (root.matches(".shared")) listenToPointing(aim, root.dataset.pointUrl);
}
