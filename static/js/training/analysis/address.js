// The position in the page's address, so that it can be bookmarked and passed on.

const LONGEST_QUERY = 4000; // proxies refuse much more, but are never sent the fragment

export const fragmentText = () => new URLSearchParams(location.hash.slice(1)).get("text");
export const addressText = () => fragmentText() ?? new URLSearchParams(location.search).get("text");

let previous = null;

// What the address held before its last change. A reload that began just before it asks for that.
export const previousAddressText = () => previous;
export const wasReloaded = () => performance.getEntriesByType("navigation")[0]?.type === "reload";

export function keepInAddress(text) {
  const short = text.replaceAll("#", "H"); // H also means covered, and # would become %23
  if (short === addressText()) return;
  previous = addressText();
  const query = `${new URLSearchParams({ text: short })}`;
  const sign = query.length < LONGEST_QUERY ? "?" : "#";
  history.replaceState(null, "", location.pathname + sign + query);
}

// Drop the position from the masthead's `next` links. They would lead back to the position that the
// page was loaded with, whereas the bare URL restores the latest one.
export function returnToLatest() {
  for (const link of document.querySelectorAll(".masthead a[href*='?next=']")) {
    link.search = new URLSearchParams({ next: location.pathname });
  }
}
