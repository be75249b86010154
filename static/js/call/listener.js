// Receives calls over the page's socket, or by polling while that is not open.

import { csrfToken } from "../csrf.js";
import { socketFor } from "../socket.js";

const TICK_MS = 1000;
const HIDDEN_POLL_MS = 5000; // often enough to count as present
const POLL_TIMEOUT_MS = 8000;

export class Listener {
  subject = "call";
  #socket = null;
  #isPaused = false;
  #token = csrfToken();
  #wasRefused = false;
  #polledAt = 0;

  // `heard(message)` gets each message as an element.
  constructor(heard) {
    this.heard = heard;
    this.#tickLater();
  }

  ask() {
    this.#isPaused = false;
    this.#socket ??= socketFor(`/live/?language=${document.documentElement.lang}`, this);
    if (this.#socket.hasOldCookies) this.#socket.drop();
    else if (this.#socket.isOpen) this.#socket.send(...this.following());
    else this.#socket.start();
    this.#token = csrfToken();
  }

  // For a player who has joined nothing. The socket stays open if the page uses it for more.
  #pause() {
    this.#isPaused = true;
    if (this.#socket.listeners.length === 1) this.#socket.stop();
  }

  following() {
    return [{ call: "mine" }];
  }

  hear(html, { refused } = {}) {
    this.#wasRefused = Boolean(refused);
    if (refused) return;
    const holder = document.createElement("template");
    holder.innerHTML = html;
    const message = holder.content.querySelector("[data-call]");
    if (!message) return;
    if (message.dataset.topics) this.#isPaused = false;
    else this.#pause();
    this.heard(message);
  }

  // A new CSRF token means that another tab has signed in or out, so the server is asked again.
  #tickLater() {
    setTimeout(async () => {
      if (this.#token !== csrfToken() || (this.#wasRefused && this.#socket.isOpen)) this.ask();
      else if (this.#isPollDue) await this.#poll();
      this.#tickLater();
    }, TICK_MS);
  }

  get #isPollDue() {
    if (this.#isPaused || this.#socket.isOpen) return false;
    return !document.hidden || performance.now() - this.#polledAt >= HIDDEN_POLL_MS;
  }

  async #poll() {
    const token = csrfToken();
    this.#polledAt = performance.now();
    try {
      const reply = await fetch("/call/", { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });
      const html = await reply.text();
      const isOutdated = this.#socket.isOpen || token !== csrfToken();
      if (reply.ok && !isOutdated) this.hear(html);
    } catch {} // the next tick tries again
  }
}
