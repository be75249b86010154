// Keeps a page up to date with its room: over the socket, or by asking while that is not open.

import { byId } from "../elements.js";
import {
  addOwnLines,
  countDown,
  markOwn,
  replaceRegions,
  showAttendance,
  showRows,
} from "../scoreboard.js";
import "../stay-awake.js";
import { dressCrew, fitBoards, nameOf, showBoards } from "../watched-boards.js";
import { fill, setText, words } from "../words.js";
import { announce, mention } from "./voice.js";

const BETWEEN_ASKING_MS = 1000;
const LONGEST_ANSWER_MS = 8000;
const LONGEST_SIGN_IN_MS = 5000;

const headline = () => document.querySelector("#room [data-headline]").textContent.trim();

export class Room {
  subject = "room";
  #isRefused = false;
  #strangerSince = null;
  #pointed = new Set();

  // `page` is told of each message by changed(state, before). For pointing it has cellAt(index),
  // and perhaps pointedAt(cell, text).
  constructor(root, page) {
    Object.assign(this, { root, page, state: root.dataset });
    dressCrew();
    fitBoards();
    markOwn(root, this.state.you);
    countDown(this.state);
  }

  listenOn(line) {
    this.line = line;
    this.#askLater();
  }

  following() {
    const { room, page, version } = this.state;
    return this.#isRefused ? [] : [{ room, page, version }];
  }

  hear(html, { refused, reason }) {
    if (refused) this.#hearRefusal(Number(refused), reason);
    else this.#show(html);
  }

  // Another tab may be signing in. The socket keeps the cookies that it opened with, and the new
  // ones take a moment to arrive.
  #isSigningIn({ you }) {
    const isStranger = you === "0" && this.state.you !== "0";
    this.#strangerSince = isStranger ? (this.#strangerSince ?? performance.now()) : null;
    return isStranger && performance.now() - this.#strangerSince < LONGEST_SIGN_IN_MS;
  }

  #hearRefusal(status, reason) {
    this.#isRefused = status < 429;
    byId("room-trouble").textContent = reason;
  }

  #askLater() {
    setTimeout(async () => {
      if (!this.line.isOpen && !document.hidden && !this.#isRefused) await this.#ask();
      this.#askLater();
    }, BETWEEN_ASKING_MS);
  }

  async #ask() {
    const { newsUrl, page, version } = this.state;
    const signal = AbortSignal.timeout(LONGEST_ANSWER_MS);
    try {
      const reply = await fetch(`${newsUrl}?${new URLSearchParams({ page, version })}`, { signal });
      const text = await reply.text();
      if (this.line.isOpen) return; // which has newer news
      if (reply.ok) this.#show(text);
      else this.#hearRefusal(reply.status, reply.status < 500 ? text : words.roomOffline);
    } catch {
      if (!this.line.isOpen) this.#hearRefusal(503, words.roomOffline);
    }
  }

  #show(html) {
    const holder = document.createElement("template");
    holder.innerHTML = html;
    const message = holder.content.firstElementChild;
    if (this.#isSigningIn(message.dataset)) return this.line.drop();
    const [figures, own, panel] = message.children;
    const [ownRow, ownResult, ownLines] = JSON.parse(own.textContent || "[]");
    const [before, saidBefore] = [{ ...this.state }, headline()];
    Object.assign(this.state, message.dataset);
    byId("room-trouble").replaceChildren();
    if (panel) {
      // A finish is cheered once, and not again whenever someone joins or leaves.
      const isSame = this.state.status === before.status && this.state.round === before.round;
      this.root.classList.toggle("settled", isSame);
      replaceRegions(message);
      dressCrew();
      addOwnLines(ownLines, this.state.you);
      byId("own-result")?.replaceChildren(ownResult);
      byId("to-own-game")?.setAttribute("href", this.state.play);
    }
    this.#showFigures(JSON.parse(figures.textContent), ownRow);
    markOwn(this.root, this.state.you);
    if (message.dataset.msLeft) countDown(this.state);
    const hasMovedOn = this.state.status !== before.status;
    if (hasMovedOn) announce([headline(), ownResult].filter(Boolean).join(". "));
    else if (headline() !== saidBefore) mention(headline());
    this.page.changed?.(this.state, before);
  }

  #showFigures({ rows, boards, width, health, pointers, wait, away, headCount }, ownRow) {
    const isBehind = ownRow && !rows.some(([number]) => number === ownRow[0]);
    const [winner] = showRows(byId("room-rows"), isBehind ? [...rows, ownRow] : rows);
    const isShared = this.root.matches(".signed");
    if (winner && !isShared) mention(fill(words.finished, { name: winner }));
    if (byId("room-boards")) showBoards(byId("room-boards"), boards, width);
    if (away) showAttendance(this.root, away, headCount);
    this.root.querySelector("[data-team-health]")?.replaceChildren(health);
    setText(byId("room-wait"), wait ?? "");
    this.#showPointers(pointers);
  }

  #showPointers(pointers) {
    for (const mark of document.querySelectorAll(".pointed")) {
      if (!pointers.some((pointer) => `${pointer}` === mark.dataset.pointer)) mark.remove();
    }
    for (const pointer of pointers) {
      const [number, index] = pointer;
      const cell = this.page.cellAt(index);
      if (!cell || cell.querySelector(`[data-pointer="${pointer}"]`)) continue;
      const mark = Object.assign(document.createElement("i"), { className: "pointed" });
      Object.assign(mark.dataset, { by: number, pointer });
      cell.append(mark);
      if (this.#pointed.has(`${pointer}`) || String(number) === this.state.you) continue;
      const width = cell.parentElement.children.length;
      const [x, y] = [(index % width) + 1, Math.floor(index / width) + 1];
      const text = fill(words.points, { name: nameOf(number), x, y });
      mention(text);
      this.page.pointedAt?.(cell, text);
    }
    this.#pointed = new Set(pointers.map(String));
  }
}

export const isRunning = ({ status }) => ["countdown", "playing"].includes(status);
