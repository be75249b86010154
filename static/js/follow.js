// Keeps lists of games up to date. When the socket reports a change to a game, the page is fetched
// again, and the game's element (marked `data-follows`) is replaced, or removed if it is gone.

import { focusInPlace } from "./elements.js";
import { socketFor } from "./socket.js";
import { localiseTimes } from "./times.js";

const BETWEEN_FETCHES_MS = 1000;

const followed = () => [...document.querySelectorAll("[data-follows]")];
const inside = (page, game) => page.querySelector(`[data-follows="${game}"]`);
const changed = new Set();
const refused = new Set(); // games that the socket refused, until the next fetch of the page
let isFetching = false;

function replace(old, fresh) {
  const controls = (element) => [
    ...element.querySelectorAll("a, button, [type=checkbox], [tabindex]"),
  ];
  const focused = controls(old).indexOf(document.activeElement);
  if (!fresh) return old.remove();
  localiseTimes(fresh);
  if (old.querySelector(":checked")) fresh.querySelector("[type=checkbox]").checked = true;
  old.replaceWith(fresh);
  focusInPlace(controls(fresh)[focused]);
}

async function refresh() {
  if (isFetching || !changed.size || document.hidden) return;
  const games = [...changed];
  changed.clear();
  isFetching = true;
  try {
    const reply = await fetch(location.href);
    if (!reply.ok && reply.status !== 404) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const game of games.filter((game) => inside(document, game))) {
      replace(inside(document, game), inside(page, game));
    }
    if (games.filter((game) => refused.delete(game)).length) line.check();
  } catch {
    for (const game of games) changed.add(game);
  }
  setTimeout(() => {
    isFetching = false;
    refresh();
  }, BETWEEN_FETCHES_MS);
}

function hear(_html, { game, version, refused: status }) {
  if (!status && inside(document, game)?.dataset.version === version) return;
  if (status) {
    refused.add(game);
    line.drop(); // another tab may have signed in, and the socket has the old cookies
  }
  changed.add(game);
  refresh();
}

function following() {
  const messages = followed().map(({ dataset }) => ({ ...dataset, game: dataset.follows }));
  return messages.filter(({ game }) => !refused.has(game));
}

const { liveUrl } = document.querySelector("[data-live-url]").dataset;
const line = followed().length ? socketFor(liveUrl, { following, hear }) : null;
document.addEventListener("visibilitychange", refresh);
