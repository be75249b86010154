// All that the player has entered, as one value. Each function here returns the next such value.
//
//   position   What the board shows.
//   size       The size fields that differ from it, as typed, and `sizeFault`: why they were refused.
//   typed      The box's `{ text, isOnBoard, fault }`, or null while the box follows the board. A
//              refused text also has `isUnsent` and its `olderSize`, so that it can be read again.
//   incoming   What the server is reading, or null:
//     text or file
//     edits      Those made meanwhile. They show at once, and are made again on what comes back.
//     olderSize  For a paste or a file, the size typed before it, which goes only if it is read.
//     cutOff     For a typed text, the cells beyond the board's size, which it keeps.
//     isRetry    Whether it was sent before.

import { cutOffRows, emptied, painted, readPlain, sizeFault, withCutOff } from "./positions.js";

export function fresh(position) {
  return { position, size: {}, sizeFault: "", typed: null, incoming: null };
}

export function withSize(state, fields) {
  const differs = ([name, value]) => value !== String(state.position[name]);
  const size = Object.fromEntries(Object.entries({ ...state.size, ...fields }).filter(differs));
  return { ...state, size, sizeFault: "" };
}

function withPosition(state, position) {
  if (position === state.position) return state;
  return { ...state, position, typed: state.typed?.isOnBoard ? null : state.typed };
}

function resized(state, fields) {
  const numbers = Object.entries(fields).map(([name, value]) => [name, Number(value)]);
  const position = { ...state.position, ...Object.fromEntries(numbers) };
  const fault = sizeFault(position);
  if (fault) return { ...withSize(state, fields), sizeFault: fault };
  return { ...withPosition(state, position), size: {}, sizeFault: "" };
}

// An edit is `{ points, sign }`, `{ clears: true }` or `{ size }`.
export function edited(state, edit) {
  const { position, incoming } = state;
  const noted = {
    ...state,
    incoming: incoming && { ...incoming, edits: [...incoming.edits, edit] },
  };
  if (edit.size) return resized(noted, edit.size);
  const next = edit.clears ? emptied(position) : painted(position, edit.points, edit.sign);
  return withPosition(noted, next);
}

export function withSizeSet(state) {
  return Object.keys(state.size).length ? edited(state, { size: state.size }) : state;
}

// The text stays in the box as it is, so that the caret and the browser's own undo are kept.
// With `olderSize`, it is a whole new position and not a change to this one.
export function withTyped(state, text, olderSize = null) {
  const [position, cutOff] = [readPlain(text), olderSize ? [] : cutOffRows(state.position)];
  const typed = { text, isOnBoard: Boolean(position), fault: "" };
  if (!position) {
    const incoming = text.trim() ? { text, edits: [], olderSize, cutOff } : null;
    return { ...state, typed, incoming };
  }
  const next = { ...fresh(withCutOff(position, cutOff)), typed };
  return withSize(next, newerFields(state.size, olderSize));
}

function newerFields(size, olderSize) {
  const isNewer = ([name, value]) => value !== olderSize?.[name];
  return Object.fromEntries(Object.entries(size).filter(isNewer));
}

// A pasted position has its own size, which replaces any size that was typed before it.
export function withPasted(state, text, { isInBox = false } = {}) {
  const position = !isInBox && readPlain(text);
  return position ? fresh(position) : withTyped(state, text, state.size);
}

// Reads the box's text again, after it failed to reach the board.
export function withRetry(state) {
  const next = withTyped(state, state.typed.text, state.typed.olderSize);
  return { ...next, incoming: next.incoming && { ...next.incoming, isRetry: true } };
}

// A file leaves the box alone, so that a wrong one changes nothing.
export function withFile(state, file) {
  return { ...state, incoming: { file, edits: [], olderSize: state.size } };
}

// The server's answer about what is incoming is `{ position }` or `{ fault, isUnsent }`.
export function withAnswer(state, { position, fault, isUnsent }) {
  const { text, file, edits, olderSize, cutOff = [] } = state.incoming;
  if (!position) {
    const typed = file ? state.typed : { ...state.typed, fault, isUnsent, olderSize };
    return { ...state, incoming: null, typed };
  }
  let next = fresh(withCutOff(position, cutOff));
  if (!file) next.typed = { text, isOnBoard: true, fault: "" };
  for (const edit of edits) {
    const size = edit.size && newerFields(edit.size, olderSize);
    if (!size) next = edited(next, edit);
    else if (Object.keys(size).length) next = edited(next, { size });
  }
  return { ...withSize(next, newerFields(state.size, olderSize)), sizeFault: next.sizeFault };
}
