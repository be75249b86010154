// Changes the page in place: by the server's replies, and ahead of them for the next game.

import { byId } from "../elements.js";
import { celebrate } from "./celebration.js";
import { showCounters } from "./counters.js";
import { playTune } from "./sound.js";

const UNLESS_EQUAL = ["heading", "standing", "session", "who"];

// A result keeps its open details and its loss's reason, until staff or a sign-in change it.
const isSameResult = (old, panel) =>
  !old.hidden && ["moderation", "owner"].every((key) => old.dataset[key] === panel.dataset[key]);

// A new node each time, so that a screen reader also says the same words twice.
export const say = (text) => byId("said").replaceChildren(text);

export class Screen {
  #showsPause;

  constructor(game, { board, aim, coach }) {
    Object.assign(this, { game, board, aim, coach });
    this.#showsPause = this.isPaused;
    showCounters(game.dataset);
  }

  get isPaused() {
    return this.game.dataset.status === "paused";
  }

  // `controls` are those that differ during a pause. The server sends no cells for it.
  #followPause(controls = []) {
    if (this.#showsPause === this.isPaused) return;
    this.#showsPause = this.isPaused;
    if (this.isPaused) {
      this.coach.reset();
      this.board.blank();
    } else byId("curtain").replaceChildren();
    for (const control of controls) this.replacePanel(control);
    if (this.isPaused) byId("resume").querySelector("button").focus();
    else this.aim.focus();
  }

  // The next game has the same terms, so this is what the server will send.
  blank() {
    const { game, board, coach } = this;
    const fresh = { status: "ready", ms: 0, left: game.dataset.mines, laid: 0, startCell: "" };
    Object.assign(game.dataset, fresh, { health: byId("health").children.length });
    game.classList.remove("cleared");
    for (const passing of game.querySelectorAll(".confetti, .flash")) passing.remove();
    for (const id of ["outcome", "standing"]) byId(id).hidden = true;
    this.#followPause();
    coach.reset();
    board.blank();
    showCounters(game.dataset);
  }

  applyState(state) {
    const { game, board } = this;
    const { ack: _ack, since: _since, said, ...figures } = state.dataset;
    const before = { ...game.dataset };
    for (const [name, value] of Object.entries(figures)) {
      if (before[name] !== value) game.dataset[name] = value;
    }
    showCounters(game.dataset);
    board.patch(state);
    this.coach.hints.check();
    const { status, startCell } = game.dataset;
    if (status !== before.status || figures.url) {
      board.annotate("start", status === "ready" && startCell ? { [startCell]: "" } : {});
    }
    if (status === "won" && before.status !== "won") {
      game.classList.add("cleared");
      celebrate(byId("pane"));
    }
    if (said && "sound" in game.dataset) {
      const hurt = Number(figures.health) < Number(before.health);
      playTune({ won: "won", lost: "lost" }[status] ?? (hurt ? "hit" : "move"));
    }
  }

  replacePanel(panel) {
    if (panel.id === "if-pause-changed") return this.#followPause([...panel.children]);
    const old = byId(panel.id);
    if (!old || (panel.id === "outcome" && isSameResult(old, panel))) return;
    if (UNLESS_EQUAL.includes(panel.id) && old.isEqualNode(panel)) return;
    const focused = old.contains(document.activeElement) && document.activeElement.id;
    old.replaceWith(panel);
    htmx.process(panel);
    if (focused) byId(focused)?.focus();
    if (panel.id === "heading") this.#retitle(panel);
    const needsRoom = ["hint", "outcome"].includes(panel.id) && !panel.hidden;
    if (needsRoom) for (const message of this.game.querySelectorAll(".flash")) message.remove();
    if (panel.id === "hint") this.coach.showHint();
    if (panel.id === "risks") this.coach.risks.show();
    if (panel.id === "outcome" && !panel.hidden) panel.parentElement.scrollTop = 0;
  }

  #retitle(heading) {
    const site = document.title.split(" · ").at(-1);
    document.title = `${heading.firstElementChild.textContent} · ${site}`;
  }
}
