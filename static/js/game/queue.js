// Moves wait here until the server acknowledges them. One request is in flight at a time, and
// carries all that are waiting. Moves are numbered, so sending one twice is harmless.

import { csrfToken } from "../csrf.js";
import { fill, words } from "../words.js";

const MOST_IN_A_REQUEST = 500;
const FIRST_WAIT_MS = 150;
const LONGEST_WAIT_MS = 4000;
const FINAL_REFUSALS = [400, 404, 409, 413];

export class MoveQueue {
  moves = [];
  #tab = crypto.getRandomValues(new Uint32Array(2)).reduce((id, n) => id + n.toString(36), "");
  #lastNumber = 0;
  #sending = null; // the batch in flight; an empty one asks for the whole board
  #stale = false;
  #failures = 0;
  #retry = null;
  #onIdle = [];

  // `page` has url, movesUrl, sender and version(), and is told of what happens through added(),
  // changed(), trouble(text) and refused(text, moves).
  constructor(page) {
    this.page = page;
    try {
      // What a reload interrupted. These keep the tab and numbers that they were made with.
      this.moves = JSON.parse(sessionStorage.getItem(page.url)) ?? [];
      sessionStorage.removeItem(page.url);
    } catch {}
    page.sender.addEventListener("htmx:afterRequest", ({ detail }) => {
      this.reply = detail.xhr;
    });
    addEventListener("online", () => this.#retryNow());
    addEventListener("pagehide", () => this.#handOver());
    addEventListener("beforeunload", (event) => {
      if (this.moves.length && this.#failures) event.preventDefault();
    });
  }

  get busy() {
    return this.moves.length > 0;
  }

  // `move` has `text` and, if it came from the board, its `cell`'s id and `action`.
  add(move) {
    const count = move.text.split(";").filter((part) => part.trim()).length;
    this.moves.push({ ...move, tab: this.#tab, number: this.#lastNumber + 1, at: Date.now() });
    this.#lastNumber += Math.max(count, 1);
    this.page.added();
    this.send();
    this.page.changed();
  }

  whenIdle(action) {
    this.#onIdle.push(action);
  }

  resync() {
    this.#stale = true;
    this.send();
  }

  acknowledge(number) {
    const done = this.#sending?.filter((move) => move.number <= number) ?? [];
    this.moves.splice(0, done.length);
  }

  async send() {
    if (this.#sending || this.#retry || !(this.busy || this.#stale)) return;
    const batch = this.#stale ? [] : this.#nextBatch();
    const { url, movesUrl, sender } = this.page;
    const options = { source: sender, target: sender, swap: "patch", values: this.#fields(batch) };
    this.#sending = batch;
    this.reply = null;
    // The promise says nothing useful: it resolves on a 500 too. The reply is what counts.
    await htmx
      .ajax(batch.length ? "POST" : "GET", batch.length ? movesUrl : url, options)
      .catch(() => {});
    this.#sending = null;
    this.#settle(batch, this.reply?.status ?? 0);
  }

  // A typed move may be refused, so it travels alone, or the clicks around it would be lost too.
  #nextBatch() {
    const [first] = this.moves;
    if (!first.cell) return [first];
    const end = this.moves.findIndex((move) => !move.cell || move.tab !== first.tab);
    return this.moves.slice(0, Math.min(end < 0 ? Infinity : end, MOST_IN_A_REQUEST));
  }

  #fields(batch) {
    if (!batch.length) return {};
    return {
      moves: batch.map((move) => move.text).join(";"),
      ages: batch.map((move) => Date.now() - move.at).join(),
      tab: batch[0].tab,
      number: batch[0].number,
      version: this.page.version(),
    };
  }

  #settle(batch, status) {
    const accepted = status === 200 && this.moves[0] !== (batch[0] ?? null);
    // A 404 gets another try: a sign-in in another tab may have overtaken the request.
    const refused = FINAL_REFUSALS.includes(status) && (status !== 404 || this.#failures > 1);
    if (!accepted && !refused) return this.#tryAgainLater(status);
    if (this.#failures) this.page.trouble("");
    this.#failures = 0;
    if (!batch.length) this.#stale = false;
    if (refused) {
      this.moves.splice(0, batch.length);
      this.#stale = batch.length > 0 && status !== 404;
      this.page.refused(this.#reason() || words.refused, batch);
      this.page.changed();
    }
    this.send();
    if (!this.busy) for (const action of this.#onIdle.splice(0)) action();
  }

  #reason() {
    const isOurs = this.reply.getResponseHeader("Content-Type")?.startsWith("text/plain");
    return isOurs ? this.reply.responseText : "";
  }

  #tryAgainLater(status) {
    if (status === 403) this.#stale = true; // fetching the board also restores the CSRF cookie
    const asked = 1000 * Number(this.reply?.getResponseHeader("Retry-After") ?? 0) || 0;
    const backOff = Math.min(FIRST_WAIT_MS * 2 ** this.#failures, LONGEST_WAIT_MS);
    const wait = Math.max(asked, backOff * (0.75 + Math.random() / 2));
    this.#failures += 1;
    this.#retry = setTimeout(() => this.#retryNow(), wait);
    const cause = (status === 429 && this.#reason()) || (status ? words.serverBusy : words.offline);
    const remedy = this.busy ? words.retryingMoves : words.retrying;
    this.page.trouble(fill(words.sentences, { a: cause, b: remedy }));
  }

  #retryNow() {
    clearTimeout(this.#retry);
    this.#retry = null;
    this.send();
  }

  // The page is going away: send what is left, and keep it in case that does not arrive.
  #handOver() {
    if (!this.busy) return;
    const fields = { ...this.#fields(this.#nextBatch()), csrfmiddlewaretoken: csrfToken() };
    navigator.sendBeacon(this.page.movesUrl, new URLSearchParams(fields));
    try {
      sessionStorage.setItem(this.page.url, JSON.stringify(this.moves));
    } catch {}
  }
}
