// Shows the explanation of a move in the replay, beside the board and on it.

import { byId } from "./elements.js";
import { lightCells } from "./game/highlights.js";
import { words } from "./words.js";

const DEBOUNCE_MS = 120; // so that dragging the scrubber past a move fetches nothing

const card = byId("turning-point");
const fetched = new Map();
let wanted; // the number of the move, once the page has chosen one
let timer = null;

function show(html) {
  card.innerHTML = html;
  card.hidden = !html;
  card.parentElement.scrollTop = 0; // on a phone, a long explanation scrolls in its box
  lightCells(card.firstElementChild?.dataset.cells);
}

async function fetchAndShow(number) {
  const reply = await fetch(`${card.dataset.url}?move=${number}`).catch(() => null);
  if (reply?.ok) fetched.set(number, await reply.text());
  if (number !== wanted) return;
  if (reply?.ok) return show(fetched.get(number));
  card.textContent = words.noWhy;
  card.hidden = false;
}

// With no number, there is nothing to explain.
export function explain(number, isBeforeMove) {
  // The page comes with the explanation of the move at which it opens.
  if (wanted === undefined && !card.hidden) fetched.set(number, card.innerHTML);
  wanted = number;
  card.classList.toggle("on-board", Boolean(isBeforeMove));
  clearTimeout(timer);
  show((number && fetched.get(number)) || "");
  if (number && !fetched.has(number)) timer = setTimeout(fetchAndShow, DEBOUNCE_MS, number);
}
