// What the player is doing on this page, judged by signs that any page can show.

import { byId } from "../elements.js";

const NAVIGATION_MS = 5000;
const UNFINISHED = ["ready", "playing", "paused"];
const TYPED_IN = `textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=range],
  [type=file], [type=submit], [type=button])`;
const REFUSED_FORM = ".errors, .errorlist, [aria-invalid=true]";

const game = () => byId("game");
let navigatedAt = -Infinity;

addEventListener("beforeunload", ({ isTrusted }) => {
  if (isTrusted) navigatedAt = performance.now();
});
addEventListener("pageshow", () => (navigatedAt = -Infinity));

// Leaving now would cancel a form or a link that is on its way.
export const isNavigating = () => performance.now() - navigatedAt < NAVIGATION_MS;

export const isAt = (link) => [location.pathname, game()?.dataset.url].includes(link);

export function answers(topic) {
  return Boolean(document.querySelector(`[data-answers-calls~="${CSS.escape(topic)}"]`));
}

function isChanged(field) {
  if (field.matches(TYPED_IN)) return field.value !== field.defaultValue;
  // A replay's controls hold nothing to send, and a switch that posts itself has sent it.
  if (!field.name || !field.form) return false;
  if (field.closest("#side-by-side, fieldset[hx-post]")) return false;
  if (field.type === "file") return field.files.length > 0;
  if (!field.options) return field.checked !== field.defaultChecked;
  const options = [...field.options];
  const hasDefault = field.multiple || options.some((option) => option.defaultSelected);
  if (!hasDefault) return field.selectedIndex > 0;
  return options.some((option) => option.selected !== option.defaultSelected);
}

// A page that is uploading would ask before it is left. A game's would take this for leaving.
function objectsToLeaving() {
  return !game() && !dispatchEvent(new Event("beforeunload", { cancelable: true }));
}

// Whether the board needs a tab of its own. A game does not count, since its moves are stored.
export function wouldLoseWork() {
  return (
    Boolean(document.querySelector(`[data-stays], #exercise, ${REFUSED_FORM}`)) ||
    [...document.querySelectorAll("input, select, textarea")].some(isChanged) ||
    objectsToLeaving()
  );
}

export function mustStay() {
  const focused = document.activeElement;
  const isAboutToType = focused?.matches(TYPED_IN) && !focused.autofocus && !focused.readOnly;
  const isBlank = game()?.querySelector("[data-waiting]"); // a board that is no game yet
  const isPlaying = UNFINISHED.includes(game()?.dataset.status) && !isBlank;
  return isAboutToType || isPlaying || wouldLoseWork();
}
