// Plays a round back on all its boards by one clock. It knows no rules: a frame lists its cells.

import { clockText } from "../game/clock.js";
import { words } from "../words.js";
import { drawBoard, dressCrew, fitBoards } from "../watched-boards.js";

const COVERED = "#";

const byId = (id) => document.getElementById(id);
const scrubber = byId("scrubber");
const boards = JSON.parse(byId("playback").textContent).map((frames, place) => ({
  frames,
  figure: byId("room-boards").children[place],
  shown: -1,
}));
let request = null;

function seek(moment) {
  scrubber.value = moment;
  byId("moment").textContent = clockText(moment);
  scrubber.setAttribute("aria-valuetext", clockText(moment));
  for (const board of boards) {
    const frames = board.frames.filter(([at]) => at <= moment);
    if (frames.length === board.shown) continue;
    board.shown = frames.length;
    const cells = [...board.figure.querySelectorAll("[data-state]")].fill(COVERED);
    const authors = [];
    for (const [, author, changes] of frames) {
      for (const [index, cell] of Object.entries(changes)) {
        cells[index] = cell;
        if (!"MW".includes(cell)) authors[index] = author; // those two are what the end shows
      }
    }
    drawBoard(board.figure, cells, authors);
  }
}

function stop() {
  cancelAnimationFrame(request);
  request = null;
  byId("toggle").textContent = words.play;
}

function play() {
  const end = Number(scrubber.max);
  let moment = scrubber.valueAsNumber < end ? scrubber.valueAsNumber : 0;
  let last = performance.now();
  const advance = () => {
    const now = performance.now();
    moment = Math.min(moment + (now - last) * byId("speed").value, end);
    last = now;
    seek(moment);
    if (moment < end) request = requestAnimationFrame(advance);
    else stop();
  };
  byId("toggle").textContent = words.pause;
  advance();
}

dressCrew();
fitBoards();
// The second half of a double click would pause it again.
byId("toggle")?.addEventListener(
  "click",
  ({ detail }) => detail === 2 || (request ? stop() : play()),
);
scrubber?.addEventListener("input", () => {
  stop();
  seek(scrubber.valueAsNumber);
});
// Its own step is a millisecond, which is too fine for keys.
scrubber?.addEventListener("keydown", (event) => {
  const seconds = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!seconds) return;
  event.preventDefault();
  stop();
  seek(Math.min(Math.max(scrubber.valueAsNumber + 1000 * seconds, 0), Number(scrubber.max)));
});
