// Joins the game page's parts: gestures go into the queue, and replies patch the page in place.

import { byId } from "../elements.js";
import { recall, remember } from "../storage.js";
import { words } from "../words.js";
import { returnToPlace } from "./aim.js";
import { Board } from "./board.js";
import { Coach } from "./coach.js";
import { showMinesLeft } from "./counters.js";
import { chosenTerms, enterFront, isAtFront, leaveFront, listenToHistory } from "./front.js";
import { makeGestures } from "./gestures.js";
import { listenToNamedCells } from "./highlights.js";
import { KeptMoves } from "./kept.js";
import { listenToGridKeys } from "./keyboard.js";
import { Menu } from "./menu.js";
import { listenToMouse } from "./mouse.js";
import { notify } from "./notice.js";
import { MoveQueue } from "./queue.js";
import { listenToReplies } from "./replies.js";
import { Screen, say } from "./screen.js";
import { closeSheet, listenToSheet, uncoverSide } from "./sheet.js";
import { listenToShortcuts } from "./shortcuts.js";
import { listenToTouch } from "./touch.js";
import { Transport } from "./transport.js";
import { Viewport } from "./viewport.js";

const ON_ITS_WAY_MS = 2000;

const game = byId("game");
const viewport = new Viewport(byId("field"), game.dataset);
const board = new Board(byId("board"), game.dataset);
export const aim = returnToPlace(game, board, viewport, { takesFocus: !isAtFront() });
const coach = new Coach(game, { board, aim, viewport });
const parts = { board, aim, coach, viewport };
export const screen = new Screen(game, parts);
let isLost = false; // the server says that there is no such game for this browser

const hasEnded = () => ["won", "lost", "given-up"].includes(game.dataset.status);

function showWaitingMoves() {
  showMinesLeft(game.dataset.left - board.showWaiting(queue.onScreen));
  notify("kept", screen.isPaused && queue.moves.length ? words.keptUntilResumed : "");
}

function restart(reason, url = "/") {
  remember("notice", reason);
  menu.reload(url);
}

// Only a fresh page is sure to show nothing of what the restore undid.
const restored = (reason) => restart(reason, game.dataset.url);

export const transport = new Transport({
  game,
  restored,
  hasGame: !isAtFront(),
  sender: byId("sender"),
  lost: () => isLost || queue.resync(),
  acknowledged(number) {
    queue.acknowledge(number);
    showWaitingMoves();
  },
  found() {
    if (isLost) notify("refusal", "");
    isLost = false;
    queue.retryNow();
  },
});

export const queue = new MoveQueue(transport, new KeptMoves(game), {
  isPaused: () => screen.isPaused,
  hasEnded,
  admits(move) {
    if (isAtFront() && move.action === "r") beginFirstGame();
    return !isAtFront();
  },
  added() {
    notify("refusal", "");
    menu.playedOn();
  },
  changed: showWaitingMoves,
  idle: () => menu.movesArrived(),
  trouble: (text) => notify("moves", text),
  refused({ status, reason, event }, [move]) {
    if (event === "restored") return restored(reason);
    isLost = status === 404;
    // There is no game to go back to, so the front page offers a new one.
    if (move?.isNextGame && (isLost || !transport.hasGame)) return restart(reason || words.refused);
    if (queue.isAhead || wasOvertakenByEnd(move)) return;
    notify("refusal", reason || words.refused);
    if (event === "offer-ordinary") byId("ordinary").hidden = false;
    if (!move?.text || move.cell) return;
    byId("typed").value ||= move.text;
    uncoverSide();
  },
});

// Such a click is dropped without a notice, unlike one that waited while the game ended elsewhere.
function wasOvertakenByEnd(move) {
  const isRecent = move?.cell && Date.now() - move.at < ON_ITS_WAY_MS;
  return isRecent && hasEnded();
}

// The sheet or the question would cover what is said about a choice that was made in it.
const tellOfChoice = (source) => (text) => {
  if (text) {
    closeSheet();
    byId("leaving")?.close();
  }
  notify(source, text);
};

const menu = new Menu(queue, {
  say,
  showWaiting: tellOfChoice("menu"),
  failed: tellOfChoice("refusal"),
  ownForms: { again: nextGame, typing: playTyped },
});

function nextGame() {
  byId("leaving").close();
  // A computer with no network can still reach a server of its own.
  if (!navigator.onLine && !transport.isLive) return notify("refusal", words.notSent);
  if (!menu.callOff()) return;
  closeSheet();
  screen.blank();
  aim.focus();
  queue.addNextGame();
  say(words.nextGame);
}

function beginFirstGame() {
  transport.firstTerms = chosenTerms();
  leaveFront();
  queue.addNextGame();
}

function playTyped() {
  const text = byId("typed").value;
  byId("typed").value = "";
  queue.add({ text });
}

listenToReplies(screen, { queue, transport, showWaitingMoves });

// With no socket to say so, another tab may have played, or the Back button brought an old page.
const catchUp = () => transport.isLive || !transport.hasGame || queue.resync();
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());

listenToNamedCells((cell) => viewport.keepInView(cell));
const backToBoard = () => aim.focus();
listenToSheet(backToBoard);
listenToHistory(game);
const gestures = makeGestures(game, parts, queue);
listenToMouse(board, gestures);
listenToTouch(parts, gestures, Number(game.dataset.holdMs));
listenToGridKeys(parts, gestures, say, isAtFront);
listenToShortcuts({
  hasGame: () => !isAtFront(),
  isUnderWay: () => ["playing", "paused"].includes(game.dataset.status) || queue.isRevealing,
  aimsAtCell: () => Boolean(aim.cell),
  backToBoard,
  closeHint: () => coach.hints.clear(),
});

if (isAtFront()) enterFront(recall("notice"));
else if (recall("notice")) notify("refusal", recall("notice"));
remember("notice", null);
if (queue.isAhead) screen.blank();
showWaitingMoves();
queue.send();
game.dataset.ready = "";
