// What an operator can do, and the gateway's command for each. The gateway decides who may.
import { propose } from "./action_dialog.js";
import { button } from "./dom.js";
import { cancelAsTrader, command } from "./gateway.js";

/** @import { Action, Values } from "./action_dialog.js" */
/** @import { Row } from "./gateway.js" */

const LIMITS = [
  "max_order_qty",
  "max_order_value",
  "max_position",
  "max_group_position",
  "max_margin",
  "max_open_orders",
  "max_open_value",
  "max_messages_per_second",
  "price_collar_percent",
  "price_collar_min_ticks",
];

/**
 * A field that is there while the chosen scope has its name in it.
 * @param {string} name
 * @param {string} label
 */
const partOfScope = (name, label) => ({ name, label, when: (/** @type {Values} */ { scope }) => scope.includes(name) });

/** @param {string[]} scopes such as "everything", "account" or "account and symbol" */
function scopeFields(scopes) {
  return [
    { name: "scope", label: "Scope", options: scopes },
    partOfScope("account", "Account"),
    partOfScope("symbol", "Symbol"),
    partOfScope("product", "Product"),
    partOfScope("user", "User"),
  ];
}

/**
 * The scope's parts with what was typed for each: [["account", "10"], ["symbol", "TXFA7"]].
 * @param {Values} values
 */
function partsOf(values) {
  return values.scope
    .split(" and ")
    .filter((name) => name in values)
    .map((name) => [name, values[name]]);
}

/** @param {Values} values */
function nameOfScope(values) {
  const parts = partsOf(values).map(([name, value]) => `${name} ${value || "…"}`);
  return parts.join(" in ") || (values.scope === "firm" ? "the firm" : values.scope);
}

/** @param {Values} values */
const filtersOf = (values) => partsOf(values).map((part) => part.join("="));

/** @param {Values} values */
const wordsOfStop = (values) => (values.scope === "firm" ? ["firm"] : partsOf(values).flat());

const STOP_SCOPES = ["everything", "account", "symbol", "user", "firm"];
/** @type {Record<string, string>} */
const REACH = { everything: "at this gateway", firm: "at every pair of gateways that reaches etcd" };

/** @type {Action} */
export const halt = {
  title: "Halt",
  isDrastic: true,
  fields: scopeFields(STOP_SCOPES),
  plan: (values) => ({
    label: `Halt ${nameOfScope(values)}`,
    effect: `New orders ${REACH[values.scope] ?? `of ${nameOfScope(values)}`} will be refused, and all open ones cancelled.`,
    run: () => command(["halt", ...wordsOfStop(values)]),
  }),
};

/** @type {Action} */
export const resume = {
  title: "Resume",
  fields: scopeFields(STOP_SCOPES),
  plan: (values) => ({
    label: `Resume ${nameOfScope(values)}`,
    effect: `This lifts the halt${values.scope === "account" ? ", or else the close-only," : ""} of ${nameOfScope(values)}. Other halts stay.`,
    run: () => command(["resume", ...wordsOfStop(values)]),
  }),
};

/** @type {Action} */
export const closeOnly = {
  title: "Close only",
  fields: [{ name: "account", label: "Account" }],
  plan: ({ account }) => ({
    label: `Make account ${account || "…"} close-only`,
    effect: "Its orders that could open a position will be refused. Its open orders stay.",
    run: () => command(["close-only", "account", account]),
  }),
};

/** @type {Action} */
export const cancelMany = {
  title: "Cancel orders",
  isDrastic: true,
  fields: scopeFields(["account", "symbol", "product", "account and symbol", "account and product"]),
  plan: (values) => ({
    label: `Cancel all of ${nameOfScope(values)}`,
    effect: `Everybody's open orders of ${nameOfScope(values)} will be cancelled. New ones are still taken.`,
    run: () => command(["cancel", "all", ...filtersOf(values)]),
  }),
};

/** @type {Action} */
export const cancelMine = {
  title: "Cancel my orders",
  isDrastic: true,
  fields: [],
  plan: () => ({
    label: "Cancel all of my orders",
    effect: "Every open order that your user has sent, from any program, will be cancelled.",
    run: () => command(["cancel", "all"]),
  }),
};

/**
 * @param {Row} order
 * @param {boolean} isAdmin
 * @returns {Action}
 */
export function cancelOne({ ordno, side, qty, symbol, account }, isAdmin) {
  return {
    title: "Cancel an order",
    isDrastic: true,
    fields: [],
    plan: () => ({
      label: `Cancel ${ordno}`,
      effect: `What is still open of ${ordno}, to ${side} ${qty} ${symbol} for account ${account}, will be cancelled.`,
      run: () => (isAdmin ? command(["cancel", ordno]) : cancelAsTrader(ordno)),
    }),
  };
}

/** @type {Action} */
export const overrideLimit = {
  title: "Override a limit",
  fields: [
    ...scopeFields(["account", "symbol", "account and symbol", "user", "the defaults"]),
    { name: "limit", label: "Limit", options: LIMITS },
    { name: "value", label: "Value: a number, unlimited, or clear" },
  ],
  plan: (values) => ({
    label: `${values.value.toLowerCase() === "clear" ? "Clear" : "Set"} it for ${nameOfScope(values)}`,
    effect:
      values.value.toLowerCase() === "clear"
        ? `The override of ${values.limit} for ${nameOfScope(values)} will end.`
        : `${values.limit} of ${nameOfScope(values)} will be ${values.value || "…"} until the override is cleared.`,
    run: () => command(["limit", ...filtersOf(values), `${values.limit}=${values.value}`]),
  }),
};

/** @type {Action} */
export const reload = {
  title: "Reload",
  fields: [],
  plan: () => ({
    label: "Reload this gateway's files",
    effect:
      "The gateway will read its instruments, accounts, users, limits and passwords again. If a file is wrong, nothing changes.",
    run: () => command(["reload"]),
  }),
};

/**
 * A button in a table's row.
 * @param {string} label
 * @param {string} subject what it acts on, for screen readers
 * @param {Action} action
 * @param {Values} [preset]
 */
export function rowButton(label, subject, action, preset) {
  return button(`${label}…`, () => propose(action, preset), { "aria-label": `${label} ${subject}` });
}
