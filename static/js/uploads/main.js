// Uploads whatever is chosen or dropped, with progress and a result for each file.

import { byId, create } from "../elements.js";
import { onFileDrop } from "../file-drop.js";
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
  const item = create(
    "li",
    {},
    create("b", {}, number ? fill(words.inSet, { name, number }) : name),
  );
  // The link opens a new tab, so that looking at one game does not stop the upload.
  const link = { href: `${game}replay/`, target: "_blank" };
  item.append(game ? create("a", link, summary) : create("span", {}, error));
  if (repeat) item.append(create("span", { class: "badge" }, words.repeat));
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
  form.elements.file.value = ""; // so that choosing the same files again fires "change"
  if (files.length) add(files);
}

function takeFolder() {
  const files = filesInChosen(folder);
  folder.value = "";
  add(files);
}

form.elements.file.addEventListener("change", takeChosen);
folder.addEventListener("change", takeFolder);
// Chromium fires "cancel" both for an empty folder and for a closed chooser.
folder.addEventListener("cancel", () => tally || setText(byId("status"), words.noneChosen));
byId("choose-folder").addEventListener("click", () => folder.click());
byId("choose-folder").hidden = !("webkitdirectory" in folder);
onFileDrop(form, async (transfer) => add(await filesIn(transfer)));
watchForStops((stopped) => setText(byId("status"), fill(words.stopped, stopped)));
takeChosen(); // files that were chosen before this script loaded
