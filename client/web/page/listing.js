// A list with filters and pages. The filters are in the address, so that a link or a reload keeps them.
import { button, element, labelledField, note, panel, setText, wide } from "./dom.js";
import { ask } from "./gateway.js";
import { grouped } from "./wording.js";

/** @import { Field } from "./dom.js" */
/** @import { Row } from "./gateway.js" */
/** @import { LiveTable } from "./table.js" */
/** @import { Place, Screen } from "./desk.js" */

const PAGE_ROWS = 50;

/**
 * A page begins at a mark, which is undefined for the first.
 * @typedef {object} Paging
 * @property {(filters: string[], mark?: number) => Promise<{ rows: Row[], next?: number, summary: string }>} read
 * @property {[string, string]} labels of the buttons for the page before and the page after
 * @property {(first: Row) => number} [markOf] of a page that begins with this row, if new rows can push it down
 */

/**
 * For a list that only grows. Its marks are the numbers of rows, so an older page stays put while new rows come.
 * @param {string} command
 * @param {string} numberColumn
 * @returns {Paging}
 */
export function newestFirst(command, numberColumn) {
  return {
    labels: ["Newer", "Older"],
    markOf: (first) => Number(first[numberColumn]) + 1,
    async read(filters, mark) {
      const before = mark === undefined ? [] : [`before=${mark}`];
      const all = (await ask([command, ...filters, `last=${PAGE_ROWS + 1}`, ...before])).rows(numberColumn).reverse();
      // Both legs of a combination's fill have one number, and go on one page.
      const firstOfNext = all.at(PAGE_ROWS)?.[numberColumn];
      const rows = all.slice(0, PAGE_ROWS).filter((row) => row[numberColumn] !== firstOfNext);
      const next = firstOfNext === undefined ? undefined : Number(firstOfNext) + 1;
      return { rows, next, summary: mark === undefined ? "The newest first." : "Held: newer ones are not shown." };
    },
  };
}

/**
 * For a list whose order the gateway chooses.
 * @param {string} command
 * @param {(end: number) => string[]} upTo the words that let the gateway stop after so many rows
 * @returns {Paging}
 */
export function inPlaces(command, upTo = () => []) {
  return {
    labels: ["Previous", "Next"],
    async read(filters, skip = 0) {
      const end = skip + PAGE_ROWS;
      const answer = await ask([command, ...filters, ...upTo(end + 1)], { skip, take: PAGE_ROWS });
      const rows = answer.rows("account");
      const summary =
        rows.length === 0 ? "" : `${grouped(skip + 1)} to ${grouped(skip + rows.length)} of ${grouped(answer.text)}.`;
      return { rows, next: answer.count("account") > end ? end : undefined, summary };
    },
  };
}

/**
 * @param {Place} place
 * @param {Field[]} fields
 */
function filterForm(place, fields) {
  const made = fields.map((field) => ({ ...field, ...labelledField(field, place.query.get(field.name) ?? "") }));
  const chosen = () =>
    made.map(({ name, control }) => [name, control.value.trim()]).filter(([, value]) => value !== "");
  const form = element("form", { class: "row", role: "search" }, ...made.map(({ block }) => block));
  form.append(element("button", {}, "Filter"));
  return { form, chosen };
}

/**
 * @param {Place} place
 * @param {{ title: string, fields: Field[], table: LiveTable, paging: Paging }} options
 * @returns {Screen}
 */
export function listingScreen(place, { title, fields, table, paging }) {
  const { form, chosen } = filterForm(place, fields);
  let filters = chosen();
  /** @type {number[]} of the pages that were turned to; the last is that of the one shown */
  let marks = [];
  /** @type {Awaited<ReturnType<Paging["read"]>> | undefined} undefined while another page is on its way */
  let page;
  const turnTo = (/** @type {number[]} */ next) => {
    marks = next;
    page = undefined;
    place.refresh();
  };
  const applyFilters = (/** @type {Event} */ event) => {
    event.preventDefault();
    filters = chosen();
    place.keepInAddress(new URLSearchParams(filters));
    table.block.hidden = true; // its rows are those of other filters
    setText(summary, "Searching…");
    turnTo([]);
  };
  form.addEventListener("submit", applyFilters);
  for (const list of form.querySelectorAll("select")) list.addEventListener("change", applyFilters);

  const summary = note();
  const earlier = button(paging.labels[0], () => turnTo(marks.slice(0, -1)));
  const later = button(paging.labels[1], () => page?.next !== undefined && turnTo([...marks, page.next]));
  const hold = button("Hold", () =>
    turnTo(marks.length === 0 && page?.rows[0] && paging.markOf ? [paging.markOf(page.rows[0])] : []),
  );
  hold.hidden = !paging.markOf;
  const pager = element("div", { class: "row" }, earlier, later, hold, summary);

  return {
    blocks: [wide(panel(title, form, pager, table.block))],
    async refresh() {
      const asked = marks;
      const read = await paging
        .read(
          filters.map((filter) => filter.join("=")),
          asked.at(-1),
        )
        .catch((error) => {
          if (table.block.hidden) setText(summary, "");
          throw error;
        });
      if (asked !== marks) return;
      page = read;
      table.show(read.rows);
      table.block.hidden = false;
      setText(summary, read.summary);
      setText(hold, marks.length === 0 ? "Hold" : "Follow");
      earlier.disabled = marks.length === 0;
      later.disabled = read.next === undefined;
    },
  };
}
