// A big screen stays awake, and shrinks a name or a headline that is too wide rather than cutting it.

import "./stay-awake.js";

const SMALLEST_PX = 11; // a name that would have to be smaller wraps instead
const MAX_PASSES = 4;

const screen = document.querySelector(".projector");
let isScheduled = false;

// All are measured before any is changed, so that a pass lays the page out only once.
function shrink(names) {
  const sizes = names
    .filter((name) => name.scrollWidth > name.clientWidth)
    .map((name) => {
      const size = Number.parseFloat(getComputedStyle(name).fontSize);
      return [name, (0.96 * size * name.clientWidth) / name.scrollWidth];
    });
  for (const [name, size] of sizes) {
    name.style.fontSize = `${Math.max(size, SMALLEST_PX)}px`;
    name.classList.toggle("wrapped", size < SMALLEST_PX);
  }
  return sizes.map(([name]) => name);
}

function fitNames() {
  isScheduled = false;
  let names = [...screen.querySelectorAll(".player-name bdi, .state h2")];
  for (const name of names) {
    name.style.removeProperty("font-size");
    name.classList.remove("wrapped");
  }
  // Letters' widths are rounded to pixels, so one pass can fall short.
  for (let pass = 0; pass < MAX_PASSES && names.length; pass++) names = shrink(names);
}

function fitSoon() {
  if (!isScheduled) requestAnimationFrame(fitNames);
  isScheduled = true;
}

new MutationObserver(fitSoon).observe(screen, { childList: true, subtree: true });
addEventListener("resize", fitSoon);
document.fonts.ready.then(fitSoon);
fitSoon();
