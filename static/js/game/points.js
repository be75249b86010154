// Lights a cell on the board while the pointer is on its name in a sentence.

export function listenToNamedCells(show) {
  const named = ({ target }) =>
    document.getElementById(target.closest("[data-cell]")?.dataset.cell);
  document.addEventListener("pointerover", (event) => named(event)?.classList.add("named"));
  document.addEventListener("pointerout", (event) => named(event)?.classList.remove("named"));
  document.addEventListener("click", (event) => named(event) && show(named(event)));
}
