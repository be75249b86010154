// Takes files that are dropped or pasted anywhere on the page. `zone` lights up meanwhile.
export function takeDrops(zone, take) {
  function hear(event, transfer) {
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
  document.addEventListener("drop", (event) => hear(event, event.dataTransfer));
  document.addEventListener("paste", (event) => hear(event, event.clipboardData));
}
