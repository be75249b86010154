// The front page is the game's page with a blank board and a welcome panel. The first reveal
// creates a game, and the same document becomes that game's page, without moving the board.

import { byId } from "../elements.js";

const welcome = byId("welcome");

export const isAtFront = () => Boolean(welcome?.isConnected);

// The new game's settings. The random key stops a repeated request from creating a second game.
export function chosenTerms() {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  return { ...Object.fromEntries(new FormData(byId("play"))), key };
}

// `notice` says why the visitor was sent back here.
export function enterFront(notice) {
  const element = byId("front-notice");
  Object.assign(element, { textContent: notice, hidden: !notice });
  welcome.querySelector(".board-kind").addEventListener("change", keepChoiceInAddresses);
}

// So that the choice lasts through a reload, and through choosing another size.
function keepChoiceInAddresses({ target }) {
  const withChoice = (address) => {
    const url = new URL(address);
    url.searchParams.set(target.name, target.value);
    return url;
  };
  for (const link of welcome.querySelectorAll(".segments a")) link.href = withChoice(link.href);
  history.replaceState(history.state, "", withChoice(location.href));
}

export function leaveFront() {
  // Removing the welcome shortens the page, which would scroll it and so move the board.
  if (scrollY > 0) keepScrollUntilTop();
  welcome.remove();
  document.documentElement.classList.remove("at-front");
  history.pushState(null, ""); // it gets the game's address when there is one
}

// The front page and its game are two entries of the history, but one document.
export function listenToHistory(game) {
  const front = document.querySelector(".brand").pathname;
  const check = () => {
    if (location.pathname !== (isAtFront() ? front : game.dataset.url)) location.reload();
  };
  addEventListener("popstate", check);
  if (isAtFront()) check(); // Forward may have been pressed before this script loaded
}

function keepScrollUntilTop() {
  const page = document.documentElement;
  page.style.setProperty("--kept-scroll", `${Math.ceil(scrollY)}px`);
  page.classList.add("keeps-scroll");
  const end = () => page.classList.remove("keeps-scroll");
  addEventListener("scroll", () => scrollY <= 0 && end());
  matchMedia("(orientation: landscape)").addEventListener("change", end);
}
