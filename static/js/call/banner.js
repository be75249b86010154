// The banner that calls a player to their board. The server draws it, and this script places it,
// counts it down and announces it.

import { byId, focusInPlace } from "../elements.js";
import { clockText } from "../game/clock.js";
import { recall, remember } from "../storage.js";
import { wouldLoseWork } from "./page.js";

const MAX_DISMISSED = 10;
const TAP_THROUGH_MS = 700;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const dismissed = recall("calls put away") ?? [];
const announcer = make("p", { id: "call-said", className: "unseen" });
let calls = [];
let shown = null;
let timer = null;
let styled = byId("call-styles") && Promise.resolve();

announcer.setAttribute("aria-live", "assertive");
document.body.append(announcer);

// A tab that was loaded before its player joined has no styles for it yet.
function addStyles(href) {
  return new Promise((resolve) => {
    document.head.append(
      make("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }),
    );
  });
}

// Shows the first of these that has not been dismissed.
export function showCall(latest, styles) {
  calls = latest;
  styled ??= addStyles(styles);
  styled.then(update);
}

function update() {
  const call = calls.find(({ key }) => !dismissed.includes(key));
  if (call && call.key === shown?.key) return;
  const old = byId("call");
  clearTimeout(timer);
  announcer.replaceChildren();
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
  announcer.append(...parts.map(({ textContent }) => make("div", { textContent })));
}

// It comes first in the tab order, after only the link that skips to the content.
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

// Moves the banner to the foot if it covers a board. If it covers one there too, it lets taps
// through for a moment, so that a tap that was meant for a cell does not follow its link.
function keepOffBoard(banner) {
  if (!coversBoard(banner)) return;
  banner.classList.add("at-foot");
  if (!coversBoard(banner)) return;
  banner.classList.replace("at-foot", "lets-taps-through");
  setTimeout(() => banner.classList.remove("lets-taps-through"), TAP_THROUGH_MS);
}

function listenTo(banner) {
  const link = banner.querySelector("a");
  let cameFrom = null;
  const close = () => {
    const hadFocus = banner.contains(document.activeElement);
    dismissed.push(shown.key);
    remember("calls put away", dismissed.slice(-MAX_DISMISSED));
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
