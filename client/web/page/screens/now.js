// Whether we can trade, and if not, why; rates; lines, hours and sessions; halts; the standby; the log's disk.
import { resume, rowButton } from "../actions.js";
import { element, note, panel, setText, wide } from "../dom.js";
import { ask } from "../gateway.js";
import { LiveTable, number, prose, state, text } from "../table.js";
import { grouped, sentence, sizeOf, toneOf } from "../wording.js";

/** @import { Health } from "../health.js" */
/** @import { Place, Screen } from "../desk.js" */
/** @import { Answer, Row } from "../gateway.js" */

/** @type {Record<string, string>} */
const VERDICTS = {
  trading: "We can trade",
  limited: "We can trade only in part",
  closed: "The market is closed",
  stopped: "We cannot trade",
};

// So many does `health` list.
const MOST_STOPS = 200;

function verdictPanel() {
  const [headline, reasons] = [element("h2"), element("ul")];
  const block = element("section", { "aria-label": "Can we trade?" }, headline, reasons);
  return {
    block,
    /** @type {(state: string, findings: Row[]) => void} */
    show(state, findings) {
      block.className = `panel wide verdict ${toneOf(state)}`;
      setText(headline, VERDICTS[state] ?? "Not known");
      const items = findings.map(({ effect, finding }) =>
        element(
          "li",
          {},
          effect === "warning" ? element("span", { class: "toned warn" }, "Warning: ") : "",
          sentence(finding),
        ),
      );
      if (items.map((item) => item.textContent).join("") !== reasons.textContent) reasons.replaceChildren(...items);
    },
  };
}

/** @param {string} title */
function tile(title) {
  const [figure, detail] = [element("strong"), note()];
  return {
    block: panel(title, figure, detail),
    /** @type {(main: string, small: string) => void} */
    show(main, small) {
      setText(figure, main);
      setText(detail, small);
    },
  };
}

/** @param {Health} health */
function tiles(health) {
  const rates = { orders: tile("Orders a second"), fills: tile("Fills a second"), rejects: tile("Rejects a second") };
  const [latency, disk, standby] = [tile("Median T2-T1, 1 min"), tile("The log's disk"), tile("Standby")];
  const all = [...Object.values(rates), latency, disk, standby];
  return {
    block: element("div", { class: "tiles wide" }, ...all.map(({ block }) => block)),
    /** @type {(summary: Row, status: Answer) => void} */
    show(summary, status) {
      for (const [counter, shown] of Object.entries(rates)) {
        const rate = health.perSecond(counter);
        shown.show(
          rate === undefined ? "…" : grouped(rate.toFixed(rate < 100 ? 1 : 0)),
          `${grouped(summary[counter])} in all`,
        );
      }
      const span = status.rows("last_minute_us").find((row) => row.last_minute_us === "T2-T1");
      if (!span || span["50%"] === "-") latency.show("–", "no figures");
      else latency.show(`${grouped(span["50%"])} µs`, `99\u00a0%: ${grouped(span["99%"])}\u00a0µs`);
      const free = summary.disk_free_bytes === "-" ? "unknown" : `${sizeOf(Number(summary.disk_free_bytes))} free`;
      disk.show(free, `today's log: ${sizeOf(Number(summary.log_bytes))}`);
      const node = status.rows("standby_lag_bytes").at(0);
      if (!node) standby.show("None", "not a pair");
      else standby.show(node.state === "paired" ? "In sync" : "Not in sync", `${node.node} is the primary`);
    },
  };
}

/** @param {Health} health */
function stopsTable(health) {
  const subject = (/** @type {Row} */ { scope, name }) => `${scope} ${name}`.trim();
  // `resume` lifts an account's halt before its close-only.
  const isNextToLift = (/** @type {Row} */ row) =>
    row.stop === "halt" || !health.stops.some((other) => other.stop === "halt" && subject(other) === subject(row));
  return new LiveTable({
    name: "Halts",
    short: true,
    columns: [
      state("Kind", "stop"),
      { title: "Of", cell: subject },
      text("By", "by"),
      {
        title: "Action",
        cell: (row) =>
          health.isAdmin && isNextToLift(row)
            ? rowButton("Resume", subject(row), resume, { scope: row.scope, [row.scope]: row.name })
            : "",
      },
    ],
    keyOf: (row) => `${row.stop} ${subject(row)}`,
    none: "Nothing is halted or close-only.",
  });
}

