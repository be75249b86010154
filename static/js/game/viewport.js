// The board's zoom, scroll position and rotation in its pane. The tab remembers each of them.

import { byId } from "../elements.js";
import { recall, remember } from "../storage.js";
import { areInView, bringIntoView, fitsInView, watchEdges } from "./panning.js";

const [SMALLEST_PX, LARGEST_PX] = [11, 72];
const STEP = 1.2;
const ARROW_PX = 32; // how far an edge's arrow reaches over the board
const SCROLL_SETTLES_MS = 100;

const landscape = matchMedia("(orientation: landscape)");

export class Viewport {
  #knownPan = "0,0"; // the last known position, to tell our own scrolling from the player's
  #scrolledAt = -Infinity;

  constructor(field, { width, height }) {
    Object.assign(this, { field, pane: field.parentElement, shape: `${width} ${height}` });
    // The game's screen lays itself out by the board's shape too.
    for (const element of [field, field.closest(".screen")]) {
      element?.style.setProperty("--columns", width);
      element?.style.setProperty("--rows", height);
    }
    const turn = byId("turn");
    turn?.addEventListener("click", () => this.#turn(turn, !this.isTurned));
    if (turn) this.#turn(turn, recall("turned") ?? false);
    else this.restoreZoom();
    landscape.addEventListener("change", () => this.restoreZoom());
    for (const button of document.querySelectorAll("[data-zoom]")) {
      const factor = button.dataset.zoom === "in" ? STEP : 1 / STEP;
      button.addEventListener("click", () => this.#step(factor));
    }
    this.#listenToPinch();
    document.addEventListener("scroll", (event) => this.#onScroll(event), true);
    watchEdges(this.pane);
  }

  get isTurned() {
    return getComputedStyle(this.field.querySelector(".across")).flexDirection === "column";
  }

  get pan() {
    return [this.pane.scrollLeft, this.pane.scrollTop];
  }

  set pan([left, top]) {
    this.pane.scrollTo(left, top);
    this.#knownPan = `${this.pan}`;
  }

  // Whether the board is still scrolling. A touch then is meant to stop it, not to play.
  isSlidingAt(timeStamp) {
    return timeStamp - this.#scrolledAt < SCROLL_SETTLES_MS;
  }

  keepInView(...cells) {
    bringIntoView(this.pane, cells, Math.max(1.5 * this.#cellSize, ARROW_PX));
    this.#knownPan = `${this.pan}`;
  }

  centre(cell) {
    bringIntoView(this.pane, [cell], Infinity);
    this.#knownPan = `${this.pan}`;
  }

  // Pans only if the cells are not in sight. Of several groups, it takes the first that can fit.
  show(...groups) {
    const cells = groups.find((group) => group.length && fitsInView(this.pane, group));
    if (cells && !areInView(this.pane, cells)) this.keepInView(...cells);
  }

  restoreZoom() {
    this.#setSize(recall("zooms")?.[this.#zoomKey]);
  }

  get #zoomKey() {
    const { cellSize, cellPx } = this.field.dataset;
    return `${this.shape} ${cellSize} ${cellPx} ${landscape.matches} ${this.isTurned}`;
  }

  get #cellSize() {
    const { width, height } = this.field.querySelector(".across i").getBoundingClientRect();
    return this.isTurned ? height : width;
  }

  // With no size, the preferences decide.
  #setSize(size = this.field.dataset.cellPx) {
    this.field.style.setProperty("--cell", size ? `${Number(size)}px` : "");
  }

  // Zooms by one step. Steps snap to the default size, so that the player can get back to it.
  #step(factor) {
    const [now, pan] = [this.#cellSize, this.pan];
    this.#setSize();
    const usual = this.#cellSize;
    this.#setSize(now);
    this.pan = pan;
    // Snap also when the step would end just short of the default size.
    const meetsUsual = (now - usual) * (now * factor ** 1.25 - usual) < 0;
    this.#zoom(meetsUsual ? usual : now * factor);
    if (meetsUsual) this.#keepZoom(undefined);
  }

  // Zooms around the point (x, y) of the pane.
  #zoom(wanted, x = this.pane.clientWidth / 2, y = this.pane.clientHeight / 2) {
    const size = Math.round(Math.max(SMALLEST_PX, Math.min(wanted, LARGEST_PX)));
    const [scale, [left, top]] = [size / this.#cellSize, this.pan];
    this.#keepZoom(size);
    this.pan = [(left + x) * scale - x, (top + y) * scale - y];
  }

  #keepZoom(size) {
    this.#setSize(size);
    remember("zooms", { ...recall("zooms"), [this.#zoomKey]: size });
  }

  #turn(button, isTurned) {
    const [before, [left, top]] = [this.#cellSize, this.pan];
    this.field.classList.toggle("turned", isTurned);
    button.setAttribute("aria-pressed", isTurned);
    remember("turned", isTurned);
    this.restoreZoom();
    this.pan = [top, left].map((distance) => (distance * this.#cellSize) / before);
  }

  #onScroll({ target, timeStamp }) {
    const isByPlayer = target === this.pane && `${this.pan}` !== this.#knownPan;
    if (target !== document && !isByPlayer) return;
    this.#knownPan = `${this.pan}`;
    this.#scrolledAt = timeStamp;
  }

  #listenToPinch() {
    const { pane } = this;
    let pinch = null;
    const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    const startOrEnd = ({ touches }) => {
      pinch = touches.length === 2 ? { spread: spread(touches), size: this.#cellSize } : null;
    };
    pane.addEventListener("touchstart", startOrEnd, { passive: true });
    pane.addEventListener("touchend", startOrEnd);
    pane.addEventListener("touchmove", (event) => {
      if (!pinch || event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      const [[a, b], { left, top }] = [event.touches, pane.getBoundingClientRect()];
      const size = (pinch.size * spread(event.touches)) / pinch.spread;
      this.#zoom(size, (a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top);
    });
  }
}
