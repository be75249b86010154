// Draws the server's hints and risks on the board.

import { words } from "../words.js";
import { notify } from "./notice.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;

const byId = (id) => document.getElementById(id);

export class Coach {
  #fetching = false;
  #shownFor = null; // the version whose risks came last
  #failures = 0;

  constructor(game, board) {
    this.game = game;
    this.board = board;
    if (board.element.querySelector("[data-risk]")) this.#shownFor = game.dataset.version;
  }

  showHint() {
    const roles = byId("hint")
      .dataset.cells.split(" ")
      .map((entry) => entry.split(":"));
    this.board.annotate("hint", Object.fromEntries(roles));
    const target = this.board.element.querySelector("[data-hint=safe], [data-hint=guess]");
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  clearHint() {
    if (byId("hint").hidden) return;
    byId("hint").hidden = true;
    this.board.annotate("hint", {});
    this.board.element.querySelector(".named")?.classList.remove("named");
  }

  showRisks() {
    const { percents, forVersion } = byId("risks").dataset;
    this.#shownFor = forVersion;
    if (forVersion === this.game.dataset.version) this.board.annotate("risk", JSON.parse(percents));
  }

  // Keeps the overlay up to date with the board, one request at a time.
  async followBoard() {
    const { version, risksUrl } = this.game.dataset;
    if (byId("overlay-button").getAttribute("aria-pressed") !== "true") return this.#hideRisks("");
    if (this.#fetching || this.#shownFor === version) return;
    this.#fetching = true;
    const [source, before] = [byId("risk-fetcher"), byId("risks")];
    await htmx.ajax("GET", risksUrl, { source, target: source, swap: "patch" }).catch(() => {});
    const hasFailed = byId("risks") === before;
    if (hasFailed) this.#hideRisks(words.risksHidden);
    else notify("risks", "");
    // Another tab's move can be in the risks before it is on this board.
    const isAhead = Number(this.#shownFor) > Number(this.game.dataset.version);
    if (isAhead) this.#hideRisks("");
    this.#failures = hasFailed || isAhead ? this.#failures + 1 : 0;
    const wait = Math.min(FIRST_WAIT_MS * (2 ** this.#failures - 1), LONGEST_WAIT_MS);
    await new Promise((resolve) => setTimeout(resolve, wait));
    this.#fetching = false;
    this.followBoard();
  }

  // Percentages for an earlier board would be wrong.
  #hideRisks(notice) {
    if (!byId("risks").hidden) this.board.annotate("risk", {});
    byId("risks").hidden = true;
    this.#shownFor = null;
    notify("risks", notice);
  }
}
