// Draws the risks on the board, and keeps them up to date with it, one request at a time.

import { Backoff } from "../backoff.js";
import { byId } from "../elements.js";
import { words } from "../words.js";
import { notify } from "./notice.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;

export function drawRisks(board, cells) {
  const column = (place) => Object.entries(cells).map(([id, values]) => [id, values[place]]);
  board.annotate("risk", Object.fromEntries(column(0)));
  board.annotate("heat", Object.fromEntries(column(1)));
}

export class Risks {
  #fetching = false;
  #shownFor = null; // the version whose risks came last
  #backoff = new Backoff(FIRST_WAIT_MS, LONGEST_WAIT_MS);

  constructor({ game, board }) {
    Object.assign(this, { game, board });
    if (board.element.querySelector("[data-risk]"))
      this.#shownFor = byId("risks").dataset.forVersion;
  }

  get #areWanted() {
    const isOn = byId("overlay-button").getAttribute("aria-pressed") === "true";
    return isOn && this.game.dataset.status !== "paused";
  }

  show() {
    const { cells, forVersion } = byId("risks").dataset;
    this.#shownFor = forVersion;
    if (forVersion === this.game.dataset.version) drawRisks(this.board, JSON.parse(cells));
  }

  async followBoard() {
    const { version, url } = this.game.dataset;
    if (!this.#areWanted) return this.#hide("");
    if (this.#fetching || this.#shownFor === version) return;
    this.#fetching = true;
    const [source, before] = [byId("risk-fetcher"), byId("risks")];
    await htmx
      .ajax("GET", `${url}risks/`, { source, target: source, swap: "patch" })
      .catch(() => {});
    const hasFailed = byId("risks") === before;
    if (hasFailed) this.#hide(this.#areWanted ? words.risksHidden : "");
    else notify("risks", "");
    // Another tab's move can be in the risks before it is on this board.
    const isAhead = Number(this.#shownFor) > Number(this.game.dataset.version);
    if (isAhead) this.#hide("");
    const mustRetry = hasFailed || isAhead;
    if (!mustRetry) this.#backoff.reset();
    const wait = mustRetry ? this.#backoff.fail() : 0;
    await new Promise((resolve) => setTimeout(resolve, wait));
    this.#fetching = false;
    this.followBoard();
  }

  // Percentages for an earlier board would be wrong.
  #hide(notice) {
    if (!byId("risks").hidden) drawRisks(this.board, {});
    byId("risks").hidden = true;
    this.#shownFor = null;
    notify("risks", notice);
  }
}
