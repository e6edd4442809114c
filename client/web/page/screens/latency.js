// Each stage's percentiles over the last five minutes, and the slowest requests.
import { element, note, panel, wide } from "../dom.js";
import { ask } from "../gateway.js";
import { SpanChart } from "../span_chart.js";
import { LiveTable, number, text } from "../table.js";
import { millisecondOf } from "../wording.js";

/** @import { Place, Screen } from "../desk.js" */

// By the gateway's names, in the order shown.
const SPANS = new Map([
  ["T2-T1", "in the gateway, from reading to sent"],
  ["ring", "waiting for the core"],
  ["core", "checks, log, and any wait for the flow limit"],
  ["standby", "waiting for the standby"],
  ["send", "the send() call"],
  ["T1-T0", "from the client to the gateway"],
  ["T3-T2", "until the exchange's answer"],
]);

/**
 * @param {Place} place
 * @returns {Screen}
 */
export function latencyScreen({ health }) {
  const charts = [...SPANS].map(([span, meaning]) => {
    const chart = new SpanChart(span);
    return { span, chart, block: panel(span, note(meaning), chart.block) };
  });
  const percentiles = new LiveTable({
    name: "Percentiles",
    columns: [
      text("Span", "span_us"),
      number("Count", "count"),
      ...["50%", "90%", "99%", "99.9%", "max"].map((name) => number(name, name)),
    ],
    none: "No request has been sent in the last five minutes.",
  });
  const slowest = new LiveTable({
    name: "Slowest requests",
    columns: [
      { title: "Time", cell: (row) => millisecondOf(row.time) },
      {
        title: "Order",
        cell: ({ ordno }) => (ordno ? element("a", { href: `#order?${new URLSearchParams({ ordno })}` }, ordno) : ""),
      },
      text("Request", "request"),
      text("Account", "account"),
      text("User", "user"),
      ...[...SPANS.keys()].map((span) => number(span, span)),
    ],
    keyOf: (row) => `${row.time} ${row.ordno} ${row["T2-T1"]}`,
    none: "None of the gateway's slowest requests are of your accounts.",
  });
  const negatives = note(
    "A negative T3-T2 is an answer that came before send() had returned. The charts count it as zero.",
  );
  return {
    blocks: [
      element("div", { class: "charts wide" }, ...charts.map(({ block }) => block)),
      wide(panel("The slowest requests of the last five minutes, in µs", slowest.block, negatives)),
      wide(panel("The last five minutes as a whole, in µs", percentiles.block)),
    ],
    async refresh() {
      const answer = await ask(["latency", "history"]);
      const [totals, history] = [answer.rowsOfTable(0), answer.rowsOfTable(2)];
      const measured = totals.filter((row) => row.count !== "0");
      percentiles.show(measured);
      slowest.show(answer.rows("ordno"));
      for (const { span, chart, block } of charts) {
        block.hidden = span === "standby" && !measured.some((row) => row.span_us === span);
        if (!block.hidden && health.summary)
          chart.show(
            history.filter((row) => row.span_us === span),
            health.summary.time,
          );
      }
    },
    leave() {
      for (const { chart } of charts) chart.destroy();
    },
  };
}
