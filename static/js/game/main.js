// Joins the game page's parts: gestures go into the queue, and replies patch the page in place.

import { csrfToken } from "../csrf.js";
import { words } from "../words.js";
import { Board } from "./board.js";
import { Carrier } from "./carrier.js";
import { Coach } from "./coach.js";
import { showCounters, showMinesLeft } from "./counters.js";
import { makeGestures } from "./gestures.js";
import { KeptMoves } from "./kept.js";
import { listenToGridKeys, listenToShortcuts } from "./keyboard.js";
import { Menu } from "./menu.js";
import { listenToMouse } from "./mouse.js";
import { notify } from "./notice.js";
import { listenToNamedCells } from "./points.js";
import { MoveQueue } from "./queue.js";
import { playTune } from "./sound.js";
import { listenToTouch } from "./touch.js";
import { listenToZoom } from "./zoom.js";

const NAVIGATION_MS = 5000;

const byId = (id) => document.getElementById(id);
const game = byId("game");
const board = byId("board") && new Board(byId("board")); // a paused game has none
const coach = board && new Coach(game, board);
const movesUrl = byId("play").action;
let navigatedAt = -Infinity;
let reloadLater = null;
let isLost = false; // the server says that there is no such game for this browser

// A new node each time, so that a screen reader also says the same words twice.
const say = (text) => byId("said").replaceChildren(text);

function showWaitingMoves() {
  showMinesLeft(game.dataset.left - (board?.showWaiting(queue.moves) ?? 0));
}

const carrier = new Carrier({
  game,
  movesUrl,
  sender: byId("sender"),
  lost: () => isLost || queue.resync(),
  found() {
    if (isLost) notify("refusal", "");
    isLost = false;
    queue.retryNow();
  },
});

const queue = new MoveQueue(carrier, new KeptMoves(game.dataset.game), {
  movesUrl,
  isPaused: !board,
  added() {
    notify("refusal", "");
    menu.playedOn();
  },
  changed: showWaitingMoves,
  idle: () => menu.movesArrived(),
  trouble: (text) => notify("moves", text),
  refused({ status, reason, event }, [move]) {
    isLost = status === 404;
    // Clicks that were on their way as the game ended are dropped without a notice.
    if (move?.cell && !byId("outcome").hidden) return;
    notify("refusal", reason || words.refused);
    if (event === "offer-ordinary") byId("ordinary").hidden = false;
    if (move && !move.cell && board && !byId("typed").value) byId("typed").value = move.text;
  },
});

const menu = new Menu(queue, {
  say,
  showWaiting: (text) => notify("menu", text),
  failed: (text) => notify("refusal", text),
});

// A paused game's page has no board, so a pause and its end each need the other page. Loading it
// would cancel a navigation that is under way, so it waits to see whether that one succeeds.
function reload() {
  clearTimeout(reloadLater);
  const isLeaving = menu.isLeaving || performance.now() - navigatedAt < NAVIGATION_MS;
  if (isLeaving) reloadLater = setTimeout(reload, NAVIGATION_MS);
  else location.replace(game.dataset.url);
}

addEventListener("beforeunload", () => {
  navigatedAt = performance.now();
});

function applyState(state) {
  const { ack, said, since: _since, ...figures } = state.dataset;
  const before = { ...game.dataset };
  if (ack) queue.acknowledge(Number(ack));
  // Replies to requests and messages on the socket can overtake each other.
  const isCurrent = Number(figures.version) >= Number(before.version);
  if (isCurrent && (figures.status === "paused") !== !board) return reload();
  if (isCurrent) {
    for (const [name, value] of Object.entries(figures)) {
      if (before[name] !== value) game.dataset[name] = value;
    }
    if (figures.status === "won") game.classList.add("cleared");
    showCounters(game.dataset);
    board?.patch(state);
    if (figures.version !== before.version) coach?.clearHint();
    if (before.status === "ready" && figures.status !== "ready") board?.annotate("start", {});
  }
  showWaitingMoves();
  if (said) say(said);
  if (said && "sound" in game.dataset) {
    const hurt = Number(figures.health) < Number(before.health);
    playTune({ won: "won", lost: "lost" }[figures.status] ?? (hurt ? "hit" : "move"));
  }
  return isCurrent;
}

function replacePanel(panel) {
  const old = byId(panel.id);
  if (!old || (panel.id === "outcome" && !old.hidden)) return;
  if (["heading", "standing"].includes(panel.id) && old.isEqualNode(panel)) return;
  const focused = old.contains(document.activeElement) && document.activeElement.id;
  old.replaceWith(panel);
  htmx.process(panel);
  if (focused) byId(focused)?.focus();
  if (panel.id === "hint") coach.showHint();
  if (panel.id === "risks") coach.showRisks();
}

// Cells are changed in place: htmx's out-of-band swaps take quadratic time, and replacing an
// element under a held button would lose its click.
htmx.defineExtension("patch", {
  handleSwap(style, _target, reply) {
    if (style !== "patch") return false;
    const state = reply.querySelector("#game");
    if (state && !applyState(state)) return [];
    for (const panel of [...reply.children]) if (panel !== state) replacePanel(panel);
    coach?.followBoard();
    return [];
  },
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken;
});

// Failures of anything but the queue and the overlay, which report their own.
document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful || target.id === "sender" || target.id === "mode") return;
  if (target.matches(".loss")) return target.setAttribute("hidden", ""); // the result needs no reason
  if (target.id === "risk-fetcher") return detail.xhr.status === 409 && queue.resync();
  const explained = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  notify("refusal", explained ? detail.xhr.responseText : words.notSent);
});

byId("typing")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = byId("typed").value;
  byId("typed").value = "";
  queue.add({ text });
});

// With no socket to say so, another tab may have played, or the Back button brought an old page.
const catchUp = () => carrier.line.isOpen || queue.resync();
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());

listenToNamedCells();
listenToShortcuts();
listenToZoom(byId("field"));
showCounters(game.dataset);
if (board) {
  const gestures = makeGestures(game, board, queue);
  listenToMouse(board, gestures);
  listenToTouch(board, gestures, Number(game.dataset.holdMs));
  listenToGridKeys(board, gestures, say);
  const start = board.element.querySelector("[data-start]");
  start?.scrollIntoView({ block: "nearest", inline: "center" });
}
if (!board && queue.moves.length) notify("menu", words.keptUntilResumed);
showWaitingMoves();
queue.send();
game.dataset.ready = "";
