// The room beside a game: it shares the game's socket, and leads on to the next round.

import { byId } from "../elements.js";
import { cellAt, cellOf } from "../game/cells.js";
import { keyOf } from "../game/keyboard.js";
import { aim, queue, screen, transport } from "../game/main.js";
import { listenToPointing, offerIfUnseen, showPointingCursor } from "./pointing.js";
import { isRunning, Room } from "./room.js";

const game = byId("game");
const root = byId("room"); // which an earlier round's game does not have
const curtain = document.querySelector(".countdown");
const { following } = transport.line.pages[0];
const isWaiting = () => "waiting" in curtain.dataset; // at a blank board, which is no game
const ownTerms = curtain.dataset.terms;
let isLeaving = false;

function leaveFor(url) {
  if (!isLeaving) location.replace(url);
  isLeaving = true;
}

// The opening will be in the middle.
function centre() {
  const { width, height } = game.dataset;
  const middle = cellAt(Math.ceil(width / 2), Math.ceil(height / 2));
  middle.scrollIntoView({ block: "center", inline: "center" });
  aim.focus(middle);
}

// In place, because a full room that loads its pages at once would take longer than the countdown.
function goOnTo(url) {
  delete curtain.dataset.waiting;
  screen.blank();
  game.dataset.laid = 1;
  transport.goOnTo({ game: url.split("/")[2], url, version: 0 });
  centre();
}

// The panel's buttons decide what the board shows.
function followPanel() {
  curtain.classList.toggle("of-starter", Boolean(byId("start-round")));
  showPointingCursor();
}

function changed(state) {
  followPanel();
  if (state.play !== game.dataset.url) {
    if (state.play && isRunning(state)) {
      if (state.terms !== ownTerms || queue.busy) return leaveFor(state.play);
      goOnTo(state.play);
    } else if (!isWaiting() || state.playing !== "1") return leaveFor(state.roomUrl);
    else if (state.terms !== ownTerms) return leaveFor(location.pathname);
  }
  // With no socket, nothing else brings the opening, the others' moves or the round's end.
  if (!transport.line.isOpen && !isWaiting()) queue.resync();
}

// The countdown covers the board for the pointer. This does the same for keys.
function holdBack(event) {
  const plays = cellOf(event.target) && ["enter", " ", "m", "f"].includes(keyOf(event));
  if (!plays || game.dataset.status !== "ready") return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", holdBack, true);
if (game.dataset.status === "ready") centre();
if (isWaiting()) game.dataset.url = location.pathname;
transport.line.pages[0].following = () => (isWaiting() ? [] : following());
if (root) {
  root.dataset.answersCalls = `room:${root.dataset.room}`; // by going on to each round in place
  const cells = game.querySelectorAll("#board [data-state]");
  const room = new Room(root, {
    changed,
    cellAt: (index) => cells[index],
    pointedAt: offerIfUnseen,
  });
  transport.line.pages.push(room);
  room.listenOn(transport.line);
  if (transport.line.isOpen) transport.line.check();
  if (root.matches(".signed")) listenToPointing(aim, root.dataset.pointUrl);
}
