// The scripts' messages. The page provides them, translated, so the scripts contain no text.

import { byId } from "./elements.js";

export const words = JSON.parse(byId("words").textContent);

// Messages are split only once, because revealing an opening fills one in for each cell's label.
const splitMessages = new Map();

// Fills in a message's placeholders, which are written as in Python: %(name)s, and %% for a %.
export function fill(message, values) {
  if (!splitMessages.has(message)) splitMessages.set(message, message.split(/%\((\w+)\)s|%%/));
  // Text and names alternate. The split gives no name for %%.
  const valueFor = (name) => (name ? values[name] : "%");
  const append = (text, piece, place) => text + (place % 2 ? valueFor(piece) : piece);
  return splitMessages.get(message).reduce(append);
}

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
