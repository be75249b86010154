// Small comforts for every page. Each page works without them.

import { csrfToken } from "./csrf.js";
import { localiseTimes } from "./times.js";

document.addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field && csrfToken()) field.value = csrfToken();
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  const { copied, selected } = button.dataset;
  source.select();
  try {
    await navigator.clipboard.writeText(source.value);
    button.textContent = copied;
  } catch {
    // Plain HTTP has no clipboard API.
    button.textContent = document.execCommand("copy") ? copied : selected;
  }
});

localiseTimes(document);

const dropForm = document.querySelector("[data-takes-drops]");
if (dropForm) {
  const takeFiles = (event, { files }) => {
    dropForm.classList.remove("dropping");
    if (!files.length) return;
    event.preventDefault();
    dropForm.elements.file.files = files;
    dropForm.elements.text.value = "";
  };
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dropForm.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => dropForm.classList.remove("dropping"));
  document.addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
  document.addEventListener("paste", (event) => takeFiles(event, event.clipboardData));
}
