// Draws the server's hints and risks on the board.

const byId = (id) => document.getElementById(id);

export class Coach {
  #fetching = false;
  #askedFor = null;

  constructor(game, board) {
    this.game = game;
    this.board = board;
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
    if (forVersion === this.game.dataset.version) this.board.annotate("risk", JSON.parse(percents));
  }

  // Keeps the overlay up to date with the board, one request at a time.
  async followBoard() {
    const { version, risksUrl } = this.game.dataset;
    if (byId("overlay-button").getAttribute("aria-pressed") !== "true") {
      if (!byId("risks").hidden) this.board.annotate("risk", {});
      byId("risks").hidden = true;
    } else if (!this.#fetching && this.#askedFor !== version) {
      [this.#fetching, this.#askedFor] = [true, version];
      const source = byId("risk-fetcher");
      await htmx.ajax("GET", risksUrl, { source, target: source, swap: "patch" }).catch(() => {});
      this.#fetching = false;
      this.followBoard();
    }
  }
}
