// Helpers for finding, creating and focusing elements.

export const byId = (id) => document.getElementById(id);

export function create(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// `make` is given the number of each child that is missing, counted from 1.
export function keepChildren(parent, count, make) {
  const children = [...parent.children];
  for (const child of children.slice(count)) child.remove();
  for (let number = children.length + 1; number <= count; number++) parent.append(make(number));
}

// Android's Chrome ignores `preventScroll`, so whatever it scrolls is put back.
export function focusInPlace(element) {
  if (!element) return;
  const places = [];
  for (let box = element.parentElement; box; box = box.parentElement) {
    places.push([box, box.scrollLeft, box.scrollTop]);
  }
  element.focus({ preventScroll: true });
  for (const [box, left, top] of places) {
    if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo(left, top);
  }
}
