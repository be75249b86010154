// Each request opens a room, so a second tap sends none while the first is on its way.

const LONGEST_PAGE_LOAD_MS = 5000;

let sentAt = 0;

document.querySelector("[data-opens-room]").addEventListener("submit", (event) => {
  if (Date.now() - sentAt < LONGEST_PAGE_LOAD_MS) event.preventDefault();
  else sentAt = Date.now();
});

// The Back button can bring this page back as it was left.
addEventListener("pageshow", () => (sentAt = 0));
