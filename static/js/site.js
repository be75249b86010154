// Small enhancements for every page. Each page works without them.

import { csrfToken } from "./csrf.js";
import { byId } from "./elements.js";
import "./double-click-guard.js";
import { recall, remember } from "./storage.js";

document.addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field && csrfToken()) field.value = csrfToken();
  // Saving a cell size in the preferences resets the zoom, which would otherwise override it.
  if (target.elements.cell_size) remember("zooms", null);
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = byId(button.dataset.copy);
  const { copied, selected } = button.dataset;
  source.select();
  try {
    await navigator.clipboard.writeText(source.value);
    button.textContent = copied;
  } catch {
    // Plain HTTP has no clipboard API.
    button.textContent = document.execCommand("copy") ? copied : selected;
  }
});

addEventListener(
  "keydown",
  (event) => {
    const menu = event.key === "Escape" && document.querySelector(".dropdown[open]");
    if (!menu) return;
    event.stopPropagation();
    menu.open = false;
    menu.firstElementChild.focus();
  },
  true,
);

if (document.querySelector("time")) {
  import("./times.js").then(({ localiseTimes }) => localiseTimes(document));
}

// A page that was loaded before its player joined a room lacks the script for calls. Load it when
// another tab announces a joining, or when the Back button returns to this page.
const listenForCalls = () => import("./call/main.js");
new BroadcastChannel("calls").onmessage = listenForCalls;
addEventListener("pageshow", ({ persisted }) => {
  const isOld = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isOld && recall("joined")) listenForCalls();
});
