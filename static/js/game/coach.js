// The server's help on the board. Most games ask for none, so its scripts come at first need.

import { notify } from "./notice.js";
import { centreFigure, lightCells } from "./points.js";

const byId = (id) => document.getElementById(id);
const ignore = () => {}; // without its script, help is shown as it is without JavaScript

export class Coach {
  constructor(game, parts) {
    this.parts = { game, ...parts };
    if (!byId("hint").hidden) this.showHint();
    document.addEventListener("htmx:beforeRequest", ({ target }) => {
      if (!target.matches("#ask, #why-button")) return;
      notify("refusal", ""); // which may be about the last try
      this.#fetchHints();
    });
    htmx.onLoad((element) => {
      const loss = byId("outcome").querySelector(".why");
      if (!element.contains(loss)) return;
      lightCells(loss.dataset.cells);
      centreFigure(loss);
    });
    // On a phone the picture waits among the result's details.
    game.addEventListener("toggle", () => centreFigure(byId("outcome")), true);
    this.followBoard();
  }

  #fetchHints() {
    return import("./hints.js").then(({ Hints }) => (this.hints ??= new Hints(this.parts)), ignore);
  }

  // Without its script a hint shows every step, which would give the answer away before the nudge.
  async #waitForHints(panel) {
    const figures = this.parts.game.dataset;
    const { version } = figures;
    panel.style.visibility = "hidden";
    await this.#fetchHints();
    panel.style.visibility = "";
    if (figures.version !== version) panel.hidden = true; // a move may have outdated it
  }

  async showHint() {
    if (!this.hints) await this.#waitForHints(byId("hint"));
    if (!byId("hint").hidden) this.hints?.show();
  }

  reset() {
    this.hints?.clear();
    byId("hint").hidden = true;
    lightCells();
    byId("overlay-button").setAttribute("aria-pressed", "false");
    this.followBoard();
  }

  async followBoard() {
    if (!this.risks && document.querySelector("#overlay-button[aria-pressed=true]")) {
      await import("./risks.js").then(
        ({ Risks }) => (this.risks ??= new Risks(this.parts)),
        ignore,
      );
    }
    this.risks?.followBoard();
  }
}
