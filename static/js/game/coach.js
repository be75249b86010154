// Coordinates the help on the board: hints, risks and the explanation of a loss.

import { byId } from "../elements.js";
import { centreFigure, lightCells } from "./highlights.js";
import { Hints } from "./hints.js";
import { notify } from "./notice.js";
import { Risks } from "./risks.js";

export class Coach {
  constructor(game, parts) {
    this.hints = new Hints({ game, ...parts });
    this.risks = new Risks({ game, ...parts });
    this.showHint();
    document.addEventListener("htmx:beforeRequest", ({ target }) => {
      if (target.matches("#ask, #why-button")) notify("refusal", ""); // clear the last error
    });
    htmx.onLoad((element) => {
      const loss = byId("outcome").querySelector(".why");
      if (!element.contains(loss)) return;
      lightCells(loss.dataset.cells);
      centreFigure(loss);
    });
    // On a phone the picture is hidden until the result's details are opened.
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
    this.hints.matchNumbers();
    this.risks.followBoard();
  }
}
