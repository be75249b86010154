// On the page of preferences, puts buttons in place of each field of keys: choose one, and press
// the key. The hidden fields stay the only state, and are what the form sends.

import { byId, create } from "./elements.js";
import { bareKeyOf, isCharacter, keyOf } from "./keys.js";
import { fill, words } from "./words.js";

const MODIFIER = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock)$/;

const section = byId("keys");
const mostKeys = Number(section.dataset.mostKeys);
const withControl = section.dataset.withControl.split(" ");
const fields = [...section.querySelectorAll("[data-default]")];
const message = byId("key-message");
let waiting = null; // the button that waits for a key, with its field and its place in it

const keysIn = (field) => field.value.match(/\S+/g) ?? [];
const labelOf = (field) => field.labels[0].textContent;
const slotsOf = (field) => field.nextElementSibling;

function nameOf(key) {
  const [, modifier, bare] = key.match(/^(?:(\w+)\+)?(.+)$/u);
  const name = words.names[bare] ?? bare;
  return modifier ? `${words.modifiers[modifier] ?? modifier} + ${name}` : name;
}

function button(attributes, text, onclick) {
  return Object.assign(create("button", { type: "button", ...attributes }, text), { onclick });
}

function slot(field, place) {
  const key = keysIn(field)[place];
  const text = key ? nameOf(key) : words.add;
  const chooser = button({ class: key ? "bound" : "unbound" }, text, () => wait(field, place));
  if (!key) return create("span", {}, chooser);
  const label = fill(words.remove, { key: text });
  const remover = button({ "aria-label": label, title: label }, "×", ({ detail }) => {
    if (detail < 2) bind(field, place, null); // the next key has moved under a double click
  });
  return create("span", {}, chooser, remover);
}

function draw(field) {
  const count = Math.min(keysIn(field).length + 1, mostKeys);
  slotsOf(field).replaceChildren(...Array.from({ length: count }, (_, n) => slot(field, n)));
}

function setKeys(field, keys) {
  field.value = [...new Set(keys.filter(Boolean))].join(" ");
  field.parentElement.querySelector(".errorlist")?.remove();
  draw(field);
}

function chooserAt(field, place) {
  const slots = slotsOf(field);
  return (slots.children[place] ?? slots.lastElementChild).firstElementChild;
}

// Shows the message under this element, where the player is looking.
function tell(element, ...content) {
  element.after(message);
  message.replaceChildren(...content);
  message.scrollIntoView({ block: "nearest" });
}

function stopWaiting() {
  if (!waiting) return;
  waiting.chooser.textContent = waiting.text;
  waiting.chooser.removeAttribute("aria-pressed");
  waiting = null;
}

function wait(field, place) {
  stopWaiting();
  const chooser = chooserAt(field, place);
  waiting = { field, place, chooser, text: chooser.textContent };
  chooser.textContent = words.press;
  chooser.setAttribute("aria-pressed", "true");
  chooser.focus(); // Safari does not focus a button that is clicked
}

function bind(field, place, key) {
  const keys = keysIn(field);
  keys[place] = key;
  setKeys(field, keys);
  message.replaceChildren();
  chooserAt(field, place).focus();
}

function offerToTake(field, place, key, owner) {
  const action = labelOf(owner);
  const take = button({}, words.take, () => {
    const others = keysIn(owner).filter((each) => each !== key);
    setKeys(owner, others);
    bind(field, place, key);
    if (!others.length) tell(slotsOf(field), fill(words.keyless, { action }));
  });
  tell(slotsOf(field), fill(words.taken, { key: nameOf(key), action }), take);
}

function whyUnusable(event) {
  const [key, bare] = [keyOf(event), bareKeyOf(event)];
  if (/^(Control|Alt)\+/.test(key) && !withControl.includes(key)) return words.browsersOwn;
  return isCharacter(bare) || bare in words.names ? "" : fill(words.unusable, { key: bare });
}

function onKey(event) {
  if (!waiting || MODIFIER.test(event.key)) return;
  if (event.key !== "Tab") event.preventDefault(); // so that the focus is never trapped
  if (event.repeat) return; // Enter is still held from pressing the button
  if (event.key === "Escape") return stopWaiting();
  const [{ field, place }, key, refusal] = [waiting, keyOf(event), whyUnusable(event)];
  if (refusal) return tell(slotsOf(field), refusal);
  stopWaiting();
  // Some browsers click a button when Space comes up, whatever happened when it went down.
  addEventListener("keyup", (up) => up.preventDefault(), { once: true });
  const owner = fields.find((other) => other !== field && keysIn(other).includes(key));
  if (owner) offerToTake(field, place, key, owner);
  else bind(field, place, key);
}

for (const field of fields) {
  const label = Object.assign(field.labels[0], { id: `${field.id}_label` });
  // The group takes the field's id, so that the list of errors still leads to it.
  field.after(create("div", { class: "slots", role: "group", "aria-labelledby": label.id }));
  slotsOf(field).id = field.id;
  field.id = label.htmlFor = `${field.id}_text`;
  field.hidden = true;
  draw(field);
}
addEventListener("keydown", onKey, true);
section.addEventListener("focusout", ({ target }) => target === waiting?.chooser && stopWaiting());
byId("reset-keys").addEventListener("click", (event) => {
  event.preventDefault();
  for (const field of fields) setKeys(field, [field.dataset.default]);
  tell(event.target, words.wereReset);
});
// The Back button restores the fields' values only after this script has run.
addEventListener("pageshow", () => fields.forEach(draw));
if (location.hash === "#keys") section.open = true;
