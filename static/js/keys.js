// Spells the key of a keyboard event, as accounts/keys.py does: "M", "?", "Shift+R", "ArrowLeft".

const FIRST_FOREIGN_LETTER = "\u0370"; // Greek comes first after the Latin blocks
// What an English keyboard has where other scripts put their further letters.
const SIGNS = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

export const isCharacter = (key) => [...key].length === 1;

// The key without its modifiers, whatever Caps Lock says. On a layout without Latin letters, such
// as Russian, a letter goes by its place.
export function bareKeyOf({ key = "", code }) {
  if (key === " ") return "Space";
  if (!isCharacter(key)) return key;
  const isForeign = key >= FIRST_FOREIGN_LETTER && /[\p{L}\p{M}]/u.test(key);
  if (isForeign) return SIGNS[code] ?? code.replace(/^(Key|Digit)/, "");
  const [small] = key.toLowerCase();
  return small.toUpperCase().toLowerCase() === small ? small.toUpperCase() : small;
}

// Shift and AltGr are left out where they only serve to type a sign or a digit.
export function keyOf(event) {
  const key = bareKeyOf(event);
  const isSign = isCharacter(key) && key === key.toLowerCase();
  // Windows reports AltGr as Ctrl and Alt.
  if (isSign && event.getModifierState?.("AltGraph")) return key;
  if (event.altKey) return `Alt+${key}`;
  if (event.ctrlKey || event.metaKey) return `Control+${key}`;
  return event.shiftKey && !isSign ? `Shift+${key}` : key;
}
