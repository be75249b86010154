// The page's one socket. It notices when it has died, even silently, and connects again.

import { csrfToken } from "./csrf.js";

const ANSWER_MS = 4000;
const IDLE_MS = 15000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 15000;

let line = null;

// `page.following()` gives the messages that follow its games. It is told of each message by
// `page.hear(html, data)`, with the first element's data, and of each break by `page.broken()`.
// A page with a `subject` hears the messages that name it, and the last without one hears the rest.
export function socketFor(url, page) {
  line ??= new Line(url);
  line.pages.push(page);
  return line;
}

class Line {
  pages = [];
  #socket = null;
  #timer = null; // for whatever is due next: an answer, a check, or another try
  #failures = 0;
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
    this.#after(ANSWER_MS, () => this.drop());
  }

  // Asks for whatever the page has missed. The answer also shows that the line is alive.
  check() {
    if (!this.#socket) return this.#connect();
    if (!this.isOpen) return;
    this.#after(IDLE_MS, () => this.check());
    for (const message of this.pages.flatMap((page) => page.following())) this.send(message);
  }

  // The wait is random, so that a restarted server does not meet all its players at once.
  drop() {
    const longest = Math.min(FIRST_WAIT_MS * 2 ** this.#failures, LONGEST_WAIT_MS);
    this.#failures += 1;
    this.#close();
    this.#after(longest * (0.25 + 0.75 * Math.random()), () => this.#connect());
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
    if (!dataset.refused) this.#failures = 0;
    this.#after(IDLE_MS, () => this.check());
    const named = this.pages.find(({ subject }) => subject in dataset);
    const page = named ?? this.pages.findLast(({ subject }) => !subject) ?? this.pages[0];
    page.hear(html, { ...dataset, reason: textContent });
  }

  #close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = null;
    for (const page of this.pages) page.broken?.();
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
