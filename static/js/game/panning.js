// Scrolling a board inside its pane, and showing on which sides there is more of it.

// The part of the pane in which cells can be seen: the rulers cover its top and left.
function clearPart(pane) {
  const { right: left, bottom: top } = pane.querySelector(".corner").getBoundingClientRect();
  const box = pane.getBoundingClientRect();
  return { left, top, right: box.left + pane.clientWidth, bottom: box.top + pane.clientHeight };
}

export function boxAround(cells) {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  return { left, top, right: edge(Math.max, "right"), bottom: edge(Math.max, "bottom") };
}

// Scrolls as little as will show the cells, with up to `margin` around them.
export function bringIntoView(pane, cells, margin) {
  const [view, box] = [clearPart(pane), boxAround(cells)];
  const shift = (from, to) => {
    const spare = view[to] - view[from] - (box[to] - box[from]);
    const gap = Math.max(Math.min(margin, spare / 2), 0);
    return Math.min(box[from] - gap - view[from], 0) || Math.max(box[to] + gap - view[to], 0);
  };
  pane.scrollBy(Math.round(shift("left", "right")), Math.round(shift("top", "bottom")));
}

export function watchEdges(pane) {
  const SLACK_PX = 6; // the frame's own padding is not worth a cue
  const update = () => {
    const hidden = {
      left: pane.scrollLeft,
      up: pane.scrollTop,
      right: pane.scrollWidth - pane.clientWidth - pane.scrollLeft,
      down: pane.scrollHeight - pane.clientHeight - pane.scrollTop,
    };
    const sides = Object.keys(hidden).filter((side) => hidden[side] > SLACK_PX);
    pane.nextElementSibling.dataset.more = sides.join(" ");
  };
  const observer = new ResizeObserver(update);
  for (const element of [pane, pane.lastElementChild]) observer.observe(element);
  pane.addEventListener("scroll", update);
}
