// Whether the player is busy on this page, judged from markup that any page can have.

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

// While a form or a link is loading, going to the board would cancel it.
export const isNavigating = () => performance.now() - navigatedAt < NAVIGATION_MS;

export const isAt = (link) => [location.pathname, game()?.dataset.url].includes(link);

export function handlesTopic(topic) {
  return Boolean(document.querySelector(`[data-answers-calls~="${CSS.escape(topic)}"]`));
}

function isChanged(field) {
  if (field.matches(TYPED_IN)) return field.value !== field.defaultValue;
  // A replay's controls, and switches that post themselves, hold no unsaved work.
  if (!field.name || !field.form) return false;
  if (field.closest("#side-by-side, fieldset[hx-post]")) return false;
  if (field.type === "file") return field.files.length > 0;
  if (!field.options) return field.checked !== field.defaultChecked;
  const options = [...field.options];
  const hasDefault = field.multiple || options.some((option) => option.defaultSelected);
  if (!hasDefault) return field.selectedIndex > 0;
  return options.some((option) => option.selected !== option.defaultSelected);
}

// An uploading page cancels `beforeunload`. A game's page is not asked, as it acts on the event.
function warnsBeforeLeaving() {
  return !game() && !dispatchEvent(new Event("beforeunload", { cancelable: true }));
}

// If so, the board opens in a new tab. A game does not count, since its moves are stored.
export function wouldLoseWork() {
  return (
    Boolean(document.querySelector(`[data-stays], #exercise, ${REFUSED_FORM}`)) ||
    [...document.querySelectorAll("input, select, textarea")].some(isChanged) ||
    warnsBeforeLeaving()
  );
}

export function mustStay() {
  const focused = document.activeElement;
  const isAboutToType = focused?.matches(TYPED_IN) && !focused.autofocus && !focused.readOnly;
  const isBlank = game()?.querySelector("[data-waiting]"); // the blank board shown before a round
  const isPlaying = UNFINISHED.includes(game()?.dataset.status) && !isBlank;
  return isAboutToType || isPlaying || wouldLoseWork();
}
