// The counters above the board, drawn from the figures that the server put on the game.

import { byId } from "../elements.js";
import { fill, setText, words } from "../words.js";
import { Clock } from "./clock.js";

const clock = new Clock(byId("clock"));

export function showMinesLeft(count) {
  setText(byId("mines-left"), count);
}

export function showCounters({ ms, status, health, wins }) {
  clock.set(Number(ms), status === "playing");
  if (wins) setText(byId("wins"), wins);
  const hearts = [...byId("health").children];
  hearts.forEach((heart, place) => {
    heart.classList.toggle("spent", place >= health);
  });
  byId("health").setAttribute("aria-label", fill(words.health, { health, full: hearts.length }));
}
