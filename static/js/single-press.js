// For a button that switches something on and off, which a double click or tap would do twice.

const DOUBLE_MS = 400;

// Not every browser counts taps in `detail`. A click with no count comes from a key.
export function onSinglePress(button, action) {
  let pressedAt = -Infinity;
  button.addEventListener("click", ({ detail, timeStamp }) => {
    if (detail === 2 || (detail && timeStamp - pressedAt < DOUBLE_MS)) return;
    pressedAt = timeStamp;
    action();
  });
}
