// Moves wait here until the server acknowledges them. One batch is on its way at a time, and holds
// all that are waiting. Moves are numbered, so sending one twice is harmless.
// "Next game" waits in line too: the moves after it belong to the new game.

import { csrfToken } from "../csrf.js";
import { fill, words } from "../words.js";

const MOST_IN_A_BATCH = 500;
const FIRST_WAIT_MS = 150;
const LONGEST_WAIT_MS = 4000;
const FINAL_REFUSALS = [400, 404, 409, 413];

const isNextGame = (entry) => entry?.isNextGame === true;

export class MoveQueue {
  #tab = crypto.getRandomValues(new Uint32Array(2)).reduce((id, n) => id + n.toString(36), "");
  #lastNumber = 0;
  #sending = null; // the batch on its way; an empty one asks for the whole board
  #stale = false;
  #failures = 0;
  #retry = null;

  // `page` has isPaused() and admits(move), and is told of what happens through added(), changed(),
  // idle(), trouble(text) and refused(answer, moves).
  constructor(transport, kept, page) {
    Object.assign(this, { transport, kept, page, moves: kept.read() });
    addEventListener("online", () => this.retryNow());
    addEventListener("pagehide", () => this.#handOver());
  }

  // A paused game takes no moves, so they wait until it is resumed.
  get busy() {
    return this.moves.length > 0 && !this.page.isPaused();
  }

  // Whether the screen shows a game that the server has not made yet.
  get isAhead() {
    return this.moves.some(isNextGame);
  }

  get onScreen() {
    return this.moves.slice(this.moves.findLastIndex(isNextGame) + 1);
  }

  get isRevealing() {
    return this.onScreen.some((move) => move.action === "r");
  }

  addNextGame() {
    const entry = {
      isNextGame: true,
      tab: this.#tab,
      at: Date.now(),
      version: this.transport.version,
    };
    if (!isNextGame(this.moves.at(-1))) this.moves.push(entry);
    this.page.added();
    if (this.transport.hasGame) this.send(); // or it goes with the move that is being added
    this.page.changed();
  }

  // A game that arrives already begun has had its first reveal.
  passNextGame({ hasBegun }) {
    this.moves.splice(0, hasBegun ? 2 : 1);
  }

  // `move` has `text` and, if it came from the board, its `cell`'s id and `action`.
  add(move) {
    if (!this.page.admits(move)) return;
    const count = move.text.split(";").filter((part) => part.trim()).length;
    const [number, stamp] = [this.#lastNumber + 1, this.isAhead ? "" : this.transport.stamp];
    this.moves.push({ ...move, tab: this.#tab, number, at: Date.now(), stamp });
    this.#lastNumber += Math.max(count, 1);
    this.page.added();
    this.send();
    this.page.changed();
    this.#keep();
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
    this.#sending = batch;
    const answer = await this.#carry(batch);
    this.#sending = null;
    this.#settle(batch, answer);
  }

  retryNow() {
    clearTimeout(this.#retry);
    this.#retry = null;
    this.send();
  }

  #carry(batch) {
    if (!batch.length) return this.transport.fetchBoard();
    return isNextGame(batch[0])
      ? this.transport.fetchNextGame(this.moves[1])
      : this.transport.carry(this.#fieldsOf(batch));
  }

  // Moves that another page left behind were made on the board that it showed.
  #fieldsOf(batch) {
    const [{ tab, number }] = batch;
    return {
      moves: batch.map((move) => move.text).join(";"),
      ages: batch.map((move) => Date.now() - move.at).join(),
      stamp: tab === this.#tab ? this.transport.stamp : (batch.at(-1).stamp ?? ""),
      tab,
      number,
    };
  }

  // "Next game" is kept only for the sake of moves that follow it.
  #keep() {
    const end = this.moves.findLastIndex((entry) => !isNextGame(entry)) + 1;
    if (this.transport.hasGame) this.kept.write(this.moves.slice(0, end));
  }

  // A typed move may be refused, so it travels alone, or the clicks around it would be lost too.
  #nextBatch() {
    const [first] = this.moves;
    if (!first.cell) return [first];
    const end = this.moves.findIndex((move) => !move.cell || move.tab !== first.tab);
    return this.moves.slice(0, Math.min(end < 0 ? Infinity : end, MOST_IN_A_BATCH));
  }

  #settle(batch, answer) {
    const { status, event } = answer;
    const accepted = status === 200 && this.moves[0] !== (batch[0] ?? null);
    // A 404 gets another try: a sign-in in another tab may have overtaken the request.
    const mayPass =
      (event === "paused" && !this.isAhead) || (status === 404 && this.#failures <= 1);
    const isFinal = FINAL_REFUSALS.includes(status) || (status === 403 && !this.transport.hasGame);
    const refused = isFinal && !mayPass;
    if (!accepted && !refused) return this.#tryAgainLater(answer);
    if (this.#failures) this.page.trouble("");
    this.#failures = 0;
    if (!batch.length) this.#stale = false;
    if (refused) {
      this.moves.splice(0, isNextGame(batch[0]) ? this.moves.length : batch.length);
      this.#stale = batch.length > 0 && status !== 404 && this.transport.hasGame;
      this.page.refused(answer, batch);
      this.page.changed();
    }
    this.send();
    this.#keep();
    if (!this.busy) this.page.idle();
  }

  #tryAgainLater({ status, reason, retryAfter, event }) {
    // Fetching the board restores the CSRF cookie, and shows a pause.
    if (status === 403 || event === "paused") this.#stale = true;
    const backOff = Math.min(FIRST_WAIT_MS * 2 ** this.#failures, LONGEST_WAIT_MS);
    const wait = 1000 * (Number(retryAfter) || 0) + backOff * (0.75 + Math.random() / 2);
    this.#failures += 1;
    this.#retry = setTimeout(() => this.retryNow(), wait);
    if (status === 404) return;
    const isExplained = reason && (status === 429 || event);
    const cause = isExplained ? reason : status ? words.serverBusy : words.offline;
    const remedy = this.busy && this.transport.hasGame ? words.retryingMoves : words.retrying;
    this.page.trouble(fill(words.sentences, { a: cause, b: remedy }));
  }

  // The page is going away. Its moves are kept, but they should not wait for the next visit.
  #handOver() {
    if (!this.busy || isNextGame(this.moves[0])) return;
    const fields = { ...this.#fieldsOf(this.#nextBatch()), csrfmiddlewaretoken: csrfToken() };
    navigator.sendBeacon(this.transport.movesUrl, new URLSearchParams(fields));
    this.#keep();
  }
}
