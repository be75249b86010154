// What the analysis board asks of the server: to read a text or a file, and to analyse a position.

import { post } from "../../csrf.js";
import { byId } from "../../elements.js";
import { lightCells } from "../../game/highlights.js";
import { drawRisks } from "../../game/risks.js";
import { ask, parts } from "../exercise.js";
import { bytesOf } from "./files.js";
import { readPlain } from "./positions.js";
import { words } from "./words.js";

const LONGEST_WAIT_MS = 8000;

function formOf({ text, file }) {
  if (!file) return new URLSearchParams({ text, only_read: "" });
  const form = new FormData();
  form.set("file", new Blob([bytesOf(file)]));
  form.set("only_read", "");
  return form;
}

// Resolves to `{ position }` or `{ fault, isUnsent }`.
export async function read(incoming) {
  const unsent = { fault: words.notSent, isUnsent: true };
  try {
    const response = await post(byId("play").getAttribute("action"), {
      headers: { Accept: "application/json" },
      body: formOf(incoming),
      signal: AbortSignal.timeout(LONGEST_WAIT_MS),
    });
    const answer = await response.json();
    if (response.ok) return { position: readPlain(answer.text) };
    return answer.error ? { fault: answer.error, isUnsent: false } : unsent;
  } catch {
    return unsent;
  }
}

// Keeps the analysis, highlights and risks in step with the board, with one request at a time.
export class Coach {
  #text; // the position on the board
  #asked; // the one that was last asked about, unless the board has changed since
  #isAsking = false;
  pansToHint = true;

  // The page arrives with the analysis of `text`, so it need not be requested.
  constructor(text) {
    this.#text = this.#asked = text;
    this.#drawRisks();
  }

  // Marks the analysis as stale when the position has changed.
  follow(text) {
    if (text === this.#text) return;
    [this.#text, this.#asked] = [text, null];
    if (byId("coach").matches(".stale")) return;
    byId("coach").classList.add("stale");
    lightCells();
    drawRisks(parts.board, {});
  }

  // Lets the next `analyse` ask again, if the last one brought nothing.
  forgetFailure() {
    if (byId("coach").matches(".stale")) this.#asked = null;
  }

  async analyse({ again = false } = {}) {
    const text = this.#text;
    if (this.#isAsking || (this.#asked === text && !again)) return;
    this.#isAsking = true;
    const isAnswered = await ask({ text });
    this.#isAsking = false;
    if (text !== this.#text) {
      byId("coach").classList.add("stale");
      return this.analyse();
    }
    this.#asked = text;
    if (!isAnswered) return;
    const lit = lightCells(byId("coach").querySelector("template").dataset.cells);
    if (lit.length && this.pansToHint) parts.viewport.keepInView(...lit);
    this.#drawRisks();
  }

  #drawRisks() {
    drawRisks(parts.board, JSON.parse(byId("risks").dataset.cells || "{}"));
  }
}
