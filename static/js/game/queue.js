// Moves wait here until the server acknowledges them. Over the socket each is sent at once, and names
// the one that it follows, so the server makes none out of order. Over HTTP one batch is on its way
// at a time. Moves are numbered, so after any failure those that still wait are simply sent again.
// "Next game" waits in line too: the moves after it belong to the new game.

import { Backoff } from "../backoff.js";
import { csrfToken } from "../csrf.js";
import { fill, words } from "../words.js";
import { BROKEN } from "./transport.js";

const MOST_IN_A_BATCH = 500;
const MOST_BATCHES_IN_FLIGHT = 32;
const FINAL_REFUSALS = [400, 404, 409, 413];

const isNextGame = (entry) => entry?.isNextGame === true;

export class MoveQueue {
  #tab = crypto.getRandomValues(new Uint32Array(2)).reduce((id, n) => id + n.toString(36), "");
  #lastNumber = 0;
  #inFlight = []; // the batches on their way, oldest first; an empty one asks for the whole board
  #stale = false; // the board must be fetched before any more moves are sent
  #backoff = new Backoff(150, 4000);
  #retry = null;

  // `page` has isPaused(), hasEnded() and admits(move). It is told of what happens through added(),
  // changed(), idle(), trouble(text) and refused(answer, moves).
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
    const done = this.#inFlight.flat().filter((move) => move.number <= number);
    while (done.includes(this.moves[0])) this.moves.shift();
  }

  async send() {
    const follows = this.#inFlight.length > 0;
    const batch = follows ? this.#batchToFollow() : this.#firstBatch();
    if (!batch) return;
    this.#inFlight.push(batch);
    const answer = await this.#deliver(batch, follows);
    // When a batch fails, those after it are forgotten: the server refuses them as out of order.
    if (this.#inFlight[0] === batch) this.#settle(this.#inFlight.shift(), answer);
  }

  #firstBatch() {
    if (this.#retry) return null;
    if (this.#stale) return [];
    return this.busy ? this.#batchFrom(0) : null;
  }

  #batchToFollow() {
    if (this.#stale || !this.busy || !this.transport.canPipeline) return null;
    const last = this.#inFlight.at(-1).at(-1);
    const start = this.moves.indexOf(last) + 1;
    const next = this.moves[start];
    const isNextMove = last?.number && next?.number && next.tab === last.tab;
    const hasRoom = this.#inFlight.length < MOST_BATCHES_IN_FLIGHT;
    return isNextMove && hasRoom ? this.#batchFrom(start) : null;
  }

  retryNow() {
    clearTimeout(this.#retry);
    this.#retry = null;
    this.send();
  }

  #deliver(batch, follows) {
    if (!batch.length) return this.transport.fetchBoard();
    return isNextGame(batch[0])
      ? this.transport.fetchNextGame(this.moves[1])
      : this.transport.sendMoves(this.#fieldsOf(batch, follows));
  }

  #fieldsOf(batch, follows = false) {
    const [{ tab, number }] = batch;
    const moves = batch.map((move) => move.text).join(";");
    const ages = batch.map((move) => Date.now() - move.at).join();
    if (follows) return { moves, ages, tab, number, after: number - 1 };
    // Moves that another page left behind were made on the board that it showed.
    const stamp = tab === this.#tab ? this.transport.stamp : (batch.at(-1).stamp ?? "");
    return { moves, ages, tab, number, stamp };
  }

  // "Next game" is kept only for the sake of moves that follow it.
  #keep() {
    const end = this.moves.findLastIndex((entry) => !isNextGame(entry)) + 1;
    if (this.transport.hasGame) this.kept.write(this.moves.slice(0, end));
  }

  // A typed move may be refused, so it travels alone, or the clicks around it would be lost too.
  #batchFrom(start) {
    const moves = this.moves.slice(start, start + MOST_IN_A_BATCH);
    const [first] = moves;
    if (!first.cell) return [first];
    const end = moves.findIndex((move) => !move.cell || move.tab !== first.tab);
    return end < 0 ? moves : moves.slice(0, end);
  }

  #settle(batch, answer) {
    const { status, event } = answer;
    const accepted = status === 200 && !this.moves.includes(batch[0]);
    if (!accepted) this.#inFlight = [];
    if (answer === BROKEN || event === "out-of-order") return this.send();
    // A 404 gets another try: a sign-in in another tab may have overtaken the request.
    const mayPass =
      (event === "paused" && !this.isAhead) || (status === 404 && this.#backoff.failures <= 1);
    const isForbidden = status === 403 && (event === "no-help" || !this.transport.hasGame);
    const isFinal = FINAL_REFUSALS.includes(status) || isForbidden;
    const refused = isFinal && !mayPass;
    if (!accepted && !refused) return this.#tryAgainLater(answer);
    if (this.#backoff.failures) this.page.trouble("");
    this.#backoff.reset();
    if (!batch.length) this.#stale = false;
    if (refused) {
      this.moves.splice(0, this.#countRefused(batch, event));
      const knowsWhy = event === "game-ended" && (this.isAhead || this.page.hasEnded());
      this.#stale = batch.length > 0 && status !== 404 && this.transport.hasGame && !knowsWhy;
      this.page.refused(answer, batch);
      this.page.changed();
    }
    this.send();
    this.#keep();
    if (!this.busy) this.page.idle();
  }

  // Some refusals also hold for the moves that wait behind the batch.
  #countRefused(batch, event) {
    if (isNextGame(batch[0])) return this.moves.length;
    if (event !== "game-ended") return batch.length;
    return this.isAhead ? this.moves.findIndex(isNextGame) : this.moves.length;
  }

  #tryAgainLater({ status, reason, retryAfter, event }) {
    // Fetching the board restores the CSRF cookie, and shows a pause.
    if (status === 403 || event === "paused") this.#stale = true;
    const wait = 1000 * (Number(retryAfter) || 0) + this.#backoff.fail();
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
    const fields = { ...this.#fieldsOf(this.#batchFrom(0)), csrfmiddlewaretoken: csrfToken() };
    navigator.sendBeacon(this.transport.movesUrl, new URLSearchParams(fields));
    this.#keep();
  }
}
