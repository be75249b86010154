// A second of confetti over the board. It takes no clicks, so the next game need not wait for it.

const PIECES = 48;
const REACH_VMIN = 45;
const COLOURS = ["#ff8a50", "#ffd35c", "#6fd89b", "#7db4ff", "#fff8ea"];

export function celebrate(pane) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const layer = Object.assign(document.createElement("div"), { className: "confetti" });
  pane.append(layer);
  const flights = Array.from({ length: PIECES }, (_, place) => {
    const piece = layer.appendChild(document.createElement("i"));
    const [angle, distance] = [
      Math.random() * 2 * Math.PI,
      REACH_VMIN * (0.3 + 0.7 * Math.random()),
    ];
    const [x, y] = [Math.cos(angle) * distance, Math.sin(angle) * distance];
    piece.style.background = COLOURS[place % COLOURS.length];
    const path = {
      translate: ["0 0", `${x}vmin ${y}vmin`, `${1.1 * x}vmin ${y + 10}vmin`],
      rotate: ["0turn", `${1 + Math.random()}turn`],
      opacity: [1, 1, 0],
    };
    return piece.animate(path, { duration: 1100, easing: "ease-out", fill: "forwards" }).finished;
  });
  Promise.allSettled(flights).then(() => layer.remove());
}
