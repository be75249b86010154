// Updates the game's page in place: from the server's replies, and at once for Next game.

import { byId } from "../elements.js";
import { showCounters } from "./counters.js";
import { celebrate, playTune } from "./effects.js";

const REPLACED_ONLY_IF_CHANGED = ["heading", "standing", "session", "who"];

// An open result is replaced only if moderation or a sign-in changed it, so its details stay open.
const isSameResult = (old, panel) =>
  !old.hidden && ["moderation", "owner"].every((key) => old.dataset[key] === panel.dataset[key]);
// In a room, the whole result is one heading.
const titleOf = (result) => (result.querySelector("h2") ?? result).textContent.trim();

// Announces text to a screen reader. It makes a new node, so that a repeat is announced too.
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

  // Shows a fresh board for Next game at once. It has the same settings, so the reply will match.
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
    if (REPLACED_ONLY_IF_CHANGED.includes(panel.id) && old.isEqualNode(panel)) return;
    const focused = old.contains(document.activeElement) && document.activeElement.id;
    const isNewlyVoided = panel.dataset.moderation === "void" && old.dataset.moderation !== "void";
    if (isNewlyVoided) say(titleOf(panel));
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
