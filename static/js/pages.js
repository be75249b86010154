// Loaded by every page except the game's, which sends its forms itself.

import { byId } from "./elements.js";
import "./submit-once.js";

// Service workers exist only on HTTPS and localhost.
const { worker, edition } = document.querySelector("[data-worker]").dataset;
navigator.serviceWorker?.register(worker, { scope: "/" }).catch(() => {});
navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(edition));

// `standalone` exists only in Apple's browsers, where an installed app has separate cookies.
if ("standalone" in navigator) {
  const advice = byId(navigator.standalone ? "in-app" : "before-installing");
  advice?.removeAttribute("hidden");
}
