// How a number looks as its mines are marked: it can dim, and it can count down.

import { fill, words } from "../words.js";
import { around, isNumber, numberOf } from "./cells.js";

const COUNTS_AS_MARK = ["marked", "hit", "wrong"];

const isMark = (cell) => COUNTS_AS_MARK.includes(cell?.getAttribute("data-state"));

// What a screen reader calls the cell. A number that has counted down is said with its count.
export function spoken(cell) {
  const number = words.states[cell.getAttribute("data-state")];
  const count = cell.getAttribute("data-unmarked");
  if (count === null || !isNumber(cell)) return number;
  return fill(count < 0 ? words.overMarked : words.toMark, { number, count });
}

// Sets `data-unmarked` where the count differs from the number. Returns whether that changed.
export function followMarks(cell, { dims, countsDown }) {
  const number = numberOf(cell);
  const marks = number && (dims || countsDown) ? around(cell).filter(isMark).length : 0;
  if (dims) cell.classList.toggle("satisfied", number > 0 && marks === number);
  const count = countsDown && marks ? String(number - marks) : null;
  if (count === cell.getAttribute("data-unmarked")) return false;
  if (count === null) cell.removeAttribute("data-unmarked");
  else cell.setAttribute("data-unmarked", count);
  if (number) cell.firstChild.data = count ?? number; // in co-op, a pointer can follow the text
  return true;
}
