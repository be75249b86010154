// Keyboard shortcuts for the page's controls.

import { byId } from "../elements.js";
import { isTyping, keyOf } from "./keyboard.js";
import { closeSheet, openSheet } from "./sheet.js";

const press = (selector) => document.querySelector(selector)?.click();

function startOver() {
  const question = byId("start-over")?.closest("details");
  if (!question) return press("#start-over button");
  openSheet();
  question.open = true;
  question.firstElementChild.focus();
}

// `page` has hasGame(), isUnderWay(), backToBoard() and closeHint().
export function listenToShortcuts(page) {
  const nextGame = () => byId("again")?.requestSubmit();
  const shortcuts = {
    p: () => press(byId("resume") ? "#resume button" : "#pause-button"),
    // N is next to M, which marks, so it asks before giving up a game.
    n: () => (page.isUnderWay() ? byId("leaving")?.showModal() : nextGame()),
    t() {
      openSheet();
      byId("typed")?.focus();
    },
    "?": () => byId("keys").showModal(),
  };
  // These need Shift, because they cost a game or its ranking.
  const shifted = { r: startOver, h: () => press("#hint-button") };
  const evenWhileTyping = {
    f2: nextGame,
    escape() {
      const wasTypingMoves = document.activeElement === byId("typed");
      if (!closeSheet() && !wasTypingMoves) page.closeHint();
      if (wasTypingMoves) page.backToBoard();
    },
  };

  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (event.repeat || event.target.closest("dialog") || (key !== "?" && !page.hasGame())) return;
    const usual = !isTyping(event) && ((event.shiftKey && shifted[key]) || shortcuts[key]);
    const shortcut = usual || evenWhileTyping[key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
}
