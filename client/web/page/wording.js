// Numbers, times and states as the page shows them. Times come from the gateway in the trading zone, as
// "2027-01-04T09:02:03.456789+08:00", and are only cut, so the browser's own zone plays no part.

/** @param {string} time */
export const clockOf = (time) => time.slice(11, 19);

/** @param {string} time */
export const millisecondOf = (time) => time.slice(11, 23);

/** @param {string} time */
export const zoneOf = (time) => `UTC${time.slice(-6)}`;

/**
 * With commas between thousands. It works on the digits, which may be too many for a JavaScript number.
 * @param {string | number} number
 */
export function grouped(number) {
  return String(number).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** @param {number} bytes */
export function sizeOf(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/**
 * A name or a path at its start, such as max_position, keeps its spelling.
 * @param {string} text
 */
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]*:?( |$))/, (first) => first.toUpperCase()) + (/[.?]$/.test(text) ? "" : ".");
}

const TONES = {
  good: ["trading", "up", "open", "paired", "reached", "yes", "filled"],
  warn: ["limited", "warning", "close-only", "restricted", "alone", "queued", "dropped"],
  bad: ["stopped", "halted", "halt", "down", "isolated", "lost", "no", "rejected", "in-doubt"],
};

/**
 * The CSS class that colours a state. The word always stands beside the colour.
 * @param {string} state
 */
export function toneOf(state) {
  return Object.entries(TONES).find(([, states]) => states.includes(state))?.[0] ?? "";
}
