// Takes moves to the server: over the socket while it is open, and otherwise as a request.
// Either way htmx swaps in the reply, and the caller gets { status, reason, retryAfter, event }.

import { socketFor } from "../socket.js";

const LONGEST_ANSWER_MS = 10000;

// The answer to a batch whose socket closed. Its moves may or may not have been made.
export const BROKEN = { status: 0 };

export class Transport {
  #awaited = []; // the batches that are on the socket, which answers them in this order
  #xhr = null;
  firstTerms = null; // on the front page, the fields that make its first game

  // `page` has game, hasGame and sender. It is told by lost() when the socket cannot find the
  // game, by found() when it can, by restored(reason) when a backup has replaced the board, and by
  // acknowledged(number) of an answer that is too old to be swapped in.
  constructor(page) {
    this.page = page;
    this.hasGame = page.hasGame;
    page.sender.addEventListener("htmx:afterRequest", ({ detail }) => {
      this.#xhr = detail.xhr;
    });
    if (this.hasGame) this.#connect();
  }

  #connect() {
    const { page } = this;
    this.socket = socketFor(page.game.dataset.liveUrl, {
      following: () => [this.#lastKnown],
      hear: (html, data) => this.#hear(html, data),
      awaitsAnswer: () => this.#awaited.length > 0,
      broken: () => {
        delete page.game.dataset.live;
        while (this.#awaited.length) this.#answer(BROKEN);
      },
    });
    this.socket.start(); // the call stops the socket while nothing needs it
  }

  get isLive() {
    return Boolean(this.socket?.isOpen);
  }

  get movesUrl() {
    return `${this.page.game.dataset.url}moves/`;
  }

  get version() {
    return Number(this.#lastKnown.version);
  }

  // How the game stood when the server last told the page.
  get stamp() {
    return this.#lastKnown.stamp;
  }

  get #lastKnown() {
    const { game, version, stamp } = this.page.game.dataset;
    return { game, version, stamp };
  }

  // Whether a further batch can follow those on their way, without waiting for their answers.
  get canPipeline() {
    return this.isLive && this.#awaited.length > 0;
  }

  // A batch with `after` follows others, so the page does not yet know the version that it meets.
  sendMoves(fields) {
    const { game, version } = this.#lastKnown;
    const values = "after" in fields ? fields : { ...fields, version };
    if (!this.isLive) return this.#request("POST", this.movesUrl, values);
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.socket.drop(), LONGEST_ANSWER_MS);
      this.#awaited.push({ number: String(fields.number), resolve, timer });
      this.socket.send({ game, ...values });
    });
  }

  fetchBoard() {
    return this.#request("GET", this.page.game.dataset.url, { stamp: this.stamp });
  }

  // The front page's first reveal goes along with the request for its game, to save a round trip.
  fetchNextGame(firstMove) {
    if (!this.hasGame) {
      const cell = firstMove?.action === "r" && {
        cell: document.getElementById(firstMove.cell).value,
      };
      const { action } = document.getElementById("play");
      return this.#request("POST", action, { ...this.firstTerms, ...cell, in_place: "on" });
    }
    const values = { in_place: "on", stamp: this.stamp };
    return this.#request("POST", `${this.page.game.dataset.url}next/`, values);
  }

  goOnTo({ game: id, url, version, stamp = "" }) {
    const { dataset } = this.page.game;
    const old = dataset.game;
    Object.assign(dataset, { game: id, url, version, stamp });
    history.replaceState(null, "", url);
    for (const name of ["href", "action"]) {
      for (const link of document.querySelectorAll(`[${name}*="${old}"]`)) {
        link[name] = link[name].replace(old, id);
      }
    }
    for (const link of document.querySelectorAll("[data-leads-back]")) {
      link.setAttribute("href", `${link.pathname}?next=${url}${link.hash}`);
    }
    if (!this.hasGame) this.#connect();
    if (this.isLive) this.socket.send({ ...this.#lastKnown, ...(this.hasGame && { leave: old }) });
    this.hasGame = true;
  }

  swapIn(patch) {
    const { sender } = this.page;
    htmx.swap(sender, patch, { swapStyle: "patch", settleDelay: 0 }, { contextElement: sender });
  }

  #answer(answer) {
    const oldest = this.#awaited.shift();
    clearTimeout(oldest?.timer);
    oldest?.resolve(answer);
  }

  #hear(html, data) {
    const isAnswer = Boolean(data.ack) || (data.number && data.number === this.#awaited[0]?.number);
    if (data.game && data.game !== this.page.game.dataset.game) {
      if (isAnswer) this.#answer(BROKEN); // the page has gone on to another game
    } else if (data.refused) this.#hearRefusal(data, isAnswer);
    else this.#hearPatch(html, data);
  }

  #hearPatch(html, { ack, since, version }) {
    const { game } = this.page;
    if (since && since !== game.dataset.version) {
      // The reply to a request has overtaken this, so it changes a board that we no longer have.
      if (Number(version) > Number(game.dataset.version)) this.socket.check();
      if (ack) this.page.acknowledged(Number(ack));
    } else this.swapIn(html);
    if (ack) this.#answer({ status: 200 });
    if ("live" in game.dataset) return;
    game.dataset.live = "";
    this.page.found();
  }

  #hearRefusal({ refused, ...details }, isAnswer) {
    const status = Number(refused);
    // The socket has the cookies that it opened with, and another tab may have signed in since.
    if (status === 404 || !isAnswer) this.socket.drop();
    else this.#answer({ status, ...details });
    if (status === 404) this.page.lost();
    if (details.event === "restored") this.page.restored(details.reason);
  }

  async #request(method, url, values) {
    const { sender } = this.page;
    this.#xhr = null;
    // The promise says nothing useful: it resolves on a 500 too. The reply is what counts.
    await htmx
      .ajax(method, url, { source: sender, target: sender, swap: "patch", values })
      .catch(() => {});
    const header = (name) => this.#xhr?.getResponseHeader(name) ?? "";
    return {
      status: this.#xhr?.status ?? 0,
      reason: header("Content-Type").startsWith("text/plain") ? this.#xhr.responseText : "",
      retryAfter: header("Retry-After"),
      event: header("HX-Trigger"),
    };
  }
}
