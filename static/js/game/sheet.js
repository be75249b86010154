// The game's menu, which the bar's last button opens as a sheet.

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

// On a phone the sheet lies over the side, where a result or a refusal appears.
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
