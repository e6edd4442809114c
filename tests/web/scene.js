// What the tests share: servers and a browser for each test, and ways to look at the page that wait for it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, logOn } from "./browser.js";
import { Servers } from "./servers.js";

export const SET_ORDER = "lf 0\nset TwfNew Symbol=TXFA7|Side=B|Pri=23000|Qty=1|IvacNo=10\n";

// Tries again until the check passes, and throws its complaint if that takes half a minute.
export async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

class Scene {
  servers = new Servers();
  complaints = [];

  // A second user, whose password is demo too.
  user(name, keys) {
    const verifier = /verifier: (\S+)/.exec(readFileSync(this.servers.config, "utf8"))[1];
    return `users.1={name: '${name}', verifier: '${verifier}', ${keys}}`;
  }

  async start(sets = []) {
    this.exchange = await this.servers.exchange();
    this.gateway = await this.servers.gateway(sets);
    this.web = await this.servers.web(this.gateway.address);
  }

  console(script, user) {
    return this.servers.console(this.gateway.address, script, user);
  }

  // The browser's zone is far from Taipei's, so that a time in it would show.
  async visit(screen = "", options = {}) {
    const context = await this.browser.newContext({
      timezoneId: "America/New_York",
      viewport: { width: 1366, height: 800 },
      ...options,
    });
    this.page = await context.newPage();
    this.page.on("pageerror", (error) => this.complaints.push(error.stack));
    this.page.on(
      "console",
      (message) => message.text().startsWith("Failed to load") || this.complaints.push(message.text()),
    );
    this.page.on(
      "request",
      (request) => request.url().startsWith(this.web.address) || this.complaints.push(request.url()),
    );
    await this.page.goto(`${this.web.address}#${screen}`);
    return this.page;
  }

  async open(screen, { user, ...options } = {}) {
    const page = await this.visit(screen, options);
    await logOn(page, user);
    await this.reads("#user", user ?? "demo");
    return page;
  }

  go(screen) {
    return this.page.getByRole("navigation").getByRole("link", { name: screen }).click();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  reads(selector, wanted) {
    return eventually(async () => {
      const text = await this.page.locator(`${selector}:visible`).innerText({ timeout: 1000 });
      if (wanted instanceof RegExp) assert.match(text, wanted);
      else assert.equal(text, wanted);
    });
  }

  // Each row's cells under these titles, with blanks between.
  rows(table, titles) {
    return this.page.locator(`table[aria-label="${table}"]:visible`).evaluateAll((tables, titles) => {
      if (tables.length === 0) return [];
      const [head, ...rows] = [...tables[0].rows].map((row) => [...row.cells].map((cell) => cell.innerText));
      return rows.map((cells) =>
        titles.map((title) => cells[head.indexOf(title)].replace(/\s+/g, " ").trim()).join(" "),
      );
    }, titles);
  }

  lists(table, titles, wanted) {
    return eventually(async () => assert.deepEqual(await this.rows(table, titles), wanted));
  }

  // Fills in the open dialog, confirms it, and closes it once its result has been read.
  async confirm(fields, label, result) {
    const dialog = this.page.getByRole("dialog");
    for (const [name, value] of Object.entries(fields)) {
      const control = dialog.locator(`[name=${name}]`);
      await (name === "scope" || name === "limit" ? control.selectOption(value) : control.fill(value));
    }
    await dialog.getByRole("button", { name: label, exact: true }).click();
    await this.reads("dialog [role=status]", result);
    await dialog.getByRole("button", { name: "Close", exact: true }).click();
  }

  async screenshot(name) {
    if (process.env.ORDERGATE_SCREENSHOTS)
      await this.page.screenshot({ path: `${process.env.ORDERGATE_SCREENSHOTS}/${name}.png` });
  }
}

// It also fails on a script's error, a breach of the content policy, or a request to any other server.
export function pageTest(name, body) {
  test(name, { timeout: 180_000 }, async (context) => {
    const scene = new Scene();
    context.after(() => Promise.all([scene.browser?.close(), scene.servers.close()]));
    scene.browser = await launchBrowser();
    await body(scene);
    assert.deepEqual(scene.complaints, []);
  });
}
