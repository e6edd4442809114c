// A table whose rows change every second. A row and a cell that stay are left alone, so that the keyboard's focus and
// a selection stay too.
import { element, note } from "./dom.js";
import { grouped, toneOf } from "./wording.js";

/** @import { Child } from "./dom.js" */
/** @import { Row } from "./gateway.js" */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {string} [style] a CSS class
 */

/** @type {(title: string, name: string) => Column} */
export const text = (title, name) => ({ title, cell: (row) => row[name] });

/** @type {(title: string, name: string) => Column} */
export const prose = (title, name) => ({ ...text(title, name), style: "prose" });

/** @type {(title: string, name: string) => Column} */
export const number = (title, name) => ({ title, cell: (row) => grouped(row[name]), style: "number" });

/** @type {(title: string, name: string) => Column} */
export const state = (title, name) => ({
  title,
  cell: (row) => element("span", { class: toneOf(row[name]) && `toned ${toneOf(row[name])}` }, row[name]),
});

/**
 * A bar that is so many per cent full.
 * @param {number} percent
 * @param {string} tone
 */
export function gauge(percent, tone = "") {
  const filled = element("span");
  filled.style.width = `${Math.min(Math.max(percent, 0), 100)}%`;
  return element("span", { class: `gauge ${tone}`, "aria-hidden": "true" }, filled);
}

export class LiveTable {
  #columns;
  #keyOf;
  #body = element("tbody");
  #scroller;
  #none;
  /** @type {Map<string, HTMLTableRowElement>} */
  #shown = new Map();

  /**
   * @param {object} options
   * @param {string} options.name for screen readers
   * @param {Column[]} options.columns
   * @param {(row: Row, place: number) => string} [options.keyOf] different for each row; by default, its place
   * @param {string} [options.none] what to say when there is no row
   * @param {boolean} [options.short] whether it scrolls when it has more than some eight rows
   */
  constructor({ name, columns, keyOf = (_row, place) => String(place), none = "None.", short = false }) {
    this.#columns = columns;
    this.#keyOf = keyOf;
    const titles = columns.map(({ title, style = "" }) => element("th", { scope: "col", class: style }, title));
    const table = element(
      "table",
      { "aria-label": name },
      element("thead", {}, element("tr", {}, ...titles)),
      this.#body,
    );
    // With a tabindex, the arrow keys can scroll it.
    this.#scroller = element("div", { class: short ? "scroller short" : "scroller", tabindex: "0", hidden: "" }, table);
    this.#none = note(none);
    this.#none.hidden = true;
    this.block = element("div", {}, this.#scroller, this.#none);
  }

  /** @param {Row[]} rows */
  show(rows) {
    const wanted = new Map(rows.map((row, place) => [this.#keyOf(row, place), row]));
    for (const [key, line] of this.#shown) {
      if (wanted.has(key)) continue;
      line.remove();
      this.#shown.delete(key);
    }
    const focused = document.activeElement;
    let next = this.#body.firstElementChild;
    for (const [key, row] of wanted) {
      const line = this.#shown.get(key) ?? this.#newLine(key);
      this.#fill(line, row);
      if (line === next) next = line.nextElementSibling;
      else this.#body.insertBefore(line, next);
    }
    // Moving a row takes the focus from it.
    if (focused instanceof HTMLElement && this.#body.contains(focused)) focused.focus({ preventScroll: true });
    this.#scroller.hidden = rows.length === 0;
    this.#none.hidden = rows.length !== 0;
  }

  /** @param {string} key */
  #newLine(key) {
    const line = element("tr", {}, ...this.#columns.map(({ style = "" }) => element("td", { class: style })));
    this.#shown.set(key, line);
    return line;
  }

  /**
   * A cell that looks the same is kept, so a button's label or aria-label must name all that its click acts on.
   * @param {HTMLTableRowElement} line
   * @param {Row} row
   */
  #fill(line, row) {
    for (const [place, column] of this.#columns.entries()) {
      const content = column.cell(row);
      const fresh = typeof content === "string" ? new Text(content) : content;
      if (!fresh.isEqualNode(line.cells[place].firstChild)) line.cells[place].replaceChildren(fresh);
    }
  }
}
