// Sends files a few at a time, and keeps at it through a lost connection or a busy server.
// Sending one twice is harmless, because the same replay is one game.

import { csrfToken } from "../csrf.js";
import { words } from "../words.js";

const FILES_AT_A_TIME = 10;
const BYTES_AT_A_TIME = 900_000;
const ANSWER_WITHIN_MS = 120_000;
const RETRY_SECONDS = 3;
const WORTH_RETRYING = [408, 429, 502, 503, 504];

// `queue` can grow meanwhile. `report` gets each file's result, and `say` the reason for a wait.
export async function sendAll(form, queue, { report, say }) {
  while (queue.length) {
    let batch = await nextBatch(form, queue, report);
    while (batch.length) {
      const results = await send(form, batch);
      const late = results.find((result) => result.retry_after);
      say(late?.error ?? "");
      for (const result of results) if (!result.retry_after) report(result);
      batch = batch.filter((_, place) => results[place].retry_after);
      if (late) await wait(late.retry_after);
    }
  }
}

async function nextBatch(form, queue, report) {
  const batch = [];
  let bytes = 0;
  while (queue.length && batch.length < FILES_AT_A_TIME) {
    // A large file goes alone, in case a proxy refuses it.
    if (batch.length && bytes + queue[0].size > BYTES_AT_A_TIME) break;
    const file = queue.shift();
    const { name, size } = file;
    if (size > form.dataset.mostBytes) {
      report({ name, error: words.tooLarge });
      continue;
    }
    try {
      // Read now, or a file that has been moved would look like a lost connection.
      batch.push(new File([await file.arrayBuffer()], name));
      bytes += size;
    } catch {
      report({ name, error: words.unreadable });
    }
  }
  return batch;
}

async function send(form, batch) {
  const forAll = (error, seconds) =>
    batch.map(({ name }) => ({ name, error, retry_after: seconds }));
  const body = new FormData();
  // By number, because the server drops a file whose name it cannot use.
  for (const [place, file] of batch.entries()) body.append("file", file, `${place}`);
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  try {
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const reply = await fetch(form.action, { method: "POST", body, headers, signal });
    if (reply.ok) {
      const { results } = await reply.json();
      return batch.map(({ name }, place) => ({ ...results[place], name }));
    }
    const { error } = await reply.json().catch(() => ({}));
    if (!WORTH_RETRYING.includes(reply.status)) return forAll(error ?? words.failed);
    return forAll(
      error ?? words.offline,
      Number(reply.headers.get("Retry-After")) || RETRY_SECONDS,
    );
  } catch {
    return forAll(words.offline, RETRY_SECONDS);
  }
}

function wait(seconds) {
  return new Promise((over) => setTimeout(over, 1000 * seconds));
}
