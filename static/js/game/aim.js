// Tracks the cell that keys act on: the one under the mouse or the one with the focus ring,
// whichever moved last. The ring shows only in the second case, so the target is always visible.

import { cameByPointer } from "../double-click-guard.js";
import { byId, focusInPlace } from "../elements.js";
import { recall, remember } from "../storage.js";
import { cellAt, cellOf } from "./cells.js";

export const hasNoKeys = matchMedia("(hover: none)").matches;

class Aim {
  #pointer = null; // where the mouse is

  constructor(board, cell, { showsRing, takesFocus }) {
    this.board = board.element;
    this.#moveTabStop(cell);
    if (takesFocus) this.focus(cell, { showsRing });
    document.addEventListener("pointermove", (event) => this.#follow(event));
    document.documentElement.addEventListener("pointerleave", () => (this.#pointer = null));
    document.addEventListener("keydown", ({ key }) => key === "Tab" && this.#showRing(true), true);
    // A link can get the focus without Tab, as from the browser's Find. Enter then follows it.
    document.addEventListener("focusin", ({ target }) => target.href && this.#showRing(true));
    // Scrolling with the wheel can move the ring out of sight.
    this.board.addEventListener("wheel", () => this.#showRing(false), { passive: true });
    this.board.addEventListener("focusin", ({ target }) => {
      if (target === this.tabStop) return; // as when the window gets the focus back
      this.#moveTabStop(target);
      this.#showRing(true);
    });
  }

  get showsRing() {
    return !this.board.classList.contains("by-pointer");
  }

  get cell() {
    if (this.showsRing) return cellOf(document.activeElement);
    return this.#pointer && cellOf(document.elementFromPoint(...this.#pointer));
  }

  focus(cell = this.tabStop, { showsRing = this.showsRing } = {}) {
    this.#moveTabStop(cell);
    this.#showRing(showsRing);
    focusInPlace(cell);
  }

  // Browsers also fire pointermove when the page changes under a mouse that has not moved.
  #follow({ pointerType, clientX: x, clientY: y, target }) {
    if (pointerType === "touch" || `${this.#pointer}` === `${[x, y]}`) return;
    this.#pointer = [x, y];
    if (cellOf(target)) this.#showRing(false);
  }

  #moveTabStop(cell) {
    if (this.tabStop) this.tabStop.tabIndex = -1;
    this.tabStop = cell;
    cell.tabIndex = 0;
  }

  #showRing(isShown) {
    this.board.classList.toggle("by-pointer", !isShown);
  }
}

// Creates the `Aim`, and restores the focused cell and scroll position from before a reload.
export function returnToPlace(game, board, viewport, { takesFocus = true } = {}) {
  const key = `place ${board.width} ${board.height}`;
  const place = recall(key);
  const start = place?.game !== game.dataset.game && byId(game.dataset.startCell);
  const cell = start || byId(place?.cell) || cellAt(1, 1);
  const aim = new Aim(board, cell, { showsRing: !cameByPointer && !hasNoKeys, takesFocus });
  if (place) viewport.pan = place.pan;
  if (start) viewport.centre(start);
  addEventListener("pagehide", () => {
    remember(key, { game: game.dataset.game, cell: aim.tabStop.id, pan: viewport.pan });
  });
  return aim;
}
