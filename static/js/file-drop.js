// Calls `take` with files that are dropped or pasted anywhere on the page, and highlights `zone`
// during a drag. Pasted text is left to the page or the browser.
export function onFileDrop(zone, take) {
  function handle(event, transfer) {
    zone.classList.remove("dropping");
    if (!transfer.files.length) return;
    event.preventDefault();
    take(transfer);
  }
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  document.addEventListener("drop", (event) => handle(event, event.dataTransfer));
  document.addEventListener("paste", (event) => {
    if (!isTextWithItsPicture(event.clipboardData)) handle(event, event.clipboardData);
  });
}

// A spreadsheet copies its cells as text and as a picture. A file manager may add text too, but
// that is the files' names, paths or addresses.
function isTextWithItsPicture(clipboard) {
  const [text, files] = [clipboard.getData("text/plain").trim(), [...clipboard.files]];
  const isNamed = ({ name }) => text.includes(name) || text.includes(encodeURIComponent(name));
  return text !== "" && files.every((file) => file.type.startsWith("image/") && !isNamed(file));
}
