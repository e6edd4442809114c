// Each account's use of its limits and its margin, the fullest first.
import { closeOnly, halt, overrideLimit, resume, rowButton } from "../actions.js";
import { element } from "../dom.js";
import { inPlaces, listingScreen } from "../listing.js";
import { gauge, LiveTable, state, text } from "../table.js";
import { grouped } from "../wording.js";

/** @import { Place, Screen } from "../desk.js" */
/** @import { Row } from "../gateway.js" */
/** @import { Column } from "../table.js" */

/**
 * "3 of 20", under which stands where it is used most.
 * @param {string} title
 * @param {string} name
 * @param {string} [where]
 * @returns {Column}
 */
function use(title, name, where) {
  return {
    title,
    style: "number",
    cell(row) {
      const limit = row[`max_${name}`];
      const place = where && row[where] !== "-" ? ` in ${row[where]}` : "";
      const rest = /^\d/.test(limit) ? `of ${grouped(limit)}${place}` : limit === "-" ? "" : `no limit${place}`;
      return element("div", {}, grouped(row[name]), element("div", { class: "note" }, rest));
    },
  };
}

/** @param {Row} row */
function fullness({ used_percent: percent, fullest }) {
  const tone = Number(percent) >= 90 ? "bad" : Number(percent) >= 70 ? "warn" : "";
  return element(
    "div",
    {},
    gauge(Number(percent), tone),
    `${percent} %`,
    element("div", { class: "note" }, fullest === "-" ? "" : fullest),
  );
}

/** @param {Row} row */
function buttons({ account, state }) {
  const [subject, preset] = [`account ${account}`, { scope: "account", account }];
  return element(
    "div",
    {},
    state === "halted" ? "" : rowButton("Halt", subject, halt, preset),
    state === "halted" || state === "close-only"
      ? rowButton("Resume", subject, resume, preset)
      : rowButton("Close only", subject, closeOnly, preset),
    rowButton("Limit", subject, overrideLimit, preset),
  );
}

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function accountsScreen(place) {
  const table = new LiveTable({
    name: "Accounts",
    columns: [
      text("Account", "account"),
      { title: "Fullest limit", cell: fullness },
      state("State", "state"),
      use("Margin", "margin"),
      use("Position", "position", "symbol"),
      use("Group", "group_position", "group"),
      use("Open orders", "open_orders"),
      use("Open value", "open_value"),
      { title: "Actions", cell: (row) => (place.health.isAdmin ? buttons(row) : "") },
    ],
    keyOf: (row) => row.account,
  });
  return listingScreen(place, {
    title: "Accounts, the fullest first",
    fields: [{ name: "account", label: "Account" }],
    table,
    paging: inPlaces("accounts", (end) => [`first=${end}`]),
  });
}
