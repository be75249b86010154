// An upload stops when its page is left, and iOS never fires `beforeunload`. So the page's own links
// and forms ask first, and the progress is kept in storage for the next visit to tell of a stop.

import { words } from "../words.js";

const KEY = "unfinished-upload";
const OTHER_TABS_ANSWER_WITHIN_MS = 500;

let isSending = false;
let hasAgreed = false; // to leave, so that the browser need not ask again

// Storage can be turned off, and then nothing is told.
function store(progress) {
  try {
    if (progress) localStorage.setItem(KEY, JSON.stringify(progress));
    else localStorage.removeItem(KEY);
  } catch {}
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

// `progress` has `done` and `total`, and is null once the upload has ended.
export function noteProgress(progress) {
  isSending = Boolean(progress);
  hasAgreed = false;
  store(progress);
}

function askFirst(event) {
  if (!isSending || event.defaultPrevented) return;
  hasAgreed = confirm(words.leave);
  if (!hasAgreed) event.preventDefault();
}

// Calls `tell` with the progress of an earlier upload that no tab is sending any more.
export function watchForStops(tell) {
  document.addEventListener("submit", askFirst);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([target], [href^='#'])");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) askFirst(event);
  });
  addEventListener("beforeunload", (event) => isSending && !hasAgreed && event.preventDefault());

  const hasRecord = Boolean(stored());
  const tabs = new BroadcastChannel(KEY);
  const timer = setTimeout(() => {
    const stopped = hasRecord && !isSending && stored();
    if (!stopped) return;
    store(null);
    tell(stopped);
  }, OTHER_TABS_ANSWER_WITHIN_MS);
  tabs.onmessage = ({ data }) => {
    if (data === "sending") clearTimeout(timer);
    else if (isSending) tabs.postMessage("sending");
  };
  tabs.postMessage("anyone?");
}
