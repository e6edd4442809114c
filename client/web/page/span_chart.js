// One span's median, 99th percentile and longest over the last five minutes, on a logarithmic scale.
import { element } from "./dom.js";
import { grouped } from "./wording.js";

/** @import { Row } from "./gateway.js" */
/** @typedef {import("chart.js").Chart<"line", { x: number, y: number }[]>} LineChart */

const WINDOW_MS = 300_000;
const SLOT_MS = 5000;
const MINUTE_MS = 60_000;
// A span of zero has no place on the scale.
const LEAST_US = 0.1;

// The dashes tell the lines apart without their colours.
const LINES = [
  { column: "50%", colour: "--accent", borderDash: [] },
  { column: "99%", colour: "--warn", borderDash: [5, 3] },
  { column: "max", colour: "--faint", borderDash: [1, 3] },
];

/**
 * The time of day in the trading zone, counted as if that were UTC.
 * @param {string} time
 */
const onTradingClock = (time) => Date.parse(`${time.slice(0, 23)}Z`);

/**
 * @param {number} time from onTradingClock()
 * @param {number} length 5 for minutes, 8 for seconds
 */
const clockText = (time, length) => new Date(time).toISOString().slice(11, 11 + length);

/** @param {number} microseconds */
function spanText(microseconds) {
  return microseconds < 1000 ? `${microseconds} µs` : `${grouped(microseconds / 1000)} ms`;
}

/** @param {string} name */
const colourOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

/**
 * @param {number} first
 * @param {number} last
 */
const wholeNumbers = (first, last) => Array.from({ length: last - first + 1 }, (_, place) => first + place);

/**
 * @param {number} now
 * @param {number[]} values
 * @returns {LineChart["options"]}
 */
function optionsFor(now, values) {
  const [color, grid] = [colourOf("--faint"), { color: colourOf("--rule") }];
  const lowest = values.length === 0 ? 0 : Math.floor(Math.log10(Math.min(...values)));
  const highest = values.length === 0 ? 2 : Math.floor(Math.log10(Math.max(...values))) + 1;
  const minutes = wholeNumbers(Math.ceil((now - WINDOW_MS) / MINUTE_MS), Math.floor(now / MINUTE_MS));
  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    plugins: {
      legend: { align: "end", labels: { color, boxWidth: 18, boxHeight: 0 } },
      tooltip: {
        callbacks: {
          title: ([item]) => clockText(item.parsed.x, 8),
          label: (item) => `${item.dataset.label}: ${grouped(item.parsed.y)} µs`,
        },
      },
    },
    scales: {
      x: {
        type: "linear",
        min: now - WINDOW_MS,
        max: now,
        grid,
        afterBuildTicks: (axis) => (axis.ticks = minutes.map((minute) => ({ value: minute * MINUTE_MS }))),
        ticks: { color, maxRotation: 0, callback: (time) => clockText(Number(time), 5) },
      },
      y: {
        type: "logarithmic",
        min: 10 ** lowest,
        max: 10 ** highest,
        grid,
        afterBuildTicks: (axis) =>
          (axis.ticks = wholeNumbers(lowest, highest).map((power) => ({ value: 10 ** power }))),
        ticks: { color, callback: (value) => spanText(Number(Number(value).toPrecision(1))) },
      },
    },
  };
}

export class SpanChart {
  #canvas;
  /** @type {LineChart | undefined} */
  #chart;

  /** @param {string} span */
  constructor(span) {
    this.#canvas = element("canvas", {
      role: "img",
      "aria-label": `${span} over five minutes; the tables below have its figures`,
    });
    this.block = element("div", { class: "plot" }, this.#canvas);
  }

  /**
   * @param {Row[]} slots one for each five seconds in which something was sent
   * @param {string} now
   */
  show(slots, now) {
    if (!this.#canvas.isConnected) return;
    const datasets = LINES.map(({ column, colour, borderDash }) => ({
      label: column,
      data: slots.map((slot) => ({ x: onTradingClock(slot.time), y: Math.max(Number(slot[column]), LEAST_US) })),
      borderColor: colourOf(colour),
      backgroundColor: colourOf(colour),
      borderDash,
      borderWidth: 1.5,
      pointRadius: 1,
      spanGaps: 1.5 * SLOT_MS,
    }));
    const options = optionsFor(
      onTradingClock(now),
      datasets.flatMap(({ data }) => data.map(({ y }) => y)),
    );
    if (!this.#chart) {
      this.#chart = new Chart(this.#canvas, { type: "line", data: { datasets }, options });
      return;
    }
    // In place, so that a line which was switched off in the legend stays off.
    for (const [place, dataset] of datasets.entries()) Object.assign(this.#chart.data.datasets[place], dataset);
    this.#chart.options = options;
    this.#chart.update();
  }

  destroy() {
    this.#chart?.destroy();
  }
}
