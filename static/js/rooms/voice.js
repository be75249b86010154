// What a screen reader hears of the room. Only a round's start and end may interrupt a player.

import { byId } from "../elements.js";

const CALM_MS = 8000;

let saidAt = -Infinity;
let timer = null;

export function announce(text) {
  clearTimeout(timer);
  saidAt = performance.now();
  byId("room-said").replaceChildren(text);
}

// It waits for a quiet moment, and gives way to anything newer.
export function mention(text) {
  clearTimeout(timer);
  timer = setTimeout(() => announce(text), Math.max(saidAt + CALM_MS - performance.now(), 0));
}
