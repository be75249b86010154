// Zooms the board inside its pane, by buttons or a pinch, so that the counters stay in sight.

const [SMALLEST_PX, LARGEST_PX] = [11, 72];
const STEP = 1.2;

export function listenToZoom(field) {
  const pane = field.parentElement;
  const cellSize = () => field.querySelector(".across i").offsetWidth;
  const storageKey = `zoom ${field.dataset.columns} ${field.dataset.rows} ${field.dataset.cellSize}`;
  let pinch = null;

  // The point (x, y) of the pane keeps the cell that it had.
  function zoom(wanted, x = pane.clientWidth / 2, y = pane.clientHeight / 2) {
    const size = Math.round(Math.max(SMALLEST_PX, Math.min(wanted, LARGEST_PX)));
    const [scale, left, top] = [size / cellSize(), pane.scrollLeft, pane.scrollTop];
    field.style.setProperty("--cell", `${size}px`);
    pane.scrollTo((left + x) * scale - x, (top + y) * scale - y);
    try {
      sessionStorage.setItem(storageKey, size);
    } catch {}
  }

  try {
    const size = sessionStorage.getItem(storageKey);
    if (size) field.style.setProperty("--cell", `${Number(size)}px`);
  } catch {}

  for (const button of document.querySelectorAll("[data-zoom]")) {
    const factor = button.dataset.zoom === "in" ? STEP : 1 / STEP;
    button.addEventListener("click", () => zoom(cellSize() * factor));
  }

  const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const startOrEnd = ({ touches }) => {
    pinch = touches.length === 2 ? { spread: spread(touches), size: cellSize() } : null;
  };
  pane.addEventListener("touchstart", startOrEnd, { passive: true });
  pane.addEventListener("touchend", startOrEnd);
  pane.addEventListener("touchmove", (event) => {
    if (!pinch || event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [[a, b], { left, top }] = [event.touches, pane.getBoundingClientRect()];
    const size = (pinch.size * spread(event.touches)) / pinch.spread;
    zoom(size, (a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top);
  });
}
