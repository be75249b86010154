// The scripts' messages. The page provides them, translated, so the scripts contain no text.

import { byId } from "./elements.js";

export const words = JSON.parse(byId("words").textContent);

// Fills in a message's placeholders, which are written as in Python: %(name)s.
export function fill(message, values) {
  return message.replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? values[name] : "%"));
}

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
