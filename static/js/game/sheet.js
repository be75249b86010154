// Opens and closes the game's menu, which is a bottom sheet on a phone.

import { byId } from "../elements.js";

const button = byId("menu-button");
const menu = byId("menu");
const isOpen = () => document.body.classList.contains("menu-open");

function show(isShown) {
  document.body.classList.toggle("menu-open", isShown);
  button.setAttribute("aria-expanded", isShown);
}

export const openSheet = () => show(true);

// Returns whether there was anything to close.
export function closeSheet() {
  const question = menu.querySelector("details[open]");
  const wasOpen = isOpen();
  if (menu.contains(document.activeElement)) {
    (wasOpen ? button : question?.firstElementChild)?.focus();
  }
  if (question) question.open = false;
  show(false);
  return wasOpen || Boolean(question);
}

// Closes the sheet if it covers the side panel, where results and errors appear, as on a phone.
export function uncoverSide() {
  if (byId("backdrop").getClientRects().length) closeSheet();
}

export function listenToSheet(backToBoard) {
  document.addEventListener("click", (event) => {
    if (button.contains(event.target)) return isOpen() ? closeSheet() : openSheet();
    if (event.target.closest("#backdrop, #to-board")) {
      event.preventDefault();
      closeSheet();
      backToBoard();
    } else if (event.isTrusted && !event.target.closest("#menu, .masthead")) closeSheet();
  });
}
