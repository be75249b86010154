// Plays back the frames that the server worked out. It knows no rules: a frame lists its cells.

import { onSinglePress } from "./double-click-guard.js";
import { drawCell } from "./draw.js";
import { byId } from "./elements.js";
import { clockText } from "./game/clock.js";
import { listenToNamedCells } from "./game/highlights.js";
import { bringIntoView, watchEdges } from "./game/panning.js";
import { explain } from "./move-explanation.js";
import { fill, words } from "./words.js";

const frames = JSON.parse(byId("frames").textContent);
const cells = [...byId("board").querySelectorAll("[data-state]")];
const scrubber = byId("scrubber");
const pane = document.querySelector(".window");
const show = (cell) => bringIntoView(pane, [cell], 3 * cell.offsetWidth);

let shown = 0;
let isAhead = false; // whether the highlighted move is the next one, not the last one
let timer = null;

function seek(move, { pointAhead = false } = {}) {
  shown = Math.max(0, Math.min(move, frames.length));
  const states = cells.map(() => "covered");
  for (const frame of frames.slice(0, shown)) {
    for (const [index, state] of frame.changes) states[index] = state;
  }
  for (const [index, state] of states.entries()) drawCell(cells[index], state);

  const frame = frames[pointAhead ? shown : shown - 1];
  document.querySelector(".current")?.classList.remove("current");
  if (frame) byId(frame.cell).classList.add("current");
  if (frame) show(byId(frame.cell));
  const caption = [
    fill(words.position, { number: shown, total: frames.length }),
    // A line that nobody played has its name in place of a time.
    byId("caption").dataset.line ?? clockText(frames[shown - 1]?.at ?? 0),
    frame?.by,
    frame && (pointAhead ? fill(words.next, { move: frame.text }) : frame.text),
    frame?.verdict,
    frame?.ruling,
  ].filter(Boolean);
  byId("caption").textContent = caption.join(" · ");
  scrubber.value = shown;
  scrubber.setAttribute("aria-valuetext", caption.join(", "));
  isAhead = pointAhead;
  explain(frame?.hasWhy && !timer ? frames.indexOf(frame) + 1 : null, isAhead);
  if (byId("from-move")) byId("from-move").value = pointAhead ? shown : Math.max(shown - 1, 0);
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = null;
  byId("toggle").textContent = playing ? words.pause : words.play;
  byId("caption").setAttribute("aria-live", playing ? "off" : "polite");
}

// Each move is scheduled from the start of playback, so that timers' delays do not add up.
function playFrom(due) {
  if (shown === frames.length) return jump(shown);
  const gap = frames[shown].at - (frames[shown - 1]?.at ?? 0);
  const next = due + gap / byId("speed").value;
  timer = setTimeout(() => {
    seek(shown + 1);
    playFrom(next);
  }, next - performance.now());
}

function play() {
  setPlaying(true);
  seek(shown === frames.length ? 0 : shown);
  explain(null);
  playFrom(performance.now());
}

function jump(move, options) {
  setPlaying(false);
  seek(move, options);
}

// Lights the place that a link names, if any. It stays lit while its moves are played.
function lightPlace({ place, note = "" } = {}) {
  const lit = new Set(place?.split(" ").map(byId));
  for (const cell of cells) cell.toggleAttribute("data-in-place", lit.has(cell));
  if (byId("place-note")) byId("place-note").textContent = note;
  if (lit.size) bringIntoView(pane, [...lit], cells[0].offsetWidth);
}

const toggle = () => (timer ? jump(shown) : play());
onSinglePress(byId("toggle"), toggle);
byId("back").addEventListener("click", () => jump(shown - 1));
byId("forward").addEventListener("click", () => jump(shown + 1));
byId("speed").addEventListener("change", () => timer && play());
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
scrubber.addEventListener("pointerdown", () => lightPlace());

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-seek]");
  if (!link) return;
  event.preventDefault();
  jump(Number(link.dataset.seek), { pointAhead: true });
  lightPlace(link.dataset);
  scrubber.focus(); // focus can scroll the page, so do it before scrolling
  byId("replay").scrollIntoView();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && !event.target.closest("button, a, select, summary")) {
    event.preventDefault();
    toggle();
  }
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.target.closest("input, select, .window")) jump(shown + step);
});

// Put the move in the URL, so that Back from practice returns to it.
byId("from-move")?.form.addEventListener("submit", () => {
  setPlaying(false);
  history.replaceState(null, "", `?move=${shown}${isAhead ? "&ahead=on" : ""}`);
});

listenToNamedCells(show);
watchEdges(pane);
seek(scrubber.valueAsNumber, { pointAhead: "ahead" in scrubber.dataset });
