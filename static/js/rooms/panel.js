// Changes the room's panel in place: its regions, the rows of the standings and its clocks.

import { clockText } from "../game/clock.js";
import { fill, setText, words } from "../words.js";

const byId = (id) => document.getElementById(id);

export function replaceRegions(regions) {
  const focused = document.activeElement.id;
  for (const region of regions) {
    const old = byId(region.id);
    if (!old.dataset.key || old.dataset.key !== region.dataset.key) old.replaceWith(region);
  }
  if (document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
}

// One panel serves everyone, so it does not say who is looking.
export function markOwn({ you, play }, place) {
  for (const line of document.querySelectorAll(`#room [data-number="${you}"]`)) {
    line.classList.add("you");
  }
  const ownPlace = document.querySelector("[data-own-place]");
  if (ownPlace && place) setText(ownPlace, fill(words.ownPlace, { place }));
  byId("to-own-game")?.setAttribute("href", play);
}

// Returns the names of those who have just cleared their boards.
export function showRows(rows) {
  const list = byId("room-rows");
  const old = new Map([...list.children].map((item) => [Number(item.dataset.number), item]));
  const winners = [];
  rows.forEach(([number, place, name, isGuest, status, percent, hits, figure], position) => {
    const item = old.get(number) ?? byId("row-pattern").content.firstElementChild.cloneNode(true);
    if (old.delete(number) && status === "won" && !item.matches(".won")) winners.push(name);
    const part = (selector) => item.querySelector(selector);
    item.className = status;
    item.dataset.number = part(".place").dataset.by = number;
    setText(part(".place"), place ?? "");
    setText(part("bdi"), name);
    setText(part(".hits b"), hits);
    setText(part(".figure"), figure);
    part(".guest").hidden = !isGuest;
    part(".hits").hidden = !hits;
    part("progress").value = percent;
    if (list.children[position] !== item) list.insertBefore(item, list.children[position] ?? null);
  });
  for (const item of old.values()) item.remove();
  return winners;
}

let timer = null;

// The server says how long is left, so that a phone whose own clock is wrong counts rightly.
export function countDown({ status, msLeft }) {
  const end = performance.now() + Number(msLeft);
  const isBeforeStart = status === "countdown";
  const tick = () => {
    const left = Math.max(end - performance.now(), 0);
    const seconds = Math.ceil(left / 1000);
    const display = document.querySelector(isBeforeStart ? "[data-count]" : "[data-time-left]");
    if (display) setText(display, isBeforeStart ? seconds || 1 : clockText(1000 * seconds));
    if (left) timer = setTimeout(tick, (left % 1000) + 1);
  };
  clearTimeout(timer);
  if (!Number.isNaN(end)) tick();
}
