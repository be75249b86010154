// The error line under the board. Each source sets and clears its own message.

import { byId } from "../elements.js";

const element = byId("notice");
const messages = { refusal: element.textContent, moves: "", menu: "", kept: "", risks: "" };

export function notify(source, text) {
  messages[source] = text;
  const shown = [
    messages.refusal,
    messages.moves || messages.risks,
    messages.menu || messages.kept,
  ];
  const whole = shown.filter(Boolean).join(" ");
  if (element.textContent !== whole) element.textContent = whole;
  const offer = byId("ordinary");
  if (offer && !messages.refusal) offer.hidden = true;
}

// The server's own words for a refusal, if there was a reply and it has any.
export function reasonOf(reply) {
  return reply?.headers.get("Content-Type")?.startsWith("text/plain") ? reply.text() : null;
}
