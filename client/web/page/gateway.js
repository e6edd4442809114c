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

// How far the clock of oms-web is ahead of ours, to within a second.
let serverAheadMs = 0;
// A browser has six connections to a server for all its tabs, and a gateway that hangs fills them with polls.
let polls = new AbortController();

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [givesWay] makes it a poll, which that signal cuts short
 */
async function call(name, body, givesWay) {
  const token = currentToken();
  let response, result;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
      priority: givesWay ? "low" : "high",
      signal: AbortSignal.any([AbortSignal.timeout(LONGEST_CALL_MS), ...(givesWay ? [givesWay] : [])]),
    });
    serverAheadMs = Date.parse(response.headers.get("Date") ?? "") - Date.now();
    result = await response.json();
  } catch {
    throw new CallFailed("the page's server, oms-web, does not respond", 0);
  }
  if (response.ok) return result;
  if (response.status === 401 && token !== null && token === currentToken()) {
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new Event(LOGGED_OFF));
  }
  throw new CallFailed(result.error, response.status);
}

/** Null unless we are logged on. */
export function currentToken() {
  return sessionStorage.getItem(TOKEN);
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
 * Reads figures. It throws what the gateway has refused.
 * @param {string[]} words
 * @param {{ skip?: number, take?: number }} window which rows of each table
 * @returns {Promise<Answer>}
 */
export async function ask(words, window = {}) {
  const { signal } = polls;
  const body = await call("command", { words, ...window }, signal).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (!body) return ask(words, window);
  if (body.failed) throw new Error(body.text);
  return new Answer(body);
}

/**
 * It goes before this tab's polls.
 * @param {string} name
 * @param {object} body
 */
async function act(name, body) {
  const answer = call(name, body);
  polls.abort();
  polls = new AbortController();
  return new Answer(await answer);
}

// By this, oms-web refuses an action that reaches it late.
const askedNow = () => ({ asked_ms: Date.now() + serverAheadMs });

/**
 * An action. A halt is wanted however late it arrives.
 * @param {string[]} words
 */
export function command(words) {
  return act("command", words[0] === "halt" ? { words } : { words, ...askedNow() });
}

/**
 * As a trader does it, with a request of their own.
 * @param {string} ordno
 */
export function cancelAsTrader(ordno) {
  return act("cancel", { ordno, ...askedNow() });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
