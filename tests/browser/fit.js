// Finds text that does not fit: lines that collide, lines that are cut off, and broken words.
// It measures each line of each text node, so it sees what spills out of an element's own box.
// `mayShorten` is a selector for the elements whose text may end in an ellipsis.
(mayShorten) => {
  const NOT_PROSE = ".board, .ruler, .skip-to-content-link, script, style, textarea, select, title, desc";
  const WORD = /(?<![\wà-ü])[a-zà-ü]{2,16}(?![\wà-ü])/gi;
  const SLACK = 1; // pixels of rounding to forgive
  const LEAST_GAP = 2; // pixels between neighbours on a line
  const AXES = [
    { start: "left", end: "right", overflow: "overflowX", scroll: "scrollLeft" },
    { start: "top", end: "bottom", overflow: "overflowY", scroll: "scrollTop" },
  ];
  const root = document.documentElement;
  const faults = new Set();

  const cached = (work) => {
    const known = new Map();
    return (key) => (known.has(key) ? known : known.set(key, work(key))).get(key);
  };
  const styleOf = cached((element) => getComputedStyle(element));
  const boxOf = cached((element) => element.getBoundingClientRect());
  const shared = (a, b, { start, end }) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]);

  function describe(node) {
    const holder = node.parentElement.closest("[id], [class], body");
    const name = holder.id ? `#${holder.id}` : `.${holder.classList[0] ?? ""}`;
    const text = node.data.trim().replace(/\s+/g, " ").slice(0, 40);
    return holder === document.body ? `"${text}"` : `"${text}" (${name})`;
  }

  const isForScreenReaders = cached(
    (element) =>
      element !== root &&
      (styleOf(element).clipPath === "inset(50%)" ||
        styleOf(element).clip !== "auto" ||
        isForScreenReaders(element.parentElement)),
  );

  function isShown(node) {
    let holder = node.parentElement;
    if (holder.closest(NOT_PROSE) || holder.matches("details:not([open])")) return false;
    while (styleOf(holder).display === "contents") holder = holder.parentElement;
    const isDrawn = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return isDrawn && !isForScreenReaders(holder);
  }

  // The next element out that can clip this one. Null means the window, for what is fixed to it.
  function containerOf(element) {
    const { position } = styleOf(element);
    if (position === "fixed" || element.matches(":modal, :popover-open")) return null;
    let parent = element.parentElement;
    if (position !== "absolute") return parent;
    const isPassedOver = (style) => style.position === "static" && style.transform === "none";
    while (parent !== root && isPassedOver(styleOf(parent))) parent = parent.parentElement;
    return parent;
  }

  // The boxes that clip or scroll an element's content, from the inside out.
  const framesOf = cached((element) => {
    if (element === null) {
      const box = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      return [{ element: root, box, overflowX: "clip", overflowY: "clip" }];
    }
    if (element === root) {
      const box = { left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
      return [{ element, box, overflowX: "clip", overflowY: "clip" }];
    }
    const { overflowX, overflowY, display } = styleOf(element);
    const outer = framesOf(containerOf(element));
    const spills = overflowX === "visible" && overflowY === "visible";
    const hasNoBox = display === "contents" || (display === "inline" && !element.matches("svg"));
    if (spills || hasNoBox || element === document.body) return outer;
    return [{ element, box: boxOf(element), overflowX, overflowY }, ...outer];
  });

  // What is left of a line inside its frames, and whether they hide some of it for good.
  function throughFrames(line, frames) {
    const seen = { ...line };
    let isCut = false;
    for (const { start, end, overflow, scroll } of AXES) {
      let canScroll = false;
      for (const { element, box, [overflow]: kind } of frames) {
        if (kind === "visible") continue;
        const scrolls = kind === "auto" || kind === "scroll";
        const isBefore = seen[start] + (scrolls ? element[scroll] : 0) < box[start] - SLACK;
        const isAfter = !scrolls && seen[end] > box[end] + SLACK;
        const isEmpty = seen[end] <= seen[start];
        if ((isBefore || isAfter) && !isEmpty && !(canScroll && scrolls)) isCut = true;
        canScroll ||= scrolls;
        seen[start] = Math.max(seen[start], box[start]);
        seen[end] = Math.min(seen[end], box[end]);
      }
    }
    return { seen, isCut };
  }

  // A menu, a dialog or a sticky bar is meant to cover other things, if it has a background.
  function isLayer(element) {
    const { position, zIndex } = styleOf(element);
    if (position === "fixed" || position === "sticky") return true;
    const isMenu = element.matches("dialog, [popover], details[open] > *");
    return position === "absolute" && (zIndex !== "auto" || isMenu);
  }

  function covers(node, other) {
    let hasBackground = false;
    for (let part = node.parentElement; !part.contains(other); part = part.parentElement) {
      hasBackground ||= styleOf(part).backgroundColor !== "rgba(0, 0, 0, 0)";
      if (hasBackground && isLayer(part)) return true;
    }
    return false;
  }

  // Parts of one sentence may touch, as a number does its unit or a name does a comma.
  function isInSentenceWith(node, other) {
    let part = node;
    while (!part.parentElement.contains(other)) part = part.parentElement;
    return part === node || styleOf(part).display.startsWith("inline");
  }

  function collision(a, b) {
    const inOneFrame = a.frame === b.frame;
    const [one, other] = inOneFrame ? [a.line, b.line] : [a.seen, b.seen];
    if (a.node === b.node || one.right <= one.left || other.right <= other.left) return null;
    const [across, down] = AXES.map((axis) => shared(one, other, axis));
    if (down <= SLACK || across <= -LEAST_GAP) return null;
    if (covers(a.node, b.node) || covers(b.node, a.node)) return null;
    if (across > SLACK) return "overlaps";
    const mayTouch = isInSentenceWith(a.node, b.node) && isInSentenceWith(b.node, a.node);
    return mayTouch ? null : "touches";
  }

  function rectsOf(node, start, end) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((rect) => rect.width > 0 && rect.height > 0);
  }

  // A font's box is taller than its letters, so tightly set lines would seem to overlap.
  function inkOf({ left, right, top, bottom, height }) {
    return { left, right, top: top + height * 0.2, bottom: bottom - height * 0.2 };
  }

  function checkWords(node, rects, frames) {
    const holder = node.parentElement;
    if (holder.closest("pre, svg")) return;
    const edge = holder.closest("button, label, .card");
    const isInEdge = edge && !edge.contains(frames[0].element);
    if (isInEdge && rects.some((rect) => rect.right > boxOf(edge).right + SLACK)) {
      faults.add(`${describe(node)} spills out of its box`);
    }
    for (const { 0: word, index } of rects.length > 1 ? node.data.matchAll(WORD) : []) {
      const [first, second] = rectsOf(node, index, index + word.length);
      if (second && second.top !== first.top) faults.add(`${describe(node)} breaks "${word}"`);
    }
  }

  const lines = [];
  const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const node = nodes.currentNode;
    const start = node.data.search(/\S/);
    if (start < 0 || !isShown(node)) continue;
    const rects = rectsOf(node, start, node.data.trimEnd().length);
    const frames = framesOf(node.parentElement);
    checkWords(node, rects, frames);
    for (const line of rects.map(inkOf)) {
      const { seen, isCut } = throughFrames(line, frames);
      if (isCut && !node.parentElement.closest(mayShorten)) {
        faults.add(`${describe(node)} is cut off`);
      }
      lines.push({ node, line: isCut ? seen : line, seen, frame: frames[0].element });
    }
  }

  lines.sort((a, b) => a.line.top - b.line.top);
  for (const [index, a] of lines.entries()) {
    for (let next = index + 1; lines[next]?.line.top < a.line.bottom; next++) {
      const how = collision(a, lines[next]);
      if (how) faults.add(`${describe(a.node)} ${how} ${describe(lines[next].node)}`);
    }
  }
  return [...faults];
};
