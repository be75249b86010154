// Changes a live panel in place: its regions, the rows of the standings and its clocks.

import { byId, focusInPlace } from "./elements.js";
import { clockText } from "./game/clock.js";
import { setText } from "./words.js";

// A region whose `data-region` holds the same key as before is left alone.
export function replaceRegions(panel) {
  const focused = document.activeElement.id;
  for (const region of panel.querySelectorAll("[data-region]")) {
    const old = byId(region.id);
    if (old.dataset.region && old.dataset.region === region.dataset.region) continue;
    const unfolded = [...old.querySelectorAll("details[id][open]")];
    old.replaceWith(region);
    for (const { id } of unfolded) byId(id)?.setAttribute("open", "");
  }
  if (document.activeElement === document.body) focusInPlace(byId(focused));
}

// The socket sends one panel to many viewers, so the viewer's own lines are marked here.
export function markOwn(root, number) {
  for (const line of root.querySelectorAll(`[data-number="${number}"]`)) line.classList.add("you");
}

// `lines` holds the viewer's line for each table, by its id. A table of leaders may lack it.
export function addOwnLines(lines, number) {
  for (const [id, html] of Object.entries(lines)) {
    const body = byId(id)?.tBodies[0];
    if (body?.querySelector(`[data-number="${number}"]`)) continue;
    body?.insertAdjacentHTML("beforeend", html);
  }
}

export function showAttendance(root, away, headCount) {
  for (const person of root.querySelectorAll(".people li")) {
    person.classList.toggle("away", away.includes(Number(person.dataset.number)));
  }
  for (const heading of root.querySelectorAll("[data-head-count]")) setText(heading, headCount);
}

// Returns the names of those who have just cleared their boards.
export function showRows(list, rows) {
  const old = new Map([...list.children].map((item) => [Number(item.dataset.number), item]));
  const winners = [];
  rows.forEach(([number, place, name, isAccount, status, percent, hits, figure], position) => {
    const item = old.get(number) ?? byId("row-template").content.firstElementChild.cloneNode(true);
    if (old.delete(number) && status === "won" && !item.matches(".won")) winners.push(name);
    const part = (selector) => item.querySelector(selector);
    item.className = status;
    item.dataset.number = part(".place").dataset.by = number;
    setText(part(".place"), place ?? "");
    setText(part("bdi"), name);
    setText(part(".hits b"), hits);
    setText(part(".figure"), figure);
    part(".account-mark").hidden = !isAccount;
    part(".hits").hidden = !hits;
    part("progress").value = percent;
    if (list.children[position] !== item) list.insertBefore(item, list.children[position] ?? null);
  });
  for (const item of old.values()) item.remove();
  return winners;
}

let timer = null;

// The server says how long is left, so that a device's own clock need not be right.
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
