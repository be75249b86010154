// The analysis board. Every action makes a new state, and the board, the fields and the address
// follow from that. The server analyses the position after a short pause in the input.

import { byId } from "../elements.js";
import { onFileDrop } from "../file-drop.js";
import { pointOf } from "../game/cells.js";
import { listenToGridKeys } from "../game/keyboard.js";
import { say } from "../game/screen.js";
import { bareKeyOf } from "../keys.js";
import { recall, remember } from "../storage.js";
import {
  addressText,
  fragmentText,
  keepInAddress,
  previousAddressText,
  returnToLatest,
  wasReloaded,
} from "./analysis/address.js";
import { box, scrollToOutcome, showFields, sizeFields } from "./analysis/fields.js";
import { load } from "./analysis/files.js";
import { showPosition } from "./analysis/minefield.js";
import { readPlain, write } from "./analysis/positions.js";
import { Coach, read } from "./analysis/server.js";
import * as states from "./analysis/state.js";
import { listenToStrokes } from "./analysis/strokes.js";
import { Timeline } from "./analysis/timeline.js";
import { fill, setText, words } from "./analysis/words.js";
import { exercise, parts } from "./exercise.js";

const IDLE_MS = 300;
const LONGEST_TEXT = 200_000; // past what the server takes, so that it gives the refusal
const OTHER_KEYS = { 0: ".", Backspace: "#", Delete: "#" };
const HISTORY_BUTTONS = { undo: -1, redo: 1 };

const form = byId("play");
const signs = [...form.elements.brush].map((brush) => brush.value);
const served = readPlain(byId("drawn").value);
const coach = new Coach(write(served));
const beingRead = new Map(); // promises, by the content that they are for

let timeline = new Timeline({ steps: [states.fresh(served)], at: 0 });
let timer = null;
let typingIn = null; // the field being typed in, where Ctrl+Z is left to the browser
let mustScrollToOutcome = false; // whether to scroll to the result of an action, once it is known
let unsentFile = null; // a file that did not reach the server, to be sent again
let addressOnLeaving = null; // what a reload will ask for, even if the address changes meanwhile
let replacesBox = false; // whether the latest input replaced all of the text box

function show() {
  const state = timeline.now;
  const text = write(state.position);
  coach.follow(text);
  showPosition(state.position);
  showFields(state, text);
  for (const [id, by] of Object.entries(HISTORY_BUTTONS)) {
    byId(id).setAttribute("aria-disabled", !timeline.canGo(by));
  }
  if (mustScrollToOutcome && !state.incoming) {
    mustScrollToOutcome = false;
    scrollToOutcome();
  }
  clearTimeout(timer);
  timer = setTimeout(onIdle, IDLE_MS);
}

function onIdle() {
  const { position, incoming } = timeline.now;
  if (incoming) readIncoming();
  else coach.analyse();
  const text = write(position);
  if (timeline.steps.length > 1 || text !== write(served)) keepInAddress(text);
  save();
}

function save() {
  const address = addressOnLeaving ?? addressText();
  remember("analysis", { ...timeline.nearest, address, previousAddress: previousAddressText() });
}

const contentOf = ({ incoming }) => incoming?.file?.base64 ?? incoming?.text;

function readIncoming() {
  const content = contentOf(timeline.now);
  if (!beingRead.has(content)) beingRead.set(content, takeAnswer(timeline.now.incoming, content));
  return beingRead.get(content);
}

// The answer goes to each step that waits for it, wherever Undo has taken the player meanwhile.
async function takeAnswer(incoming, content) {
  const answer = await read(incoming);
  beingRead.delete(content);
  const waits = (state) => contentOf(state) === content;
  if (waits(timeline.now)) {
    const { file, isRetry } = timeline.now.incoming;
    if (answer.position && !isRetry) timeline.keepAhead(waits);
    if (file && answer.fault) refuseFile(file.name, answer.fault);
    if (file && answer.isUnsent) unsentFile = file;
  }
  timeline.revise((state) => (waits(state) ? states.withAnswer(state, answer) : state));
  show();
}

function refuseFile(name, reason) {
  unsentFile = null;
  setText(byId("file-fault"), fill(words.notOpened, { name, reason }));
}

function forgetFile() {
  unsentFile = null;
  setText(byId("file-fault"), "");
}

function change(state, { run = null, field = null, mayBeRefused = false } = {}) {
  typingIn = field;
  forgetFile();
  if (mayBeRefused) timeline.insert(state);
  else timeline.add(state, run);
  show();
}

// Applies a paste or a file, which is read at once and not after a pause.
function enter(state, { field = null } = {}) {
  coach.pansToHint = true;
  mustScrollToOutcome = !field;
  change(state, { field, mayBeRefused: Boolean(state.incoming) });
  if (timeline.now.incoming) readIncoming();
}

const hasUnsentText = () => timeline.now.typed?.isUnsent && !timeline.now.incoming;

// If the board was drawn on after the text came, Undo needs that drawing as a step of its own.
function retryText() {
  const state = states.withRetry(timeline.now);
  if (timeline.hasSameBoard) timeline.replace(state);
  else timeline.insert(state);
  show();
}

// Asks again for whatever did not reach the server.
function resume() {
  coach.forgetFailure();
  if (unsentFile) enterFile(unsentFile);
  else if (hasUnsentText()) retryText();
  else show();
}

// Applies the typed size. Typing it already made an undo step, so this adds none.
function setSize() {
  timeline.replace(states.withSizeSet(timeline.now));
  timeline.endRun();
  typingIn = null;
  show();
}

