// For every page but a game's, which sends its forms itself and has no bytes to spare.

import { byId } from "./elements.js";
import "./once.js";

// Only a site on HTTPS, or on this machine, can have a worker.
const { worker, edition } = document.querySelector("[data-worker]").dataset;
navigator.serviceWorker?.register(worker, { scope: "/" }).catch(() => {});
navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(edition));

// Only Apple's browsers have this, and only they give the installed app cookies of its own.
if ("standalone" in navigator) {
  const advice = byId(navigator.standalone ? "in-app" : "before-installing");
  advice?.removeAttribute("hidden");
}
