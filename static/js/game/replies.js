// What the page does with each reply that htmx brings, by the socket or by a request.

import { csrfToken } from "../csrf.js";
import { words } from "../words.js";
import { notify } from "./notice.js";
import { say } from "./screen.js";
import { uncoverSide } from "./sheet.js";

export function listenToReplies(screen, { queue, transport, showWaitingMoves }) {
  const { game, board, coach } = screen;

  // Returns whether the reply is about what is on the screen.
  function hearState(state) {
    const { ack, said, version, stamp, status, url } = state.dataset;
    const isTyped = queue.moves.length > 0 && !queue.moves[0].cell; // so it was not drawn ahead
    if (ack) queue.acknowledge(Number(ack));
    // The server has made the next game, which the page has been showing.
    if (url) {
      queue.passNextGame({ hasBegun: !transport.hasGame && status !== "ready" });
      transport.goOnTo(state.dataset);
    }
    // Replies to requests and messages on the socket can overtake each other.
    const isCurrent = Number(version) >= Number(game.dataset.version);
    if (queue.isAhead) {
      if (isCurrent) Object.assign(game.dataset, { version, stamp });
      return false;
    }
    if (isCurrent && !isTyped) board.noticeOthersMarks(state);
    if (isCurrent) screen.applyState(state);
    if (isTyped && ack && ["won", "lost"].includes(status)) uncoverSide();
    showWaitingMoves();
    if (said) say(said);
    return isCurrent;
  }

  // Cells are changed in place: htmx's out-of-band swaps take quadratic time, and replacing an
  // element under a held button would lose its click.
  htmx.defineExtension("patch", {
    handleSwap(style, _target, reply) {
      if (style !== "patch") return false;
      const state = reply.querySelector("#game");
      if (state ? !hearState(state) : queue.isAhead) return [];
      for (const panel of [...reply.children]) if (panel !== state) screen.replacePanel(panel);
      coach.followBoard();
      queue.send(); // moves may have been waiting for the end of a pause
      return [];
    },
  });

  // A hint or the risks can arrive after the page has gone on to another game.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const isOfThisGame = detail.pathInfo.requestPath.startsWith(game.dataset.url);
    if (transport.hasGame && !isOfThisGame) detail.shouldSwap = false;
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = csrfToken();
    delete detail.parameters.csrfmiddlewaretoken;
  });

  // Failures of anything but the queue and the overlay, which report their own.
  document.addEventListener("htmx:afterRequest", ({ detail, target }) => {
    if (detail.successful || target.id === "sender" || target.id === "mode") return;
    // A result can do without its reason.
    if (target.matches(".loss")) return target.setAttribute("hidden", "");
    if (target.id === "zini") return; // it asks again by itself
    if (target.id === "risk-fetcher") return detail.xhr.status === 409 && queue.resync();
    const explained = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    notify("refusal", explained ? detail.xhr.responseText : words.notSent);
  });
}
