// Sends a lesson's moves one at a time, since each request carries the state from the last reply.

import { byId } from "../elements.js";
import { ask, exercise, followCoach } from "./exercise.js";
import { listenToMoves } from "./playing.js";

let sending = Promise.resolve();

function send(values) {
  sending = sending.then(async () => {
    if (exercise.dataset.status === "playing" && (await ask(values))) followCoach();
  });
}

listenToMoves(({ text }) => send({ moves: text }));
byId("hint-button").addEventListener("click", (event) => {
  event.preventDefault();
  send({ hint: "" });
});
