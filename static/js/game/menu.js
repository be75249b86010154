// Handles the game page's forms and links. Each waits until the pending moves are confirmed. Forms
// are sent with fetch, so one that cannot reach the server leaves the game on the screen.

import { post } from "../csrf.js";
import { byId } from "../elements.js";
import { words } from "../words.js";
import { reasonOf } from "./notice.js";

const UNNOTICED_MS = 600;
const LONGEST_REQUEST_MS = 8000;
const NAVIGATION_MS = 5000;
const IN_PLACE = ["pause", "resume"]; // the forms that are answered with a patch, and not a page

// The element's current version: Next game may have replaced it with one of the same id.
const current = (element) => byId(element.id) ?? element;

export class Menu {
  #chosen = null; // the pending action, until it is done, fails or is cancelled
  #navigatedAt = -Infinity;
  #reloadLater = null;

  // `page` has say(text), showWaiting(text), failed(text), and ownForms: by a form's id, what the
  // page does in place of sending it.
  constructor(queue, page) {
    Object.assign(this, { queue, page });
    document.addEventListener("submit", (event) => this.#onSubmit(event), true);
    document.addEventListener("click", (event) => this.#onClick(event));
    addEventListener("pageshow", (event) => event.persisted && this.#finish());
    addEventListener("beforeunload", () => (this.#navigatedAt = performance.now()));
  }

  get #isLeaving() {
    return Boolean(this.#chosen?.isSent);
  }

  // Reloading would cancel a navigation in progress, so first wait to see whether that succeeds.
  reload(url) {
    clearTimeout(this.#reloadLater);
    if (this.#isLeaving || performance.now() - this.#navigatedAt < NAVIGATION_MS) {
      this.#reloadLater = setTimeout(() => this.reload(url), NAVIGATION_MS);
    } else location.replace(url);
  }

  // Cancels the pending action. Returns false if it has already been sent.
  callOff() {
    if (!this.#isLeaving) this.#finish();
    return !this.#chosen;
  }

  movesArrived() {
    const chosen = this.#chosen;
    if (!chosen || chosen.isSent) return;
    chosen.isSent = true;
    chosen.action(chosen);
  }

  // A new move cancels a pending action, if the player has been shown that it is waiting.
  playedOn() {
    if (!this.#chosen?.isShown) return;
    this.#finish();
    this.page.say(words.calledOff);
  }

  #onSubmit(event) {
    const { target: form, submitter } = event;
    if (!form.closest("#game") || form.closest("#welcome")) return;
    const isSwapped = form.hasAttribute("hx-post");
    const method = submitter?.formMethod || form.method;
    if (method === "dialog" || (isSwapped && !this.queue.busy)) return;
    event.preventDefault();
    event.stopPropagation();
    if (form.id in this.page.ownForms) return this.page.ownForms[form.id]();
    this.#choose(submitter ?? form, (chosen) => {
      if (!isSwapped) return this.#post(form, chosen);
      this.#finish();
      current(form).requestSubmit();
    });
  }

  #onClick(event) {
    const link = event.target.closest("a[href^='/']");
    if (!link || !this.queue.busy || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.#choose(link, () => {
      this.#finish();
      location.assign(current(link).href);
    });
  }

  #choose(control, action) {
    if (this.#isLeaving) return; // a double click
    this.#finish();
    const chosen = { control, action, stop: new AbortController() };
    chosen.timer = setTimeout(() => {
      chosen.isShown = true;
      control.setAttribute("aria-busy", "true");
      this.page.showWaiting(words.waiting);
    }, UNNOTICED_MS);
    this.#chosen = chosen;
    if (!this.queue.busy) this.movesArrived();
  }

  async #post(form, chosen) {
    const body = new URLSearchParams(new FormData(form));
    body.delete("csrfmiddlewaretoken");
    body.set("stamp", this.queue.transport.stamp);
    if (IN_PLACE.includes(form.id)) body.set("in_place", "on");
    const { signal } = chosen.stop;
    setTimeout(() => chosen.stop.abort(), LONGEST_REQUEST_MS);
    let reason = words.notSent;
    try {
      const headers = { "HX-Request": "true" };
      const reply = await post(current(form).action, { body, headers, signal });
      const next = reply.headers.get("HX-Redirect");
      if (next) {
        clearTimeout(chosen.timer);
        chosen.isShown = false;
        chosen.timer = setTimeout(() => this.#finish(), LONGEST_REQUEST_MS); // if loading stops
        return location.assign(next);
      }
      if (reply.ok && body.has("in_place")) {
        const patch = await reply.text();
        if (this.#chosen !== chosen) return this.queue.resync();
        this.#finish();
        return this.queue.transport.swapIn(patch);
      }
      reason = (await reasonOf(reply)) ?? reason;
    } catch {}
    if (this.#chosen === chosen) {
      this.#finish();
      this.page.failed(reason);
    }
    this.queue.resync(); // the request may have arrived despite the error
  }

  #finish() {
    if (!this.#chosen) return;
    const { control, timer, stop } = this.#chosen;
    this.#chosen = null;
    clearTimeout(timer);
    stop.abort();
    control.removeAttribute("aria-busy");
    this.page.showWaiting("");
  }
}
