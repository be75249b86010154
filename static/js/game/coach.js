// Draws the server's hints and risks on the board.

import { words } from "../words.js";
import { hasNoKeys } from "./aim.js";
import { isUnrevealed } from "./cells.js";
import { notify } from "./notice.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;
const ENDED = ["won", "lost", "given-up"];

const byId = (id) => document.getElementById(id);

export class Coach {
  #fetching = false;
  #shownFor = null; // the version whose risks came last
  #failures = 0;
  #coveredAtHint = 0;

  constructor(game, { board, aim, viewport }) {
    Object.assign(this, { game, board, aim, viewport });
    if (board.element.querySelector("[data-risk]")) this.#shownFor = game.dataset.version;
    if (!byId("hint").hidden) this.showHint();
    document.addEventListener("click", ({ target }) => {
      if (!target.closest("#close-hint")) return;
      this.clearHint();
      aim.focus();
    });
  }

  get #hinted() {
    return this.board.element.querySelector("[data-hint=safe], [data-hint=guess]");
  }

  get #showsRisks() {
    return byId("overlay-button").getAttribute("aria-pressed") === "true";
  }

  get #covered() {
    return [...this.board.element.querySelectorAll("button")].filter(isUnrevealed).length;
  }

  showHint() {
    this.#coveredAtHint = this.#covered;
    const roles = byId("hint")
      .dataset.cells.split(" ")
      .map((entry) => entry.split(":"));
    this.board.annotate("hint", Object.fromEntries(roles));
    this.aim.focus(this.#hinted, { showsRing: this.aim.showsRing || !hasNoKeys });
    byId("hint").closest(".side").scrollTop = 0;
    this.viewport.restoreZoom();
    this.viewport.showWhole(roles.map(([id]) => byId(id)));
  }

  // A proof holds until its cell is revealed. A guess's risk holds only until any cell is.
  checkHint() {
    const cell = !byId("hint").hidden && this.#hinted;
    if (!cell) return;
    const isOutdated = cell.dataset.hint === "guess" && this.#coveredAtHint !== this.#covered;
    if (isOutdated || !isUnrevealed(cell) || ENDED.includes(this.game.dataset.status))
      this.clearHint();
  }

  clearHint() {
    if (byId("hint").hidden) return;
    byId("hint").hidden = true;
    this.board.annotate("hint", {});
    this.board.element.querySelector(".named")?.classList.remove("named");
    this.viewport.restoreZoom();
  }

  reset() {
    this.clearHint();
    this.#hideRisks("");
    byId("overlay-button").setAttribute("aria-pressed", "false");
  }

  showRisks() {
    const { cells, forVersion } = byId("risks").dataset;
    this.#shownFor = forVersion;
    if (forVersion === this.game.dataset.version) this.#drawRisks(JSON.parse(cells));
  }

  #drawRisks(cells) {
    const column = (place) => Object.entries(cells).map(([id, values]) => [id, values[place]]);
    this.board.annotate("risk", Object.fromEntries(column(0)));
    this.board.annotate("heat", Object.fromEntries(column(1)));
  }

  // Keeps the overlay up to date with the board, one request at a time.
  async followBoard() {
    const { version, url } = this.game.dataset;
    if (!this.#showsRisks) return this.#hideRisks("");
    if (this.#fetching || this.#shownFor === version) return;
    this.#fetching = true;
    const [source, before] = [byId("risk-fetcher"), byId("risks")];
    await htmx
      .ajax("GET", `${url}risks/`, { source, target: source, swap: "patch" })
      .catch(() => {});
    const hasFailed = byId("risks") === before;
    if (hasFailed) this.#hideRisks(this.#showsRisks ? words.risksHidden : "");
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
    if (!byId("risks").hidden) this.#drawRisks({});
    byId("risks").hidden = true;
    this.#shownFor = null;
    notify("risks", notice);
  }
}
