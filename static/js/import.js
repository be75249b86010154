// The import form: takes a board that is dropped or pasted anywhere on the page.

import { onFileDrop } from "./file-drop.js";

const form = document.querySelector("[data-takes-drops]");
const { file, text } = form.elements;

// Unlike setting the value, this can be undone with Ctrl+Z.
function replaceText(replacement) {
  if (text.value === replacement) return;
  text.focus();
  text.select();
  document.execCommand(replacement ? "insertText" : "delete", false, replacement);
}

// The form takes a file or text, so whichever comes last replaces the other.
onFileDrop(form, ({ files }) => {
  file.files = files;
  replaceText("");
});

file.addEventListener("change", () => file.files.length && replaceText(""));
text.addEventListener("input", () => {
  if (text.value) file.value = "";
});

document.addEventListener("paste", (event) => {
  const pasted = event.clipboardData.getData("text/plain");
  if (event.defaultPrevented || !pasted.trim() || event.target === text) return;
  const isForItsField = event.target.inputMode === "numeric" && /^\d+$/.test(pasted.trim());
  if (isForItsField) return;
  event.preventDefault();
  replaceText(pasted);
});
