// A lesson's moves go to the server one at a time, each with the cells that the last one led to.

import { byId } from "../elements.js";
import { listenToMoves } from "./playing.js";
import { ask, followCoach, table } from "./table.js";

let sending = Promise.resolve();

function send(values) {
  sending = sending.then(async () => {
    if (table.dataset.status === "playing" && (await ask(values))) followCoach();
  });
}

listenToMoves(({ text }) => send({ moves: text }));
byId("hint-button").addEventListener("click", (event) => {
  event.preventDefault();
  send({ hint: "" });
});
