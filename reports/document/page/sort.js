// Sorts a table by the column whose title is pressed: up, down, and then back to the first order.
// Each tbody is a group of rows, which stay together.
"use strict";

/** @typedef {{number: number, text: string}} Key  `number` is NaN for words. */

/** @type {Map<string, number>} */
const units = new Map([
  ["ns", 1], ["us", 1e3], ["ms", 1e6], ["s", 1e9],
  ["M", 1e6], ["G", 1e9], ["T", 1e12], ["P", 1e15], ["E", 1e18],
  ["KiB", 2 ** 10], ["MiB", 2 ** 20], ["GiB", 2 ** 30], ["TiB", 2 ** 40], ["PiB", 2 ** 50],
  ["EiB", 2 ** 60],
]);
// Runs of digits compare as numbers, which puts 32x8 before 32x16.
const collator = new Intl.Collator("en", { numeric: true });

/** @type {(text: string) => Key} */
function keyOf(text) {
  const found = /^(under |over )?([-+]?\d[\d,]*(?:\.\d+)?)(?: ([A-Za-z]+))?/.exec(text);
  if (!found) return { number: NaN, text };
  const nudge = !found[1] ? 0 : found[1] === "under " ? -0.5 : 0.5;
  const number = Number(found[2].replaceAll(",", "")) * (units.get(found[3]) ?? 1);
  return { number: number + nudge, text };
}

/** @type {(a: Key, b: Key) => number} */
function compare(a, b) {
  const wordsLast = Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number));
  return wordsLast || a.number - b.number || collator.compare(a.text, b.text);
}

/**
 * The key of the group's row that would come first, or undefined if all are blank.
 * @type {(group: HTMLTableSectionElement, column: number, sign: number) => Key | undefined}
 */
function leadingKey(group, column, sign) {
  return Array.from(group.rows, (row) => (row.cells[column].textContent ?? "").trim())
    .filter((text) => text !== "" && text !== "-")
    .map(keyOf)
    .sort((a, b) => sign * compare(a, b))[0];
}

/**
 * Blanks go last in both directions.
 * @type {(groups: HTMLTableSectionElement[], column: number, sign: number) => Element[]}
 */
function sorted(groups, column, sign) {
  return groups
    .map((group) => ({ group, key: leadingKey(group, column, sign) }))
    .sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : +!a.key - +!b.key))
    .map(({ group }) => group);
}

/** @type {(table: HTMLTableElement) => void} */
function makeSortable(table) {
  const groups = Array.from(table.tBodies);
  const titles = Array.from(table.rows[0].cells);
  for (const title of titles.filter((cell) => cell.textContent)) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...Array.from(title.childNodes));
    title.append(button);
    title.addEventListener("click", () => {
      const before = title.getAttribute("aria-sort");
      const sign = !before ? 1 : before === "ascending" ? -1 : 0;
      for (const other of titles) other.removeAttribute("aria-sort");
      if (sign) title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      table.append(...(sign ? sorted(groups, title.cellIndex, sign) : groups));
    });
  }
}

for (const table of Array.from(document.querySelectorAll("table"))) {
  if (table.tBodies.length > 1) makeSortable(table);
}
