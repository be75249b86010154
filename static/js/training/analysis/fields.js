// Renders a state into the size fields, the text box and their error messages.

import { byId } from "../../elements.js";
import { setText } from "./words.js";

export const box = byId("text");
export const sizeFields = ["width", "height", "mines"].map((name) => byId(`id_${name}`));

// Setting even the same value would move the caret.
function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

// `text` is the position written out, which the box shows unless the player has typed in it.
export function showFields({ position, size, sizeFault, typed }, text) {
  for (const field of sizeFields) setValue(field, size[field.name] ?? `${position[field.name]}`);
  setText(byId("size-fault"), sizeFault);
  setValue(box, typed?.text ?? text);
  box.setAttribute("aria-invalid", Boolean(typed?.fault));
  setText(byId("text-fault"), typed?.fault ?? "");
  byId("text-kept").hidden = !typed?.fault;
}

// On a phone the board and the fields are a screen apart.
export function scrollToOutcome() {
  const fault = [...document.querySelectorAll(".set-up .errorlist:not(:empty)")].at(-1);
  if (fault) fault.scrollIntoView({ block: "nearest" });
  else if (byId("undo").getBoundingClientRect().top < 0) scrollTo(0, 0);
}
