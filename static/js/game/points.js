// Lights a cell on the board while the pointer is on its name in a sentence.

export function listenToNamedCells() {
  const light = (isOn) => (event) => {
    const name = event.target.closest("[data-cell]");
    if (name) document.getElementById(name.dataset.cell)?.classList.toggle("named", isOn);
  };
  document.addEventListener("pointerover", light(true));
  document.addEventListener("pointerout", light(false));
}
