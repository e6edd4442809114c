// The calls to oms-web, and the answers of the gateway's commands. See "The calls" in docs/web.md.

/** @typedef {Record<string, string>} Row cells by the names of their columns */
/** @typedef {{ columns: string[], rows: string[][], count: number }} RawTable */

// It is this tab's alone, and outlasts a reload. A cookie would be sent to every port of the host.
const TOKEN = "ordergate-token";
const LONGEST_CALL_MS = 40_000;

/** Sent to the window when oms-web no longer knows our token. */
export const LOGGED_OFF = "ordergate-logged-off";

/** A call that brought no answer of the gateway's. */
export class CallFailed extends Error {
  /**
   * @param {string} message
   * @param {number} status HTTP's, or 0 if oms-web didn't respond
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get mayHaveTakenEffect() {
    return this.status === 0 || this.status === 502;
  }

  get isOutage() {
    return this.mayHaveTakenEffect || this.status === 503;
  }
}

export class Answer {
  /** @param {{ failed: boolean, text: string, tables: RawTable[] }} body */
  constructor({ failed, text, tables }) {
    this.failed = failed;
    this.text = text;
    this.tables = tables;
  }

  /**
   * The rows of the first table that has such a column. A command leaves out a table without rows.
   * @param {string} column
   * @returns {Row[]}
   */
  rows(column) {
    return this.rowsOfTable(this.tables.findIndex((table) => table.columns.includes(column)));
  }

  /**
   * @param {number} place
   * @returns {Row[]}
   */
  rowsOfTable(place) {
    const table = place < 0 ? undefined : this.tables.at(place);
    return table?.rows.map((cells) => Object.fromEntries(table.columns.map((name, i) => [name, cells[i]]))) ?? [];
  }

  /**
   * Of all its rows, also those that weren't asked for.
   * @param {string} column
   */
  count(column) {
    return this.tables.find((table) => table.columns.includes(column))?.count ?? 0;
  }
}

/**
 * @param {string} name
 * @param {object} body
 */
async function call(name, body) {
  const token = sessionStorage.getItem(TOKEN);
  let response, result;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(LONGEST_CALL_MS),
    });
    result = await response.json();
  } catch {
    throw new CallFailed("the page's server, oms-web, does not respond", 0);
  }
  if (response.ok) return result;
  if (response.status === 401 && token !== null && token === sessionStorage.getItem(TOKEN)) {
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new Event(LOGGED_OFF));
  }
  throw new CallFailed(result.error, response.status);
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/**
 * @param {string} user
 * @param {string} password
 */
export async function logOn(user, password) {
  sessionStorage.setItem(TOKEN, (await call("logon", { user, password })).token);
}

export async function logOff() {
  const done = call("logoff", {});
  sessionStorage.removeItem(TOKEN);
  await done;
}

/**
 * @param {string[]} words
 * @param {{ skip?: number, take?: number }} window which rows of each table
 */
export async function command(words, window = {}) {
  return new Answer(await call("command", { words, ...window }));
}

/**
 * As command(), but it throws what the gateway has refused.
 * @param {string[]} words
 * @param {{ skip?: number, take?: number }} window
 */
export async function ask(words, window = {}) {
  const answer = await command(words, window);
  if (answer.failed) throw new Error(answer.text);
  return answer;
}

/**
 * As a trader does it, with a request of their own.
 * @param {string} ordno
 */
export async function cancelAsTrader(ordno) {
  return new Answer(await call("cancel", { ordno }));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
