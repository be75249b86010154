// The call on the screen. The server draws it; this counts down, places it and announces it.

import { byId, focusInPlace } from "../elements.js";
import { clockText } from "../game/clock.js";
import { recall, remember } from "../memory.js";
import { wouldLoseWork } from "./page.js";

const MOST_PUT_AWAY = 10;
const UNMEANT_TAP_MS = 700;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const putAway = recall("calls put away") ?? [];
const said = make("p", { id: "call-said", className: "unseen" });
let wanted = [];
let shown = null;
let timer = null;
let styled = byId("call-styles") && Promise.resolve();

said.setAttribute("aria-live", "assertive");
document.body.append(said);

// A tab that was loaded before its player joined has no styles for it yet.
function addStyles(href) {
  return new Promise((resolve) => {
    document.head.append(
      make("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }),
    );
  });
}

// Shows the first of these that has not been put away.
export function showCall(calls, styles) {
  wanted = calls;
  styled ??= addStyles(styles);
  styled.then(update);
}

function update() {
  const call = wanted.find(({ key }) => !putAway.includes(key));
  if (call && call.key === shown?.key) return;
  const old = byId("call");
  clearTimeout(timer);
  said.replaceChildren();
  shown = call;
  const banner = call && old?.dataset.key === call.key ? old : call?.element;
  if (banner !== old) old?.remove();
  if (!banner) return;
  banner.id = "call";
  if (!banner.isConnected) insert(banner);
  countDown(banner, call.startsAt);
  keepOffBoard(banner);
  listenTo(banner);
  const parts = [...banner.querySelectorAll("p > :not([hidden]), a")];
  said.append(...parts.map(({ textContent }) => make("div", { textContent })));
}

// First for the keyboard, but for the link that skips to the content.
function insert(banner) {
  const skip = document.querySelector(".skip, .skip-to-content-link");
  if (skip) skip.after(banner);
  else document.body.prepend(banner);
}

function countDown(banner, startsAt) {
  const before = banner.querySelector("[data-before-start]");
  if (!before) return;
  const left = startsAt - performance.now();
  const seconds = Math.ceil(left / 1000);
  before.hidden = left <= 0;
  banner.querySelector("[data-after-start]").hidden = left > 0;
  if (left <= 0) return;
  before.querySelector("b").textContent = seconds < 60 ? seconds : clockText(1000 * seconds);
  timer = setTimeout(() => countDown(banner, startsAt), (left % 1000) + 1);
}

function coversBoard(banner) {
  const board = byId("board");
  if (!board) return false;
  const [a, b] = [banner, board.closest(".window") ?? board].map((e) => e.getBoundingClientRect());
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// A page that scrolls can have its board anywhere. Where that fills the screen, a finger that is
// already on its way still gets its cell.
function keepOffBoard(banner) {
  if (!coversBoard(banner)) return;
  banner.classList.add("at-foot");
  if (!coversBoard(banner)) return;
  banner.classList.replace("at-foot", "lets-taps-through");
  setTimeout(() => banner.classList.remove("lets-taps-through"), UNMEANT_TAP_MS);
}

function listenTo(banner) {
  const link = banner.querySelector("a");
  let cameFrom = null;
  const close = () => {
    const hadFocus = banner.contains(document.activeElement);
    putAway.push(shown.key);
    remember("calls put away", putAway.slice(-MOST_PUT_AWAY));
    update();
    if (hadFocus) focusInPlace(cameFrom);
  };
  link.addEventListener("click", (event) => {
    link.target = wouldLoseWork() ? shown.key : ""; // by name, so that a double tap opens one tab
    if (link.target) event.stopPropagation(); // or a game's page might follow the link itself
  });
  banner.addEventListener("focusin", ({ relatedTarget }) => {
    if (!banner.contains(relatedTarget)) cameFrom = relatedTarget;
  });
  banner.querySelector("button").addEventListener("click", (event) => {
    event.preventDefault();
    close();
  });
  banner.addEventListener("keydown", ({ key }) => key === "Escape" && close());
}
