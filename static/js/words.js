// The scripts' messages. The page provides them, translated, so the scripts contain no text.

import { byId } from "./elements.js";

export const words = JSON.parse(byId("words").textContent);

// Each message as text, a placeholder's name, text and so on. An opening fills one for every cell.
const pieces = new Map();

// Fills in a message's placeholders, which are written as in Python: %(name)s, and %% for a %.
export function fill(message, values) {
  if (!pieces.has(message)) pieces.set(message, message.split(/%\((\w+)\)s|%%/));
  return pieces
    .get(message)
    .reduce((text, piece, place) => text + (place % 2 ? (piece ? values[piece] : "%") : piece));
}

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
