// Leaving the page stops an upload, and iOS never fires `beforeunload`. So the page's own links and
// forms ask first, and the progress is stored so that the next visit can report an interruption.

import { recall, remember } from "../storage.js";
import { words } from "../words.js";

const KEY = "unfinished-upload";
const OTHER_TABS_ANSWER_WITHIN_MS = 500;

let isSending = false;
let hasAgreed = false; // the player confirmed leaving, so the browser need not ask again

const store = (progress) => remember(KEY, progress, "localStorage");
const stored = () => recall(KEY, "localStorage");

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
