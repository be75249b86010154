// Drawing with a pointer. A mouse or a pen draws a stroke. A finger taps, and pans if it drags.

import { cellAt, cellOf, pointOf } from "../../game/cells.js";

// A fast pointer is reported only now and then, so the cells between two reports are filled in.
function line([x, y], [toX, toY]) {
  const length = Math.max(Math.abs(toX - x), Math.abs(toY - y));
  return Array.from({ length }, (_, index) => {
    const part = (index + 1) / length;
    return [Math.round(x + (toX - x) * part), Math.round(y + (toY - y) * part)];
  });
}

// `draw` is given points, and a value that is the same throughout a stroke. `lift` follows the last.
export function listenToStrokes({ board, viewport, aim }, { draw, lift }) {
  const { pane } = viewport;
  let stroke = null;
  let isFromStroke = false; // whether the coming click has been drawn already

  function extend(event) {
    const first = cellAt(1, 1).getBoundingClientRect();
    const pointAt = (x, y) =>
      [(x - first.left) / first.width, (y - first.top) / first.height].map(
        (distance) => Math.floor(distance) + 1,
      );
    // A stroke that leaves the pane must not draw on cells that are scrolled out of sight.
    const [box, corner] = [pane, pane.querySelector(".corner")].map((each) =>
      each.getBoundingClientRect(),
    );
    const [left, top] = pointAt(corner.right + 1, corner.bottom + 1);
    const [right, bottom] = pointAt(
      box.left + pane.clientWidth - 1,
      box.top + pane.clientHeight - 1,
    );
    const isInSight = ([x, y]) =>
      left <= x && x <= right && top <= y && y <= bottom && cellAt(x, y);
    const reports = [...(event.getCoalescedEvents?.() ?? []), event];
    const points = reports.flatMap(({ clientX, clientY }) => {
      const from = stroke.point;
      stroke.point = pointAt(clientX, clientY);
      return line(from, stroke.point).filter(isInSight);
    });
    if (points.length) draw(points, stroke);
  }

  function begin(cell, run) {
    aim.focus(cell, { showsRing: false });
    draw([pointOf(cell)], run);
  }

  function end() {
    stroke = null;
    lift();
  }

  board.element.addEventListener("pointerdown", ({ pointerType, pointerId, button, target }) => {
    isFromStroke = pointerType !== "touch";
    if (!isFromStroke || button !== 0 || !cellOf(target)) return;
    stroke = { pointerId, point: pointOf(target), shape: viewport.shape };
    begin(target, stroke);
  });
  for (const type of ["pointermove", "pointerup", "pointercancel"]) {
    document.addEventListener(type, (event) => {
      if (event.pointerId !== stroke?.pointerId) return;
      // The release event can be missed, and a reply from the server can resize the board.
      const isHeld = type === "pointermove" && event.buttons & 1;
      if ((isHeld || type === "pointerup") && stroke.shape === viewport.shape) extend(event);
      if (!isHeld) end();
    });
  }
  board.element.addEventListener("click", (event) => {
    event.preventDefault(); // the form is for browsers without JavaScript
    if (!cellOf(event.target) || (isFromStroke && event.detail)) return;
    begin(event.target, null);
    lift();
  });

  // Stop a pen from panning. Some systems decide that before it lands, and others after.
  board.element.addEventListener("pointerover", ({ pointerType }) => {
    board.element.classList.toggle("under-pen", pointerType === "pen");
  });
  board.element.addEventListener("pointerleave", () => board.element.classList.remove("under-pen"));
  board.element.addEventListener("touchmove", (event) => {
    if (stroke && event.cancelable) event.preventDefault();
  });
}