const LINE_COLUMNS = [
  text("Line", "line"),
  state("State", "state"),
  text("System", "system"),
  text("Address", "address"),
  number("Sent", "requests_sent"),
  number("Flow limit", "flow_limit"),
  number("Refused logons", "refused_logons"),
  number("Disconnections", "disconnections"),
  text("Stopped", "stopped"),
  prose("Last bulletin", "last_bulletin"),
];
const HOURS_COLUMNS = [
  text("Product", "product"),
  text("Session", "session"),
  state("State", "state"),
  text("Opens", "opens"),
  text("Closes", "closes"),
  text("Trade date", "trade_date"),
];
const CLIENT_COLUMNS = [
  text("Session", "session"),
  text("User", "user"),
  text("From", "peer"),
  text("State", "state"),
  number("Unsent bytes", "unsent_bytes"),
];
const QUEUE_COLUMNS = [text("Queue", "queue"), number("Used", "used"), number("Capacity", "capacity")];
const NODE_COLUMNS = [
  text("Node", "node"),
  text("Pair", "pair"),
  state("State", "state"),
  number("Term", "term"),
  text("Mode", "mode"),
  number("Standby's lag, bytes", "standby_lag_bytes"),
  text("State checks", "state_checks"),
  state("etcd", "etcd"),
];
const PAIR_COLUMNS = [
  text("Pair", "pair"),
  text("Primary", "primary"),
  state("Alive", "alive"),
  text("Standby", "standby"),
];

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function nowScreen({ health }) {
  const [verdict, figures, stops] = [verdictPanel(), tiles(health), stopsTable(health)];
  const lines = new LiveTable({ name: "Lines", columns: LINE_COLUMNS, short: true });
  const hours = new LiveTable({ name: "Hours", columns: HOURS_COLUMNS, short: true });
  const clients = new LiveTable({ name: "Clients", columns: CLIENT_COLUMNS, short: true });
  const rejects = new LiveTable({
    name: "Rejects",
    columns: [text("Reason", "reject"), number("Count", "count")],
    short: true,
  });
  const queues = new LiveTable({ name: "Queues", columns: QUEUE_COLUMNS });
  const node = new LiveTable({ name: "This node", columns: NODE_COLUMNS });
  const pairs = new LiveTable({ name: "Pairs", columns: PAIR_COLUMNS, none: "etcd has not been reached yet." });
  const moreStops = note(`Only the first ${MOST_STOPS} are listed. The console's status names them all.`);
  const moreHours = note();
  const pairPanel = wide(panel("The pair", node.block, pairs.block));
  pairPanel.hidden = true;
  return {
    blocks: [
      verdict.block,
      figures.block,
      wide(panel("Lines to the exchange", lines.block)),
      pairPanel,
      panel("Halts", stops.block, moreStops),
      panel("Rejects", rejects.block),
      panel("Sessions and hours", hours.block, moreHours),
      panel("Queues", queues.block),
      wide(panel("Clients", clients.block)),
    ],
    showHealth(isKnown) {
      if (isKnown && health.summary) verdict.show(health.summary.state, health.findings);
      else verdict.show("unknown", []);
      stops.show(health.stops);
      moreStops.hidden = health.stops.length < MOST_STOPS;
      rejects.show(health.rejects.toSorted((a, b) => Number(b.count) - Number(a.count)));
    },
    async refresh() {
      const status = await ask(["status"]);
      if (health.summary) figures.show(health.summary, status);
      const standings = status.rows("refused_logons");
      lines.show(status.rows("requests_sent").map((line, place) => ({ ...line, ...standings[place] })));
      clients.show(status.rows("peer"));
      queues.show(status.rows("queue"));
      node.show(status.rows("standby_lag_bytes"));
      pairs.show(status.rows("primary"));
      pairPanel.hidden = status.count("standby_lag_bytes") === 0;
      const products = await ask(["products"]);
      const sessions = products.rows("product");
      hours.show(sessions);
      const leftOut = products.count("product") - sessions.length;
      setText(moreHours, leftOut === 0 ? "" : `And ${leftOut} more, which the console's products lists.`);
    },
  };
}
