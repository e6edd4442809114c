// What open pages cost the orders, and how soon a page answers on a day of a million orders. See docs/performance.md.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, logOn } from "./browser.js";
import { Servers } from "./servers.js";

/** @import { Browser, Page, Request } from "playwright-core" */

const ROUNDS = 11;
const FIVE_SCREENS = ["now", "latency", "orders", "fills", "accounts"];
const SET_ORDER = "lf 0\nset TwfNew Symbol=XJFL9|Side=B|Pri=8000|Qty=1|IvacNo=10\n";
const IN_PAIRS = "|Side=B,S|IvacNo=10,11"; // so that each trades

/** @param {number[]} values */
const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * @param {Page} page
 * @param {string} url
 */
async function open(page, url) {
  await page.goto(url);
  await logOn(page);
  await page.locator("#state.good").waitFor();
  return page;
}

/**
 * Notes the calls that a page makes from now on. The result repeats them once a second, as that page would from a
 * browser on another machine, until its signal is aborted.
 * @param {Page} page
 */
function recordCalls(page) {
  /** @type {Map<string, Request>} by their bodies */
  const calls = new Map();
  page.on("request", (request) => {
    if (request.url().endsWith("/api/command")) calls.set(request.postData() ?? "", request);
  });
  return async (/** @type {AbortSignal} */ signal) => {
    if (calls.size < 3) throw new Error("a page made too few calls");
    for (await sleep(1000 * Math.random()); !signal.aborted; await sleep(1000)) {
      for (const [body, request] of calls) {
        const response = await fetch(request.url(), { method: "POST", headers: request.headers(), body });
        if ((await response.json()).failed !== false) throw new Error(`${body} failed`);
      }
    }
  };
}

/**
 * Blocks of paced orders, by turns with five pages in a browser here, with only their calls, and with no page.
 * @param {Servers} servers
 * @param {Browser} browser
 * @param {string} wait
 */
async function fivePages(servers, browser, wait) {
  await servers.exchange();
  const gateway = await servers.gateway([`core.wait=${wait}`, "core.cpu=1", "capacity.orders=200000"]);
  const web = await servers.web(gateway.address);
  const send = (/** @type {string} */ group) =>
    servers.console(gateway.address, `${SET_ORDER}send TwfNew 4000/1 ${group} ${IN_PAIRS}`);
  for (let round = 0; round < ROUNDS; ++round) {
    const pages = await Promise.all(FIVE_SCREENS.map(() => browser.newPage()));
    const replays = pages.map(recordCalls);
    for (const [place, page] of pages.entries()) await open(page, `${web.address}#${FIVE_SCREENS[place]}`);
    await send(`browser${round}`);
    for (const page of pages) {
      if (await page.locator("#alarm").isVisible()) throw new Error("a page was not up to date");
      await page.close();
    }
    await sleep(1000); // for the browser's processes to end
    const stop = new AbortController();
    await Promise.all([send(`calls${round}`).then(() => stop.abort()), ...replays.map((each) => each(stop.signal))]);
    await send(`none${round}`);
  }
  /** @type {{ group: string, spans: Record<string, Record<string, number>> }[]} */
  const groups = JSON.parse(await servers.run("oms-analyser", ["logs", "--format", "json"])).logs[0].groups;
  for (const percentile of ["p50", "p99"]) {
    const spans = (/** @type {string} */ kind) =>
      groups.filter(({ group }) => group.startsWith(kind)).map(({ spans }) => spans["T2-T1"][percentile] / 1000);
    for (const kind of ["calls", "browser"]) {
      const ratios = spans(kind).map((span, round) => span / spans("none")[round]);
      console.log(
        `${wait}, T2-T1 ${percentile}, ${kind}: ${median(spans(kind))} us against ${median(spans("none"))};`,
        `ratio ${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
      );
    }
  }
}

/**
 * From the change of the address until the text is on the screen.
 * @param {Page} page
 * @param {string} screen
 * @param {string} text
 */
function millisecondsUntil(page, screen, text) {
  return page.evaluate(
    async ([screen, text]) => {
      const time = async (/** @type {string} */ hash, /** @type {string} */ wanted) => {
        const began = performance.now();
        location.hash = hash;
        while (!document.querySelector("main")?.innerText.includes(wanted)) {
          if (performance.now() - began > 60_000) throw new Error(`${hash} never showed ${wanted}`);
          await new Promise(requestAnimationFrame);
        }
        return performance.now() - began;
      };
      await time("actions", "No limit");
      return time(screen, text);
    },
    [screen, text],
  );
}

/**
 * @param {Servers} servers
 * @param {Browser} browser
 */
async function millionOrders(servers, browser) {
  await servers.exchange();
  const gateway = await servers.gateway(["core.cpu=1", "capacity.orders=2000000"]);
  const page = await open(await browser.newPage(), `${(await servers.web(gateway.address)).address}#actions`);
  const screens = [
    ["now", "279/50"],
    ["latency", "demo"],
    ["orders", "XJFL9"],
    ["fills", "XJFL9"],
    ["positions", "XJFL9"],
    ["accounts", "1234567"],
    ["order?ordno=A0000", "dequeued"],
    ["orders?symbol=TXFA7", "No such"],
    ["fills?symbol=TXFA7", "No such"],
  ];
  /** @type {Record<string, Record<string, number>>} */
  const table = {};
  for (const [day, count] of Object.entries({ thousand: 1000, million: 999_000 })) {
    await servers.console(gateway.address, `${SET_ORDER}batch 64\nsend TwfNew ${count} ${IN_PAIRS}`);
    for (const [screen, text] of screens) {
      const times = [];
      for (let round = 0; round < ROUNDS; ++round) times.push(Math.round(await millisecondsUntil(page, screen, text)));
      table[screen] = { ...table[screen], [`${day}, first ms`]: times[0], [`${day}, median ms`]: median(times) };
    }
  }
  console.table(table);
}

// The core has CPU 1. All that we start inherits CPU 0, the browser too, which a real desk would run elsewhere.
execFileSync("taskset", ["-a", "-p", "-c", "0", String(process.pid)]);
/** @type {((servers: Servers, browser: Browser) => Promise<void>)[]} */
const cases = [(...both) => fivePages(...both, "busy"), (...both) => fivePages(...both, "block"), millionOrders];
for (const measure of cases) {
  const [servers, browser] = [new Servers(), await launchBrowser()];
  await measure(servers, browser).finally(() => Promise.all([browser.close(), servers.close()]));
}
