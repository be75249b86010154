// A file is kept as `{ name, base64 }`, which the tab can remember. The server decodes its bytes.

import { byId } from "../../elements.js";
import { readPlain } from "./positions.js";
import { fill, words } from "./words.js";

export const bytesOf = ({ base64 }) => Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));

// Resolves to `{ position }` for the site's own format, and otherwise to `{ file }` or `{ fault }`.
export async function load(chosen) {
  const most = Number(byId("position-file").dataset.mostBytes);
  if (chosen.size > most) return { fault: fill(words.tooLarge, { size: most / 1024 }) };
  const buffer = await chosen.arrayBuffer().catch(() => null);
  if (!buffer) return { fault: "" };
  const position = readPlain(new TextDecoder().decode(buffer));
  if (position) return { position };
  const letters = Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte));
  return { file: { name: chosen.name, base64: btoa(letters.join("")) } };
}
