// Tells what a key press means. The actions and the player's keys come from accounts/keymap.py.

import { byId } from "../elements.js";
import { bareKeyOf, isCharacter, keyOf } from "../keys.js";
import { cellOf } from "./cells.js";

const actions = new Map(Object.entries(JSON.parse(byId("field").dataset.keys)));

// The action's name, if any. A key with Shift that has no action does what it does without.
export function actionOf(event) {
  const key = keyOf(event);
  return actions.get(key) ?? actions.get(key.replace("Shift+", ""));
}

export const isTyping = ({ target }) => target.closest("input:not([type=radio]), textarea, dialog");
export const isOnBoard = ({ target }) => cellOf(target) || target === document.body;
export const pressesButtons = ({ key }) => key === "Enter" || key === " ";

// Whether the focused control needs this key: a text box its letters, a button Space, and so on.
export function isForControl(event) {
  const key = bareKeyOf(event);
  if (isOnBoard(event) || /^F\d/.test(key)) return false;
  return isTyping(event) || !isCharacter(key);
}
