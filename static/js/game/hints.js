// Shows a hint on the board one stage at a time, or the explanation of a mine that was hit.

import { byId } from "../elements.js";
import { hasNoKeys } from "./aim.js";
import { isUnrevealed } from "./cells.js";
import { centreFigure, lightCells } from "./highlights.js";
import { say } from "./screen.js";

const ENDED = ["won", "lost", "given-up"];

const stages = () => [...document.querySelectorAll("#hint:not([hidden]) [data-cells]")];

export class Hints {
  #coveredAtHint = 0;
  #healthAtHint = "";
  #stage = 0;
  #whole = []; // the cells of the whole argument

  constructor({ game, board, aim, viewport }) {
    Object.assign(this, { game, board, aim, viewport });
    // Capture the click before htmx gets it, or Hint would request another hint.
    document.addEventListener("click", (event) => this.#onClick(event), true);
  }

  #onClick(event) {
    const { id, dataset } = event.target.closest("button") ?? {};
    if (id === "close-hint") {
      this.clear();
      this.aim.focus();
    } else if (dataset?.step) {
      this.#goOn(Number(dataset.step));
    } else if (id === "hint-button" && stages()[this.#stage + 1] && !this.#hasMovedOn) {
      event.preventDefault();
      if (this.#stage || event.detail < 2) this.#goOn(1); // a double click must not skip stage 0
    }
  }

  get #covered() {
    return [...this.board.element.querySelectorAll("button")].filter(isUnrevealed).length;
  }

  get #hasMovedOn() {
    return this.#coveredAtHint !== this.#covered;
  }

  show() {
    this.#coveredAtHint = this.#covered;
    this.#healthAtHint = this.game.dataset.health;
    byId("hint").closest(".side").scrollTop = 0;
    this.#whole = lightCells(stages().at(-1).dataset.cells);
    this.#goTo(0);
  }

  #goOn(steps) {
    this.#goTo(Math.max(0, Math.min(this.#stage + steps, stages().length - 1)));
    const spoken = stages()[this.#stage].cloneNode(true);
    for (const letter of spoken.querySelectorAll("[aria-hidden]")) letter.remove();
    say(spoken.textContent);
  }

  #goTo(number) {
    this.#stage = number;
    for (const [place, stage] of stages().entries())
      stage.classList.toggle("shown", place === number);
    const stage = stages()[number];
    const lit = lightCells(stage.dataset.cells);
    // The answer to "Why?" has its own picture, so the board is not scrolled.
    if (stage.matches(".why")) return centreFigure(stage);
    this.#showStage(stage, lit);
    const cell = document.querySelector("#board :is([data-hint=safe], [data-hint=guess])");
    if (cell) this.aim.focus(cell, { showsRing: this.aim.showsRing || !hasNoKeys });
  }

  // Scrolls to the whole argument if it fits, so that the board need not move between steps.
  #showStage(stage, lit) {
    const named = [...stage.querySelectorAll("[data-cell]")].map((name) => byId(name.dataset.cell));
    const last = named.slice(-1);
    this.viewport.show(this.#whole, lit, named, last);
    this.viewport.show(last); // in a tight fit, the last cell can be under a pan arrow
    // A long step grows at its end, so that is the part to show.
    const hasGrown = stage.textContent.startsWith(stage.previousElementSibling?.textContent);
    stage.parentElement.scrollTop = hasGrown ? stage.offsetHeight : 0;
  }

  // Clears an outdated hint. A proof lasts until its cell is revealed, and a guess until any is.
  check() {
    if (byId("hint").hidden) return;
    const proven = byId(byId("hint").dataset.proven);
    const isOutdated = proven ? !isUnrevealed(proven) : this.#hasMovedOn;
    const { health, status } = this.game.dataset;
    // After a mine is hit, the hint would cover the "Why?" button.
    if (isOutdated || health !== this.#healthAtHint || ENDED.includes(status)) this.clear();
  }

  clear() {
    if (byId("hint").hidden) return;
    byId("hint").hidden = true;
    lightCells();
    this.matchNumbers();
  }

  // A hint and a loss's explanation name the true numbers, so the board must show those.
  matchNumbers() {
    this.board.countDown(byId("hint").hidden && !ENDED.includes(this.game.dataset.status));
  }
}
