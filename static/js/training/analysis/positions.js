// A position is `{ width, height, mines, rows }`, and is never changed in place. Its rows can reach
// beyond its size, so that a board that shrinks and grows again gets its drawing back.

import { fill, words } from "./words.js";

const COVERED = "#";
const [LEAST_SIDE, MOST_SIDE] = [2, 100];

export function shownRows({ width, height, rows }) {
  return Array.from({ length: height }, (_, y) => {
    return (rows[y] ?? "").slice(0, width).padEnd(width, COVERED);
  });
}

export function write(position) {
  const { width, height, mines } = position;
  return [`${width}x${height}x${mines}`, ...shownRows(position), ""].join("\n");
}

// Reads only what the site itself writes, and gives null for the rest, which the server reads.
export function readPlain(text) {
  const [heading, ...rows] = text
    .trim()
    .replaceAll("H", COVERED)
    .split(/\r\n?|\n/);
  const [width, height, mines] = /^\d+x\d+x\d+$/.test(heading)
    ? heading.split("x").map(Number)
    : [];
  const isRow = (row) => row.length === width && /^[#m*.1-8]+$/.test(row);
  const position = { width, height, mines, rows };
  return rows.length === height && rows.every(isRow) && !sizeFault(position) ? position : null;
}

// What is wrong with a size, or "".
export function sizeFault({ width, height, mines }) {
  const isWithin = (number, least, most) =>
    Number.isInteger(number) && least <= number && number <= most;
  if (![width, height].every((side) => isWithin(side, LEAST_SIDE, MOST_SIDE))) {
    return fill(words.badSides, { least: LEAST_SIDE, most: MOST_SIDE });
  }
  const most = width * height - 1;
  return isWithin(mines, 1, most) ? "" : fill(words.badMines, { width, height, most });
}

// `points` count from 1. If they all show the sign already, the same position comes back.
export function painted(position, points, sign) {
  const rows = Array.from({ length: position.height }, (_, y) => position.rows[y] ?? "");
  rows.push(...position.rows.slice(position.height));
  const isNew = ([x, y]) =>
    x <= position.width && y <= position.height && (rows[y - 1][x - 1] ?? COVERED) !== sign;
  const changed = points.filter(isNew);
  for (const [x, y] of changed) {
    const row = rows[y - 1].padEnd(x, COVERED);
    rows[y - 1] = row.slice(0, x - 1) + sign + row.slice(x);
  }
  return changed.length ? { ...position, rows } : position;
}

// The rows with only those cells that lie beyond the size.
export function cutOffRows({ width, height, rows }) {
  return rows.map((row, y) => {
    if (y >= height) return row;
    return row.length > width ? COVERED.repeat(width) + row.slice(width) : "";
  });
}

// Adds rows from `cutOffRows` back to a position that was read from text.
export function withCutOff(position, cutOff) {
  const rows = position.rows.map((row, y) => row + (cutOff[y] ?? "").slice(position.width));
  return { ...position, rows: [...rows, ...cutOff.slice(position.height)] };
}

export function emptied(position) {
  return position.rows.some((row) => /[^#]/.test(row)) ? { ...position, rows: [] } : position;
}
