// A big screen stays awake, and shrinks a name that is too wide rather than cutting it.

import "./stay-awake.js";

const screen = document.querySelector(".projector");
let isDue = false;

// All are measured before any is changed, so that the page is laid out only twice.
function fitNames() {
  isDue = false;
  const names = [...screen.querySelectorAll(".entrant bdi")];
  for (const name of names) name.style.removeProperty("font-size");
  const shares = names.map((name) => name.clientWidth / name.scrollWidth);
  names.forEach((name, index) => {
    if (shares[index] < 1) name.style.fontSize = `${0.96 * shares[index]}em`;
  });
}

function fitSoon() {
  if (!isDue) requestAnimationFrame(fitNames);
  isDue = true;
}

new MutationObserver(fitSoon).observe(screen, { childList: true, subtree: true });
addEventListener("resize", fitSoon);
fitSoon();
