// Shows the server's clock, ticking locally between replies.

const LONGEST_GAP_MS = 10 * 60 * 1000; // the server counts no more than this between moves

export function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class Clock {
  #timer;

  constructor(element) {
    this.element = element;
  }

  set(milliseconds, running) {
    const setAt = performance.now();
    const tick = () => {
      const now = milliseconds + Math.min(performance.now() - setAt, LONGEST_GAP_MS);
      const text = clockText(running ? now : milliseconds);
      if (this.element.textContent !== text) this.element.textContent = text;
      if (running) this.#timer = setTimeout(tick, 1000 - (now % 1000));
    };
    clearTimeout(this.#timer);
    tick();
  }
}
