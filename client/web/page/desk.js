// The page of someone who is logged on: the header, the screen that the address names, and the alarm when either has
// no fresh figures.
import { ACTED, propose } from "./action_dialog.js";
import { halt } from "./actions.js";
import { element, find, setText } from "./dom.js";
import { CallFailed, messageOf } from "./gateway.js";
import { Health } from "./health.js";
import { Poller } from "./poller.js";
import { accountsScreen } from "./screens/accounts.js";
import { actionsScreen } from "./screens/actions.js";
import { fillsScreen } from "./screens/fills.js";
import { latencyScreen } from "./screens/latency.js";
import { nowScreen } from "./screens/now.js";
import { orderScreen, ordersScreen } from "./screens/orders.js";
import { positionsScreen } from "./screens/positions.js";
import { clockOf, sentence, toneOf, zoneOf } from "./wording.js";

/**
 * What a screen is given.
 * @typedef {object} Place
 * @property {Health} health
 * @property {URLSearchParams} query what follows the screen's name in the address
 * @property {(query: URLSearchParams) => void} keepInAddress
 * @property {() => void} refresh asks for one at once
 */

/**
 * @typedef {object} Screen
 * @property {HTMLElement[]} blocks
 * @property {() => Promise<void>} refresh
 * @property {(isKnown: boolean) => void} [showHealth] whenever the Health may have changed, or gone stale
 * @property {() => void} [leave]
 */

/** @type {Map<string, (place: Place) => Screen>} */
const SCREENS = new Map([
  ["now", nowScreen],
  ["latency", latencyScreen],
  ["orders", ordersScreen],
  ["order", orderScreen],
  ["fills", fillsScreen],
  ["positions", positionsScreen],
  ["accounts", accountsScreen],
  ["actions", actionsScreen],
]);
const LONGEST_SCREEN_REST_MS = 10_000;

const parts = {
  desk: find("#desk", HTMLElement),
  state: find("#state", HTMLElement),
  clock: find("#clock", HTMLElement),
  user: find("#user", HTMLElement),
  halt: find("#halt", HTMLButtonElement),
  alarm: find("#alarm", HTMLElement),
  results: find("#late-results", HTMLElement),
  problem: find("#screen-problem", HTMLElement),
  main: find("main", HTMLElement),
};

export class Desk {
  #health = new Health();
  /** Why the latest call for the health failed, or empty. */
  #outage = "";
  #healthPoller = new Poller(
    () => this.#refreshHealth(),
    () => this.#show(),
    0,
  );
  /** @type {{ screen: Screen, poller: Poller, problem: string } | undefined} */
  #open;
  #closing = new AbortController();
  // A call that hangs reports nothing, so lateness is also looked for by the clock. A hidden tab is always late,
  // because the browser slows its timers.
  #watch = setInterval(() => document.hidden || this.#show(), 500);

  constructor() {
    const options = { signal: this.#closing.signal };
    addEventListener("hashchange", () => this.#openScreen(), options);
    addEventListener(ACTED, () => this.#refreshAll(), options);
    document.addEventListener("visibilitychange", () => this.#refreshAll(), options);
    parts.halt.addEventListener("click", () => propose(halt), options);
    parts.desk.hidden = false;
    this.#openScreen();
  }

  // Nothing that was shown stays in the document.
  close() {
    this.#closing.abort();
    clearInterval(this.#watch);
    this.#healthPoller.stop();
    this.#leaveScreen();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    for (const part of [parts.state, parts.clock, parts.user, parts.alarm, parts.results, parts.problem, parts.main])
      part.replaceChildren();
    parts.desk.hidden = true;
    document.title = "Ordergate";
  }

  #refreshAll() {
    this.#healthPoller.now();
    this.#open?.poller.now();
  }

  async #refreshHealth() {
    const wasUnknown = !this.#health.summary || this.#outage !== "";
    try {
      await this.#health.refresh();
      this.#outage = "";
      if (wasUnknown) this.#open?.poller.now();
    } catch (error) {
      this.#outage = error instanceof CallFailed && error.status === 502 ? "the gateway is lost" : messageOf(error);
    }
    return this.#outage === "";
  }

  #leaveScreen() {
    this.#open?.poller.stop();
    this.#open?.screen.leave?.();
    this.#open = undefined;
  }

  #openScreen() {
    this.#leaveScreen();
    const [wanted, query] = location.hash.slice(1).split("?");
    const name = SCREENS.has(wanted) ? wanted : "now";
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `#${name === "order" ? "orders" : name}` ? "page" : null;
    }
    const screen = (SCREENS.get(name) ?? nowScreen)({
      health: this.#health,
      query: new URLSearchParams(query),
      keepInAddress: (kept) => history.replaceState(null, "", `#${name}?${kept}`),
      refresh: () => poller.now(),
    });
    parts.main.replaceChildren(element("div", { class: "panels" }, ...screen.blocks));
    const poller = new Poller(
      () => this.#refreshScreen(screen),
      () => this.#show(),
      LONGEST_SCREEN_REST_MS,
    );
    this.#open = { screen, poller, problem: "" };
    this.#show();
  }

  /** @param {Screen} screen */
  async #refreshScreen(screen) {
    // A hidden tab keeps only its title up to date.
    if (document.hidden || !this.#health.summary) return false;
    let problem = "";
    let isAnswered = true;
    try {
      await screen.refresh();
    } catch (error) {
      isAnswered = !(error instanceof CallFailed && error.isOutage);
      if (isAnswered) problem = sentence(messageOf(error));
    }
    if (this.#open?.screen === screen) this.#open.problem = problem;
    return isAnswered;
  }

  #show() {
    const { summary, user, isAdmin } = this.#health;
    const outage = this.#outage || (this.#healthPoller.isLate ? "the gateway does not answer" : "");
    const state = outage ? "unknown" : (summary?.state ?? "connecting");
    const label = outage ? "No contact" : sentence(state).slice(0, -1);
    setText(parts.state, label);
    parts.state.className = outage ? "bad" : toneOf(state);
    document.title = `${label} · Ordergate`;
    setText(parts.clock, summary && !outage ? `${clockOf(summary.time)} ${zoneOf(summary.time)}` : "");
    setText(parts.user, user);
    // Until the gateway has said otherwise, nothing stands between anybody and a halt.
    parts.halt.disabled = summary !== undefined && !isAdmin;
    parts.halt.title = parts.halt.disabled ? "Halting needs the risk_admin role" : "";

    this.#open?.screen.showHealth?.(!outage);

    let alarm = "";
    if (outage) {
      const age = summary ? ` The figures below are from ${clockOf(summary.time)} or earlier.` : "";
      alarm = `${sentence(outage)}${age} The page keeps trying.`;
    } else if (this.#open?.poller.isLate) {
      alarm = "The figures below are not up to date: the gateway has yet to send new ones.";
    }
    setText(parts.alarm, alarm);
    parts.alarm.hidden = alarm === "";
    parts.main.classList.toggle("stale", alarm !== "");
    setText(parts.problem, this.#open?.problem ?? "");
  }
}