function draw(points, run, sign = form.elements.brush.value) {
  coach.pansToHint = mustScrollToOutcome = false;
  change(states.edited(timeline.now, { points, sign }), { run });
}

function drawByKey(cell, sign) {
  draw([pointOf(cell)], null, sign);
  setSize();
}

function go(by) {
  if (!timeline.canGo(by)) return;
  timeline.go(by);
  change(timeline.now);
  if (navigator.onLine && hasUnsentText() && timeline.hasSameBoard) retryText();
  say(by < 0 ? words.undone : words.redone);
}

const tidy = (text) => text.slice(0, LONGEST_TEXT).replace(/\r\n?/g, "\n");

async function openFile([chosen]) {
  if (!chosen) return;
  const { position, file, fault } = await load(chosen);
  byId("position-file").value = "";
  if (position) enter(states.fresh(position));
  else if (file) enterFile(file);
  else {
    refuseFile(chosen.name, fault);
    scrollToOutcome();
  }
}

// Waits for any read in progress, so that a bad file cannot replace its result.
async function enterFile(file) {
  while (timeline.now.incoming) await readIncoming();
  enter(states.withFile(timeline.now, file));
}

// Restores the tab's undo history, and adds a position from the link as a new step.
function arrive(text, isPosted = false) {
  addressOnLeaving = null;
  const saved = recall("analysis");
  if (saved) timeline = new Timeline(saved);
  const ownAddresses = [saved?.address, wasReloaded() && saved?.previousAddress];
  const isNew = isPosted || (addressText() && !ownAddresses.includes(addressText()));
  if (isNew) enter(states.withPasted(timeline.now, tidy(text)));
  else resume();
}

listenToStrokes(parts, { draw, lift: setSize });
listenToGridKeys(parts, { open: drawByKey, mark: (cell) => drawByKey(cell, "m") }, say);
parts.board.element.addEventListener("keydown", (event) => {
  const sign = OTHER_KEYS[event.key] ?? event.key;
  // Windows reports AltGr, which types # on many layouts, as Ctrl and Alt.
  if (!signs.includes(sign) || (event.ctrlKey && !event.altKey) || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation(); // the player may have given this key an action in games
  drawByKey(parts.aim.cell ?? event.target, sign);
});

for (const [id, by] of Object.entries(HISTORY_BUTTONS)) {
  Object.assign(byId(id), { type: "button", disabled: false, onclick: () => go(by) });
}
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.target === typingIn) return;
  const by = { Z: event.shiftKey ? 1 : -1, Y: event.ctrlKey ? 1 : 0 }[bareKeyOf(event)];
  if (!by) return;
  event.preventDefault();
  go(by);
});

for (const field of sizeFields) {
  field.addEventListener("input", () => {
    change(states.withSize(timeline.now, { [field.name]: field.value }), { run: "size", field });
  });
}
// A new count of mines moves nothing on the page, so by itself it need not wait for Set.
byId("id_mines").addEventListener("change", () => {
  const isAlone = `${Object.keys(timeline.now.size)}` === "mines";
  if (isAlone && !states.withSizeSet(timeline.now).sizeFault) setSize();
});

box.addEventListener("beforeinput", () => {
  replacesBox = box.selectionEnd - box.selectionStart >= box.value.trim().length;
});
box.addEventListener("input", ({ inputType = "" }) => {
  const [{ now }, text, isPaste] = [timeline, tidy(box.value), inputType.startsWith("insertFrom")];
  if (!isPaste) change(states.withTyped(now, text), { run: "text", field: box });
  else if (replacesBox) enter(states.withPasted(now, text, { isInBox: true }), { field: box });
  else enter(states.withTyped(now, text), { field: box });
});
box.addEventListener("blur", () => {
  if (!box.value.trim()) change({ ...timeline.now, typed: null }, { run: "text" });
  timeline.endRun();
});

form.noValidate = true;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [{ now }, action] = [timeline, event.submitter?.name];
  const isUnread = now.typed && !now.typed.isOnBoard && !now.incoming;
  if (action === "clear") change(states.edited(now, { clears: true }));
  else if (action !== "resize" && isUnread) enter(states.withRetry(now));
  coach.pansToHint = mustScrollToOutcome = true;
  forgetFile();
  setSize();
  if (!timeline.now.incoming) coach.analyse({ again: true });
});

byId("position-file").addEventListener("change", ({ target }) => openFile(target.files));
onFileDrop(exercise, ({ files }) => openFile(files));
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (event.defaultPrevented || !text.trim()) return;
  if (event.target === box) {
    // A whole position takes the place of the one in the box, wherever the caret is.
    if (/\d ?[x×] ?\d+ ?[x×] ?\d.*[\r\n]+\s*\S/i.test(text)) box.select();
  } else if (!sizeFields.includes(event.target) || /[\r\n]/.test(text.trim())) {
    event.preventDefault();
    enter(states.withPasted(timeline.now, tidy(text)));
  }
});

addEventListener("online", resume);
addEventListener("beforeunload", () => (addressOnLeaving = addressText()));
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", () => document.hidden && save());
addEventListener("pageshow", ({ persisted }) => persisted && arrive(addressText()));
addEventListener("hashchange", () => {
  if (fragmentText()) enter(states.withPasted(timeline.now, tidy(fragmentText())));
});

arrive(fragmentText() ?? box.defaultValue, "posted" in byId("drawn").dataset);
byId("drawn").remove(); // only the no-script form needs it, and it enlarges each request
returnToLatest();
exercise.dataset.ready = "";
