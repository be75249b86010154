// The page's one WebSocket. It notices when it has died, even silently, and connects again.
// Several parts of a page can share it, such as the game, the room and the call.

import { Backoff } from "./backoff.js";
import { csrfToken } from "./csrf.js";

const ANSWER_MS = 4000; // after this long without an answer, the socket counts as dead
const IDLE_MS = 15000; // after this long without a message, the page asks for one

let shared = null;

// A listener has these:
//   following()       the messages that subscribe to what it follows
//   hear(html, data)  takes each message, with the data attributes of its first element
//   broken()          optional; the connection was lost
//   awaitsAnswer()    optional; whether one of its messages is still unanswered
//   subject           optional; it hears the messages that have this data attribute
// The last listener without a subject hears all other messages.
export function socketFor(url, listener) {
  shared ??= new PageSocket(url);
  shared.listeners.push(listener);
  return shared;
}

class PageSocket {
  listeners = [];
  #socket = null;
  #timer = null; // for whatever is due next: an answer, a check, or another try
  #isAnswerDue = false;
  #backoff = new Backoff(500, 15000);
  #token = ""; // as it was when the socket opened
  #isStopped = false;

  constructor(url) {
    this.url = location.origin.replace(/^http/, "ws") + url;
    addEventListener("online", () => this.check());
    addEventListener("offline", () => this.drop());
    addEventListener("pageshow", (event) => event.persisted && this.check());
    addEventListener("pagehide", () => this.#close());
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
    this.#connect();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  // Signing in changes the token, and a socket keeps the cookies that it opened with.
  get hasOldCookies() {
    return Boolean(this.#socket) && this.#token !== csrfToken();
  }

  stop() {
    this.#isStopped = true;
    this.#close();
  }

  start() {
    if (!this.#isStopped) return;
    this.#isStopped = false;
    this.#connect();
  }

  send(message) {
    this.#socket.send(JSON.stringify(message));
    this.#expectAnswer();
  }

  // Further messages do not put the deadline off, or a player who kept clicking would never meet it.
  #expectAnswer() {
    if (this.#isAnswerDue) return;
    this.#after(ANSWER_MS, () => this.drop());
    this.#isAnswerDue = true;
  }

  // Asks for whatever the page has missed. The answer also shows that the socket is alive.
  check() {
    if (!this.#socket) return this.#connect();
    if (!this.isOpen) return;
    if (!this.#isAnswerDue) this.#after(IDLE_MS, () => this.check());
    for (const message of this.listeners.flatMap((each) => each.following())) this.send(message);
  }

  // Closes the socket, and opens another after a wait.
  drop() {
    this.#close();
    this.#after(this.#backoff.fail(), () => this.#connect());
  }

  #connect() {
    if (this.#isStopped) return;
    this.#token = csrfToken();
    try {
      this.#socket = new WebSocket(this.url);
    } catch {
      return this.drop(); // some browsers refuse at once, as under a strict policy
    }
    this.#socket.onopen = () => this.check();
    this.#socket.onclose = () => this.drop();
    this.#socket.onmessage = ({ data: html }) => this.#hear(html);
    this.#after(2 * ANSWER_MS, () => this.drop());
  }

  #hear(html) {
    // A refusal is read whole. Of a patch, which can hold every cell, the first tag is enough.
    const holder = document.createElement("template");
    holder.innerHTML = html.startsWith("<p") ? html : html.slice(0, html.indexOf(">") + 1);
    const { dataset, textContent } = holder.content.firstElementChild;
    if (!dataset.refused) this.#backoff.reset();
    this.#after(IDLE_MS, () => this.check());
    const { listeners } = this;
    const named = listeners.find(({ subject }) => subject in dataset);
    const listener = named ?? listeners.findLast(({ subject }) => !subject) ?? listeners[0];
    listener.hear(html, { ...dataset, reason: textContent });
    if (this.isOpen && listeners.some((each) => each.awaitsAnswer?.())) this.#expectAnswer();
  }

  #close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = null;
    for (const listener of this.listeners) listener.broken?.();
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#isAnswerDue = false;
    this.#timer = setTimeout(action, milliseconds);
  }
}
