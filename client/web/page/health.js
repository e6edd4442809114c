// The gateway's latest word on whether we can trade, and who we are there. Every screen's header shows it.
import { ask } from "./gateway.js";

/** @import { Row } from "./gateway.js" */

const RATE_WINDOW_MS = 10_000;
const COUNTERS = ["orders", "fills", "rejects"];

// One after the other, so that they hold one connection.
const askBoth = async () => [await ask(["health"]), await ask(["whoami"])];

export class Health {
  /** @type {Row | undefined} */
  summary;
  /** @type {Row[]} */
  findings = [];
  /** @type {Row[]} */
  stops = [];
  /** @type {Row[]} */
  rejects = [];
  user = "";
  isAdmin = false;
  isTrader = false;
  /** @type {Row[]} the summaries of the last seconds, the oldest first */
  #recent = [];

  async refresh() {
    const [answer, whoami] = await askBoth().catch((error) => {
      this.#recent = []; // the next gateway's counters are its own
      throw error;
    });
    const [summary] = answer.rows("log_bytes");
    const [me] = whoami.rows("roles");
    this.summary = summary;
    this.findings = answer.rows("finding");
    this.stops = answer.rows("stop");
    this.rejects = answer.rows("reject");
    this.user = me.user;
    this.isAdmin = me.roles.split(",").includes("risk_admin");
    this.isTrader = me.roles.split(",").includes("trader");
    const isComparable = (/** @type {Row} */ earlier) =>
      Date.parse(summary.time) - Date.parse(earlier.time) <= RATE_WINDOW_MS &&
      COUNTERS.every((name) => Number(earlier[name]) <= Number(summary[name]));
    this.#recent = [...this.#recent.filter(isComparable), summary];
  }

  /**
   * How fast a counter rises, over the last ten seconds. It takes two summaries to tell.
   * @param {string} counter
   */
  perSecond(counter) {
    const [first, last] = [this.#recent.at(0), this.#recent.at(-1)];
    if (!first || !last || Date.parse(last.time) <= Date.parse(first.time)) return undefined;
    return (1000 * (Number(last[counter]) - Number(first[counter]))) / (Date.parse(last.time) - Date.parse(first.time));
  }
}
