// The import form takes a file that is dropped or pasted anywhere on its page.

const dropForm = document.querySelector("[data-takes-drops]");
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
