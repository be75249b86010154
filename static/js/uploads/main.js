// Uploads whatever is chosen or dropped, with progress and a result for each file.

import { takeDrops } from "../dropping.js";
import { byId } from "../elements.js";
import { fill, setText, words } from "../words.js";
import { filesIn, filesInChosen } from "./folders.js";
import { noteProgress, watchForStops } from "./leaving.js";
import { sendAll } from "./sending.js";

const form = byId("upload");
const folder = byId("folder");
const queue = [];
let tally = null; // while files are being sent

async function add(files) {
  if (!files.length) return setText(byId("status"), words.noFiles);
  for (const file of files) queue.push(file);
  if (tally) return count("total", files.length);
  tally = { total: 0, done: 0, added: 0, repeats: 0, refused: 0 };
  for (const id of ["refused", "taken"]) byId(id).replaceChildren();
  byId("progress").hidden = false;
  count("total", files.length);
  const say = (text) => setText(byId("status"), text || words.sending);
  say("");
  await sendAll(form, queue, { report, say, done: () => count("done") });
  setText(byId("status"), fill(words.totals, tally));
  tally = null;
  noteProgress(null);
  await showLibrary();
}

function count(name, more = 1) {
  tally[name] += more;
  noteProgress(tally);
  Object.assign(byId("progress"), { max: tally.total, value: tally.done });
  setText(byId("count"), fill(words.progress, tally));
}

function report({ name, number, game, error, summary, repeat }) {
  const make = (tag, textContent, more) =>
    Object.assign(document.createElement(tag), { textContent, ...more });
  const item = make("li");
  item.append(make("b", number ? fill(words.inSet, { name, number }) : name));
  // In a tab of its own, so that looking at one game does not stop the upload.
  const link = { href: `${game}replay/`, target: "_blank" };
  item.append(game ? make("a", summary, link) : make("span", error));
  if (repeat) item.append(make("span", words.repeat, { className: "badge" }));
  byId(game ? "taken" : "refused").append(item);
  byId("results").hidden = false;
  count(repeat ? "repeats" : game ? "added" : "refused");
}

async function showLibrary() {
  try {
    const html = await (await fetch(location.href)).text();
    const library = new DOMParser().parseFromString(html, "text/html").getElementById("library");
    if (library) byId("library").replaceWith(library);
  } catch {
    addEventListener("online", showLibrary, { once: true });
  }
}

function takeChosen() {
  const files = [...form.elements.file.files];
  form.elements.file.value = ""; // or choosing the same files again would be no change
  if (files.length) add(files);
}

function takeFolder() {
  const files = filesInChosen(folder);
  folder.value = "";
  add(files);
}

form.elements.file.addEventListener("change", takeChosen);
folder.addEventListener("change", takeFolder);
// Chromium tells of an empty folder just as it does when the chooser is closed.
folder.addEventListener("cancel", () => tally || setText(byId("status"), words.noneChosen));
byId("choose-folder").addEventListener("click", () => folder.click());
byId("choose-folder").hidden = !("webkitdirectory" in folder);
takeDrops(form, async (transfer) => add(await filesIn(transfer)));
watchForStops((stopped) => setText(byId("status"), fill(words.stopped, stopped)));
takeChosen(); // any that were chosen before this script came
