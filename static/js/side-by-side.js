// Plays several boards back by one clock. It knows no rules: each change lists its cells.

import { onSinglePress } from "./double-click-guard.js";
import { byId } from "./elements.js";
import { clockText } from "./game/clock.js";
import { recall } from "./storage.js";
import { drawBoard, fitBoards, styleCrew } from "./watched-boards.js";
import { setText, words } from "./words.js";

const COVERED = "#";
const REVEALED = /[.1-8]/g;
const SECONDS_BY_KEY = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

const { boards, scale, at, length } = JSON.parse(byId("playback").textContent);
const scrubber = byId("scrubber");

class Track {
  constructor(figure, timeline, { endedAt, result }) {
    Object.assign(this, { figure, timeline, endedAt, result });
    this.area = figure.querySelectorAll("[data-state]").length;
    this.#rewind();
  }

  #rewind() {
    Object.assign(this, { cells: Array(this.area).fill(COVERED), authors: [], applied: 0 });
  }

  seek(moment) {
    const due = this.timeline.findLastIndex(([time]) => time <= moment) + 1;
    if (due !== this.applied) this.#draw(due);
    const standing = moment >= this.endedAt ? this.result : `${this.percent ?? 0}%`;
    setText(this.figure.querySelector(".so-far"), standing);
  }

  #draw(due) {
    if (due < this.applied) this.#rewind();
    for (const [, author, cells] of this.timeline.slice(this.applied, due)) {
      Object.assign(this.cells, cells);
      for (const index of Object.keys(cells)) this.authors[index] = author;
    }
    this.applied = due;
    const revealed = this.cells.join("").match(REVEALED) ?? [];
    const past = Math.max(revealed.length - scale.opened, 0);
    this.percent = Math.floor((100 * past) / Math.max(scale.safe - scale.opened, 1));
    drawBoard(this.figure, this.cells, this.authors);
  }
}

const figures = byId("side-by-side").querySelectorAll("figure");
const timelines = [...byId("timelines").children].map((script) => JSON.parse(script.textContent));
const tracks = boards.map((board, index) => new Track(figures[index], timelines[index], board));
let request = null;

function seek(moment) {
  scrubber.value = moment;
  setText(byId("moment"), clockText(moment));
  scrubber.setAttribute("aria-valuetext", clockText(moment));
  for (const track of tracks) track.seek(moment);
}

function stop() {
  cancelAnimationFrame(request);
  request = null;
  byId("toggle").textContent = words.play;
}

function play() {
  let moment = scrubber.valueAsNumber < length ? scrubber.valueAsNumber : 0;
  let last = performance.now();
  const advance = () => {
    const now = performance.now();
    moment = Math.min(moment + (now - last) * byId("speed").value, length);
    last = now;
    seek(moment);
    if (moment < length) request = requestAnimationFrame(advance);
    else stop();
  };
  byId("toggle").textContent = words.pause;
  advance();
}

function jump(moment) {
  stop();
  seek(Math.min(Math.max(moment, 0), length));
}

const toggle = () => (request ? stop() : play());
onSinglePress(byId("toggle"), toggle);
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
scrubber.addEventListener("keydown", (event) => {
  const seconds = SECONDS_BY_KEY[event.key];
  if (event.altKey || event.metaKey || !(seconds || event.key === " ")) return;
  event.preventDefault();
  if (seconds) jump(scrubber.valueAsNumber + 1000 * seconds);
  else if (!event.repeat) toggle();
});
// Enter on the slider or on a name would submit the form, and reload the page.
byId("side-by-side").addEventListener("submit", (event) => event.preventDefault());

// A player sees the board the way round that they played it.
if (recall("turned") === false) byId("side-by-side").classList.add("unturned");
Object.assign(scrubber, { step: 1, max: length });
styleCrew();
fitBoards();
seek(at);
