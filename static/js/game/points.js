// Sets the cells that an argument names apart from its other numbers, and shows where they are.

const POINT = /(\b\d+ \d+\b)/;

export function pickOutPoints() {
  for (const sentence of document.querySelectorAll("#hint li, .loss")) {
    const parts = sentence.textContent.split(POINT).map((text, place) => {
      if (place % 2 === 0) return text;
      const point = Object.assign(document.createElement("span"), { className: "point" });
      const cell = document.getElementById(`c-${text.replace(" ", "-")}`);
      point.append(text);
      point.addEventListener("pointerenter", () => cell?.classList.add("named"));
      point.addEventListener("pointerleave", () => cell?.classList.remove("named"));
      return point;
    });
    if (!sentence.children.length) sentence.replaceChildren(...parts);
  }
}
