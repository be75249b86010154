// JSON values in the browser's storage. If storage is turned off, nothing is remembered.
// The store is given by name, because even reading `window.localStorage` can throw.

export function recall(key, store = "sessionStorage") {
  try {
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}

// A value of null removes the key.
export function remember(key, value, store = "sessionStorage") {
  try {
    if (value === null) window[store].removeItem(key);
    else window[store].setItem(key, JSON.stringify(value));
  } catch {}
}
