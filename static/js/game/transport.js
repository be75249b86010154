// Takes moves to the server: over the socket while it is open, and otherwise as a request.
// Either way htmx swaps in the reply, and the caller gets { status, reason, retryAfter, event }.

import { socketFor } from "../socket.js";

const LONGEST_ANSWER_MS = 10000;

export class Transport {
  #awaited = null; // the batch that is on the socket: its number, and who waits for its answer
  #xhr = null;
  firstTerms = null; // on the front page, the fields that make its first game

  // `page` has game, hasGame and sender. It is told by lost() when the socket cannot find the
  // game, by found() when it can, and by restored(reason) when the board is not the server's.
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
    this.line = socketFor(page.game.dataset.liveUrl, {
      following: () => [this.#whereWeAre],
      hear: (html, data) => {
        if (data.game && data.game !== page.game.dataset.game) return; // the page has gone on
        if (data.refused) this.#hearRefusal(data);
        else this.#hearPatch(html, data);
      },
      broken: () => {
        delete page.game.dataset.live;
        this.#answer(null);
      },
    });
    this.line.start(); // which the call may have stopped
  }

  get isLive() {
    return Boolean(this.line?.isOpen);
  }

  get movesUrl() {
    return `${this.page.game.dataset.url}moves/`;
  }

  get version() {
    return Number(this.#whereWeAre.version);
  }

  // How the game stood when the server last told the page.
  get stamp() {
    return this.#whereWeAre.stamp;
  }

  get #whereWeAre() {
    const { game, version, stamp } = this.page.game.dataset;
    return { game, version, stamp };
  }

  // Moves are numbered, so those that were on a socket as it broke can simply be sent again.
  async carry(fields) {
    const answer = this.isLive && (await this.#overSocket(fields));
    if (answer) return answer;
    return this.#request("POST", this.movesUrl, { ...fields, version: this.#whereWeAre.version });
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
      link.setAttribute("href", `${link.pathname}?next=${url}`);
    }
    if (!this.hasGame) this.#connect();
    if (this.isLive) this.line.send({ ...this.#whereWeAre, ...(this.hasGame && { leave: old }) });
    this.hasGame = true;
  }

  swapIn(patch) {
    const { sender } = this.page;
    htmx.swap(sender, patch, { swapStyle: "patch", settleDelay: 0 }, { contextElement: sender });
  }

  #overSocket(fields) {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.line.drop(), LONGEST_ANSWER_MS);
      this.#awaited = { number: String(fields.number), resolve, timer };
      this.line.send({ ...this.#whereWeAre, ...fields });
    });
  }

  #answer(answer) {
    clearTimeout(this.#awaited?.timer);
    this.#awaited?.resolve(answer);
    this.#awaited = null;
  }

  #hearPatch(html, { ack, since, version }) {
    const { game } = this.page;
    if (since && since !== game.dataset.version) {
      // The reply to a request has overtaken this, so it changes a board that we no longer have.
      if (Number(version) > Number(game.dataset.version)) this.line.check();
    } else this.swapIn(html);
    if (ack) this.#answer({ status: 200 });
    if ("live" in game.dataset) return;
    game.dataset.live = "";
    this.page.found();
  }

  #hearRefusal({ refused, number, ...details }) {
    const status = Number(refused);
    const isOfMoves = Boolean(number) && number === this.#awaited?.number;
    // The socket has the cookies that it opened with, and another tab may have signed in since.
    if (status === 404 || !isOfMoves) this.line.drop();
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
