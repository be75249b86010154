// Sends files a few at a time, and retries after a lost connection or a busy server. Sending one
// twice is harmless, because the server recognises a replay that it already has.

import { post } from "../csrf.js";
import { words } from "../words.js";

const FILES_AT_A_TIME = 10;
const BYTES_AT_A_TIME = 900_000;
const ANSWER_WITHIN_MS = 120_000;
const RETRY_SECONDS = 3;
const WORTH_RETRYING = [408, 429, 502, 503, 504];

// `queue` can grow meanwhile. `report` gets each game's result, `done` is called for each file,
// and `say` gets the reason for a wait.
export async function sendAll(form, queue, { report, done, say }) {
  const refuse = (name, error) => {
    report({ name, error });
    done();
  };
  while (queue.length) {
    let waiting = await nextBatch(form, queue, refuse);
    while (waiting.length) {
      // The server can resume a partly read set only if it is the request's first file.
      const next = waiting.findIndex(({ skip }, place) => place && skip);
      const batch = next < 0 ? waiting : waiting.slice(0, next);
      const results = await send(form, batch);
      const late = results.find((result) => result.retry_after);
      say(late?.error ?? "");
      for (const [place, entry] of batch.entries()) {
        const own = results.filter(({ name }) => name === `${place}`);
        for (const result of own) if (!result.retry_after) report({ ...result, name: entry.name });
        const { retry_after, number } = own.at(-1) ?? {};
        if (number) entry.skip = number - 1;
        entry.isDone = !retry_after;
        if (entry.isDone) done();
      }
      waiting = waiting.filter(({ isDone }) => !isDone);
      if (late) await wait(late.retry_after);
    }
  }
}

async function nextBatch(form, queue, refuse) {
  const batch = [];
  let bytes = 0;
  while (queue.length && batch.length < FILES_AT_A_TIME) {
    // A large file goes alone, in case a proxy refuses it.
    if (batch.length && bytes + queue[0].size > BYTES_AT_A_TIME) break;
    const file = queue.shift();
    const { name, size } = file;
    if (size > form.dataset.mostBytes) {
      refuse(name, words.tooLarge);
      continue;
    }
    try {
      // Read now, or a file that has been moved would look like a lost connection.
      batch.push({ name, content: new Blob([await file.arrayBuffer()]), skip: 0 });
      bytes += size;
    } catch {
      refuse(name, words.unreadable);
    }
  }
  return batch;
}

async function send(form, batch) {
  const forAll = (error, seconds) =>
    batch.map((_, place) => ({ name: `${place}`, error, retry_after: seconds }));
  const body = new FormData();
  // Files are named by number, because the server drops one whose name it cannot use.
  for (const [place, { content }] of batch.entries()) body.append("file", content, `${place}`);
  body.append("skip", batch[0].skip);
  const headers = { Accept: "application/json" };
  try {
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const reply = await post(form.action, { body, headers, signal });
    if (reply.ok) return (await reply.json()).results;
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
