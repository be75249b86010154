// What a screen reader hears of the room. Only a round's start and end may interrupt a player.

import { byId } from "../elements.js";

const MIN_GAP_MS = 8000;

let announcedAt = -Infinity;
let timer = null;

export function announce(text) {
  clearTimeout(timer);
  announcedAt = performance.now();
  byId("room-announcer").replaceChildren(text);
}

// Removes the last text, which can still be found by browsing. That makes no sound.
export const clearAnnouncement = () => byId("room-announcer").replaceChildren();

// Announces once nothing has been said for a while. A newer text replaces one that is waiting.
export function announceLater(text) {
  clearTimeout(timer);
  timer = setTimeout(
    () => announce(text),
    Math.max(announcedAt + MIN_GAP_MS - performance.now(), 0),
  );
}
