// Scrolling a board inside its pane, and the arrows on the sides where there is more of it.

const STRIDE = 0.6; // the share of the pane that one press of an arrow scrolls
const TOWARDS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

const edgesOf = (pane) => pane.nextElementSibling;

// The part of the pane in which cells can be seen: the rulers cover its top and left.
function clearPart(pane) {
  const { right: left, bottom: top } = pane.querySelector(".corner").getBoundingClientRect();
  const box = pane.getBoundingClientRect();
  return { left, top, right: box.left + pane.clientWidth, bottom: box.top + pane.clientHeight };
}

function boxAround(cells) {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  return { left, top, right: edge(Math.max, "right"), bottom: edge(Math.max, "bottom") };
}

export function fitsInView(pane, cells) {
  const [view, box] = [clearPart(pane), boxAround(cells)];
  const fits = (from, to) => box[to] - box[from] <= view[to] - view[from];
  return fits("left", "right") && fits("top", "bottom");
}

// Whether each cell is whole in the pane, with no arrow over it.
export function areInView(pane, cells) {
  const view = clearPart(pane);
  const arrows = [...edgesOf(pane).children].map((arrow) => arrow.getBoundingClientRect());
  const overlap = (a, b) =>
    Math.max(Math.min(a.right, b.right) - Math.max(a.left, b.left), 0) *
    Math.max(Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top), 0);
  return cells.every((cell) => {
    const box = cell.getBoundingClientRect();
    const covered = arrows.reduce((sum, arrow) => sum + overlap(arrow, box), 0);
    return overlap(view, box) - covered >= (box.width - 1) * (box.height - 1);
  });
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
  const SLACK_PX = 6; // hidden padding alone does not get an arrow
  const update = () => {
    const hidden = {
      left: pane.scrollLeft,
      up: pane.scrollTop,
      right: pane.scrollWidth - pane.clientWidth - pane.scrollLeft,
      down: pane.scrollHeight - pane.clientHeight - pane.scrollTop,
    };
    const sides = Object.keys(hidden).filter((side) => hidden[side] > SLACK_PX);
    edgesOf(pane).dataset.more = sides.join(" ");
  };
  const observer = new ResizeObserver(update);
  for (const element of [pane, pane.lastElementChild]) observer.observe(element);
  pane.addEventListener("scroll", update);
  // An arrow takes no focus, so the keys still act on the board.
  edgesOf(pane).addEventListener("mousedown", (event) => event.preventDefault());
  edgesOf(pane).addEventListener("click", ({ target }) => {
    const [right, down] = TOWARDS[target.dataset.pan];
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    const [left, top] = [right * pane.clientWidth * STRIDE, down * pane.clientHeight * STRIDE];
    pane.scrollBy({ left, top, behavior });
  });
}
