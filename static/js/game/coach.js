// The server's help on the board.

import { byId } from "../elements.js";
import { Hints } from "./hints.js";
import { notify } from "./notice.js";
import { centreFigure, lightCells } from "./points.js";
import { Risks } from "./risks.js";

export class Coach {
  constructor(game, parts) {
    this.hints = new Hints({ game, ...parts });
    this.risks = new Risks({ game, ...parts });
    this.showHint();
    document.addEventListener("htmx:beforeRequest", ({ target }) => {
      if (target.matches("#ask, #why-button")) notify("refusal", ""); // of the last try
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

  showHint() {
    if (!byId("hint").hidden) this.hints.show();
  }

  reset() {
    this.hints.clear();
    lightCells();
    byId("overlay-button").setAttribute("aria-pressed", "false");
    this.followBoard();
  }

  followBoard() {
    this.risks.followBoard();
  }
}
