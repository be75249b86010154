// A big screen stays awake, and shrinks a name or a headline that is too wide rather than cutting it.

import "./stay-awake.js";

const screen = document.querySelector(".projector");
let isDue = false;

// All are measured before any is changed, so that the page is laid out only twice.
function fitNames() {
  isDue = false;
  const names = [...screen.querySelectorAll(".player-name bdi, .state h2")];
  for (const name of names) name.style.removeProperty("font-size");
  const sizes = names
    .filter((name) => name.scrollWidth > name.clientWidth)
    .map((name) => {
      const size = Number.parseFloat(getComputedStyle(name).fontSize);
      return [name, (0.96 * size * name.clientWidth) / name.scrollWidth];
    });
  for (const [name, size] of sizes) name.style.fontSize = `${size}px`;
}

function fitSoon() {
  if (!isDue) requestAnimationFrame(fitNames);
  isDue = true;
}

new MutationObserver(fitSoon).observe(screen, { childList: true, subtree: true });
addEventListener("resize", fitSoon);
document.fonts.ready.then(fitSoon);
fitSoon();
