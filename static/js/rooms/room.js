// Keeps a page up to date with its room: over the socket, or by polling while that is not open.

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
import { fitBoards, nameOf, showBoards, styleCrew } from "../watched-boards.js";
import { fill, setText, words } from "../words.js";
import { announce, announceLater, clearAnnouncement } from "./announcements.js";

const POLL_MS = 1000;
const POLL_TIMEOUT_MS = 8000;
const SIGN_IN_WAIT_MS = 5000;

const headline = () => document.querySelector("#room [data-headline]").textContent.trim();
const shownResult = () => byId("own-result")?.textContent.trim() ?? "";

export class Room {
  subject = "room";
  #isRefused = false;
  #unrecognisedSince = null;
  #announcedPointers = new Set();

  // `page` has callbacks: changed(state, before) after each message, cellAt(index) to find a cell
  // that someone points at, and optionally pointedAt(cell, text).
  constructor(root, page) {
    Object.assign(this, { root, page, state: root.dataset });
    styleCrew();
    fitBoards();
    markOwn(root, this.state.you);
    countDown(this.state);
  }

  listenOn(line) {
    this.line = line;
    this.#pollLater();
  }

  following() {
    const { room, page, version } = this.state;
    return this.#isRefused ? [] : [{ room, page, version }];
  }

  hear(html, { refused, reason }) {
    if (refused) this.#showError(Number(refused), reason);
    else this.#show(html);
  }

  // If the server no longer knows this member, another tab may be signing in. The socket still has
  // the guest's cookies, so for a while it is reopened in the hope of the account's.
  #isSigningIn({ you }) {
    const isUnrecognised = you === "0" && this.state.you !== "0";
    this.#unrecognisedSince = isUnrecognised
      ? (this.#unrecognisedSince ?? performance.now())
      : null;
    return isUnrecognised && performance.now() - this.#unrecognisedSince < SIGN_IN_WAIT_MS;
  }

  #showError(status, reason) {
    this.#isRefused = status < 429;
    byId("room-error").textContent = reason;
  }

  #pollLater() {
    setTimeout(async () => {
      if (!this.line.isOpen && !document.hidden && !this.#isRefused) await this.#poll();
      this.#pollLater();
    }, POLL_MS);
  }

  async #poll() {
    const { newsUrl, page, version } = this.state;
    const signal = AbortSignal.timeout(POLL_TIMEOUT_MS);
    try {
      const reply = await fetch(`${newsUrl}?${new URLSearchParams({ page, version })}`, { signal });
      const text = await reply.text();
      if (this.line.isOpen) return; // the socket has opened, and its messages are newer
      if (reply.ok) this.#show(text);
      else this.#showError(reply.status, reply.status < 500 ? text : words.roomOffline);
    } catch {
      if (!this.line.isOpen) this.#showError(503, words.roomOffline);
    }
  }

  #show(html) {
    const holder = document.createElement("template");
    holder.innerHTML = html;
    const message = holder.content.firstElementChild;
    if (this.#isSigningIn(message.dataset)) return this.line.drop();
    const [liveJson, own, panel] = message.children;
    const [ownRow, ownResult, ownLines] = JSON.parse(own.textContent || "[]");
    const [before, headlineBefore, resultBefore] = [{ ...this.state }, headline(), shownResult()];
    Object.assign(this.state, message.dataset);
    byId("room-error").replaceChildren();
    if (panel) {
      // The podium's animation plays once, and not again whenever someone joins or leaves.
      const isSame = this.state.status === before.status && this.state.round === before.round;
      this.root.classList.toggle("already-shown", isSame);
      replaceRegions(message);
      styleCrew();
      addOwnLines(ownLines, this.state.you);
      byId("own-result")?.replaceChildren(ownResult);
      byId("to-own-game")?.setAttribute("href", this.state.play);
    }
    this.#showLiveData(JSON.parse(liveJson.textContent), ownRow);
    markOwn(this.root, this.state.you);
    if (message.dataset.msLeft) countDown(this.state);
    const hasNewStatus = this.state.status !== before.status;
    if (shownResult() !== resultBefore) clearAnnouncement(); // it told of the earlier result
    if (hasNewStatus) announce([headline(), ownResult].filter(Boolean).join(". "));
    else if (headline() !== headlineBefore) announceLater(headline());
    this.page.changed?.(this.state, before);
  }

  #showLiveData({ rows, boards, width, health, pointers, wait, away, headCount }, ownRow) {
    const isBelowLeaders = ownRow && !rows.some(([number]) => number === ownRow[0]);
    const [winner] = showRows(byId("room-rows"), isBelowLeaders ? [...rows, ownRow] : rows);
    const isShared = this.root.matches(".shared");
    if (winner && !isShared) announceLater(fill(words.finished, { name: winner }));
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
      if (this.#announcedPointers.has(`${pointer}`) || String(number) === this.state.you) continue;
      const width = cell.parentElement.children.length;
      const [x, y] = [(index % width) + 1, Math.floor(index / width) + 1];
      const text = fill(words.points, { name: nameOf(number), x, y });
      announceLater(text);
      this.page.pointedAt?.(cell, text);
    }
    this.#announcedPointers = new Set(pointers.map(String));
  }
}

export const isRunning = ({ status }) => ["countdown", "playing"].includes(status);
