// The front page is the game's page with a blank board, and a welcome in place of the side. The
// first reveal makes a game, and the page goes on as that game's. The board stays where it is.

const welcome = document.getElementById("welcome");

export const isAtFront = () => Boolean(welcome?.isConnected);

// The size, rules and start of the game to be made.
export const chosenTerms = () => Object.fromEntries(new FormData(document.getElementById("play")));

// No cell has the focus until the visitor goes there. `notice` says why they were sent back.
export function enterFront(notice) {
  document.activeElement.blur();
  const element = document.getElementById("front-notice");
  Object.assign(element, { textContent: notice, hidden: !notice });
  welcome.querySelector("[role=switch]").addEventListener("change", keepSwitchInLinks);
}

function keepSwitchInLinks({ target }) {
  for (const link of welcome.querySelectorAll(".segments a")) {
    const query = new URLSearchParams(link.search);
    query.set("start", target.checked ? "no-guess" : "opening");
    link.search = query;
  }
}

export function leaveFront() {
  // Without the page's lower part, the browser would scroll back to the top, board and all.
  if (scrollY > 0) keepScrollUntilTop();
  welcome.remove();
  history.pushState(null, ""); // it gets the game's address when there is one
}

// The front page and its game are two entries of the history, but one document.
export function listenToHistory(game) {
  const front = location.pathname;
  addEventListener("popstate", () => {
    if (location.pathname !== (isAtFront() ? front : game.dataset.url)) location.reload();
  });
}

function keepScrollUntilTop() {
  const { style } = document.documentElement;
  Object.assign(style, { overflowY: "auto", paddingBottom: `${Math.ceil(scrollY)}px` });
  addEventListener("scroll", () => {
    if (scrollY <= 0) Object.assign(style, { overflowY: "", paddingBottom: "" });
  });
}
