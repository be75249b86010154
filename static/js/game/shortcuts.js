// Keyboard shortcuts for the page's controls.

import { byId } from "../elements.js";
import { keyOf } from "../keys.js";
import { actionOf, isForControl, isTyping } from "./keymap.js";
import { closeSheet, openSheet } from "./sheet.js";

const press = (selector) => document.querySelector(selector)?.click();

function startOver() {
  const question = byId("start-over")?.closest("details");
  if (!question) return press("#start-over button");
  openSheet();
  question.open = true;
  question.firstElementChild.focus();
}

// `page` has hasGame(), isUnderWay(), aimsAtCell(), backToBoard() and closeHint().
export function listenToShortcuts(page) {
  const nextGame = () => byId("again")?.requestSubmit();
  const shortcuts = {
    pause: () => press(byId("resume") ? "#resume button" : "#pause-button"),
    next_game: nextGame,
    ask_next_game: () => (page.isUnderWay() ? byId("leaving")?.showModal() : nextGame()),
    start_over: startOver,
    hint: () => press("#hint-button"),
    risks: () => press("#overlay-button"),
    mode: () => press("#mode input:not(:checked)"),
    zoom_in: () => press("#zoom-in"),
    zoom_out: () => press("#zoom-out"),
    type() {
      openSheet();
      byId("typed")?.focus();
    },
    list_keys: () => byId("keys").showModal(),
  };

  function close() {
    const wasTypingMoves = document.activeElement === byId("typed");
    if (!closeSheet() && !wasTypingMoves) page.closeHint();
    if (wasTypingMoves) page.backToBoard();
  }

  document.addEventListener("keydown", (event) => {
    // A button keeps the focus after a click, but keys follow the pointer back to the board.
    const isForBoard = !isForControl(event) || (page.aimsAtCell() && !isTyping(event));
    const action = isForBoard && actionOf(event);
    if (event.target.closest("dialog") || (action !== "list_keys" && !page.hasGame())) return;
    const shortcut = keyOf(event) === "Escape" ? close : shortcuts[action];
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat) shortcut();
  });
}
