// The day's orders, the newest first, and one order's timeline.
import { cancelOne, rowButton } from "../actions.js";
import { element, labelledField, note, panel, wide } from "../dom.js";
import { ask } from "../gateway.js";
import { listingScreen, newestFirst } from "../listing.js";
import { gauge, LiveTable, number, prose, state, text } from "../table.js";
import { grouped, millisecondOf } from "../wording.js";

/** @import { Place, Screen } from "../desk.js" */
/** @import { Row } from "../gateway.js" */
/** @import { Health } from "../health.js" */
/** @import { Column } from "../table.js" */

const STATES = [
  "",
  "open",
  "working",
  "partly-filled",
  "filled",
  "cancelled",
  "rejected",
  "queued",
  "sent",
  "in-doubt",
  "cancelling",
  "unknown",
];

export const WHOSE = [
  { name: "account", label: "Account" },
  { name: "symbol", label: "Symbol" },
  { name: "user", label: "User" },
];

/**
 * An order that has not left the queue has no number, only its serial.
 * @type {Column}
 */
export const ORDER_LINK = {
  title: "Order",
  cell: ({ ordno, inisno }) =>
    element("a", { href: `#order?${new URLSearchParams({ inisno })}` }, ordno || `#${inisno}`),
};

/** @param {Health} health */
function ordersTable(health) {
  const mayCancel = (/** @type {Row} */ order) =>
    order.open !== "0" && order.ordno !== "" && (health.isAdmin || health.isTrader);
  return new LiveTable({
    name: "Orders",
    columns: [
      ORDER_LINK,
      state("State", "state"),
      text("Symbol", "symbol"),
      text("Side", "side"),
      number("Qty", "qty"),
      number("Price", "price"),
      number("Open", "open"),
      number("Filled", "filled"),
      text("TIF", "tif"),
      text("Account", "account"),
      text("User", "user"),
      text("Client's id", "clordid"),
      {
        title: "Action",
        cell: (order) => (mayCancel(order) ? rowButton("Cancel", order.ordno, cancelOne(order, health.isAdmin)) : ""),
      },
    ],
    // After the roll, a serial and a number may each be another order's.
    keyOf: (order) => [order.inisno, order.symbol, order.account, order.side, order.qty].join(),
    none: "No such orders.",
  });
}

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function ordersScreen(place) {
  const screen = listingScreen(place, {
    title: "Orders",
    fields: [{ name: "state", label: "State", options: STATES }, ...WHOSE],
    table: ordersTable(place.health),
    paging: newestFirst("orders", "inisno"),
  });
  const { block, control } = labelledField({ name: "ordno", label: "Order number" });
  control.required = true;
  const finder = element("form", { class: "row" }, block, element("button", {}, "Show its timeline"));
  finder.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `order?${new URLSearchParams({ ordno: control.value.trim() })}`;
  });
  return { ...screen, blocks: [...screen.blocks, wide(panel("One order", finder))] };
}

/**
 * Adds to each step how long it came after the one before it, unless it begins a request or is a later report.
 * @param {Row[]} steps
 * @returns {Row[]}
 */
function withWaits(steps) {
  const waits = steps.map((step, place) => {
    const before = steps.slice(0, place).findLast((each) => each.request === step.request);
    const isTimed = before && step.step !== "report" && before.time_us !== "-" && step.time_us !== "-";
    return isTimed ? Number(step.time_us) - Number(before.time_us) : NaN;
  });
  const longest = Math.max(...waits.filter((wait) => wait > 0), Number.MIN_VALUE);
  return steps.map((step, place) => ({
    ...step,
    wait_us: Number.isNaN(waits[place]) ? "" : waits[place].toFixed(1),
    wait_percent: String((100 * waits[place]) / longest),
  }));
}

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function orderScreen({ health, query }) {
  const name = query.get("ordno") ?? `inisno=${query.get("inisno")}`;
  const terms = ordersTable(health);
  const timeline = new LiveTable({
    name: "Timeline",
    columns: [
      text("Request", "request"),
      text("Step", "step"),
      number("µs since T1", "time_us"),
      { title: "µs since the step before", cell: (step) => grouped(step.wait_us), style: "number" },
      { title: "Share", cell: (step) => (step.wait_us === "" ? "" : gauge(Number(step.wait_percent))) },
      { title: "Time", cell: (step) => millisecondOf(step.time) },
      prose("What happened", "detail"),
    ],
  });
  const stamps = note(
    "T0: the client sent it. T1: the gateway read it. T2: the gateway's send() returned. T3: the exchange's answer came, ",
    "which on one host can be before T2.",
  );
  return {
    blocks: [wide(panel("Order", terms.block)), wide(panel("Timeline", timeline.block, stamps))],
    async refresh() {
      const answer = await ask(["order", name]);
      terms.show(answer.rows("ordno"));
      timeline.show(withWaits(answer.rows("step")));
    },
  };
}
