// Joins the game page's parts: gestures go into the queue, and replies patch the page in place.

import { csrfToken } from "../csrf.js";
import { words } from "../words.js";
import { Board } from "./board.js";
import { Coach } from "./coach.js";
import { showCounters, showMinesLeft } from "./counters.js";
import { makeGestures } from "./gestures.js";
import { listenToGridKeys, listenToShortcuts } from "./keyboard.js";
import { listenToMouse } from "./mouse.js";
import { listenToNamedCells } from "./points.js";
import { MoveQueue } from "./queue.js";
import { playTune } from "./sound.js";
import { listenToTouch } from "./touch.js";
import { listenToZoom } from "./zoom.js";

const byId = (id) => document.getElementById(id);
const game = byId("game");
const board = byId("board") && new Board(byId("board")); // a paused game has none
const coach = board && new Coach(game, board);
let noticeIsRefusal = Boolean(byId("notice").textContent);

// A new node each time, so that a screen reader also says the same words twice.
const say = (text) => byId("said").replaceChildren(text);

function notify(text, isRefusal = false) {
  if (byId("notice").textContent !== text) byId("notice").textContent = text;
  if (!text && byId("ordinary")) byId("ordinary").hidden = true;
  noticeIsRefusal = isRefusal;
}

function showWaitingMoves() {
  showMinesLeft(game.dataset.left - (board?.showWaiting(queue.moves) ?? 0));
}

const queue = new MoveQueue({
  url: game.dataset.url,
  movesUrl: byId("play").action,
  sender: byId("sender"),
  version: () => game.dataset.version,
  added: () => noticeIsRefusal && notify(""),
  changed: showWaitingMoves,
  trouble: notify,
  refused(reason, [move]) {
    // Clicks that were on their way as the game ended are dropped without a notice.
    if (move?.cell && !byId("outcome").hidden) return;
    notify(reason, true);
    if (move && !move.cell && board && !byId("typed").value) byId("typed").value = move.text;
  },
});

function applyState(state) {
  const { ack, said, ...figures } = state.dataset;
  const before = { ...game.dataset };
  if ((figures.status === "paused") !== !board) return location.replace(game.dataset.url);
  if (ack) queue.acknowledge(Number(ack));
  // A hint's reply and a move's can overtake each other.
  const isCurrent = Number(figures.version) >= Number(before.version);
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
  if (panel.id === "standing" && old.isEqualNode(panel)) return;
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

// Failures of anything but the queue, which reports its own.
document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful || target.id === "sender" || target.id === "mode") return;
  if (target.matches(".loss")) return target.setAttribute("hidden", ""); // the result needs no reason
  const explained = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (target.id === "risk-fetcher" && detail.xhr.status === 409) return queue.resync();
  notify(explained ? detail.xhr.responseText : words.notSent, true);
});

document.addEventListener("offer-ordinary", () => {
  byId("ordinary").hidden = false;
});

// Menu actions wait for the moves before them.
function waitForMoves(event, again) {
  if (!queue.busy) return;
  event.preventDefault();
  event.stopPropagation();
  queue.whenIdle(again);
}

document.addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (form.id === "typing") {
      event.preventDefault();
      const text = byId("typed").value;
      byId("typed").value = "";
      queue.add({ text });
    } else if (form.method !== "dialog") {
      waitForMoves(event, () =>
        (byId(form.id) ?? form).requestSubmit(submitter?.isConnected ? submitter : null),
      );
    }
  },
  true,
);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    waitForMoves(event, () => location.assign(link.href));
  }
});

// Another tab may have played, and the Back button may have brought an old page.
addEventListener("pageshow", (event) => event.persisted && queue.resync());
addEventListener("focus", () => queue.resync());
document.addEventListener("visibilitychange", () => document.hidden || queue.resync());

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
showWaitingMoves();
queue.send();
game.dataset.ready = "";
