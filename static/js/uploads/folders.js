// Lists the files in a chosen or dropped folder, skipping hidden ones such as .DS_Store.

// The chosen folder's own name may start with a dot, so only the names below it are checked.
export function filesInChosen({ files }) {
  return [...files].filter((file) => !file.webkitRelativePath.includes("/."));
}

// The files in a drop, with those inside any folder that was dropped.
export async function filesIn({ items }) {
  // A drop can be read only until its event returns, so nothing is awaited before this.
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const lists = dropped.map(([entry, file]) => (entry?.isDirectory ? within(entry) : file));
  return (await Promise.all(lists)).flat().filter(Boolean);
}

async function within(entry) {
  if (entry.isFile) return new Promise((found) => entry.file(found, () => found(null)));
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    // `readEntries` returns the entries in batches, and then an empty one.
    const entries = await new Promise((found) => reader.readEntries(found, () => found([])));
    if (!entries.length) return files.flat();
    const shown = entries.filter(({ name }) => !name.startsWith("."));
    files.push(...(await Promise.all(shown.map(within))));
  }
}
