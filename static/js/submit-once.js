// Sends a double-clicked form only once. A second request would make the browser discard the first
// response, which may set a new session, and show the second one's error instead.

const LONGEST_PAGE_LOAD_MS = 5000;

let sent = null;

// Listens on the window, to run after any script that sends the form itself.
addEventListener("submit", (event) => {
  const form = event.target;
  const method = event.submitter?.formMethod || form.getAttribute("method");
  if (event.defaultPrevented || method !== "post") return;
  // Forms are compared by action, because a live panel can replace one with an identical copy.
  const address = form.getAttribute("action");
  const isAccidentalRepeat =
    sent?.address === address && Date.now() - sent.at < LONGEST_PAGE_LOAD_MS;
  if (isAccidentalRepeat) event.preventDefault();
  else sent = { address, at: Date.now() };
});

// The Back button can bring a page back as it was left.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) sent = null;
});
