// What each screen shows.
import assert from "node:assert/strict";
import { logOn } from "./browser.js";
import { eventually, pageTest, SET_ORDER } from "./scene.js";

const SCREENS = ["Now", "Latency", "Orders", "Fills", "Positions", "Accounts", "Actions"];
const TRADE = `${SET_ORDER}send TwfNew 2 |Side=B,S|Qty=5,3|IvacNo=10,11\n`;

pageTest("nothing is shown before a logon, or left after one", async (scene) => {
  await scene.start();
  await scene.console(TRADE);
  const page = await scene.visit("orders");
  await logOn(page, "demo", "wrong");
  await scene.reads("#logon-problem", "Wrong user or password.");
  await scene.screenshot("logon");
  await logOn(page);
  await scene.lists("Orders", ["Order"], ["A0001", "A0000"]);
  await page.reload();
  await scene.lists("Orders", ["Order"], ["A0001", "A0000"]);
  await scene.press("Log off");
  assert.doesNotMatch(await page.content(), /A0000|TXFA7/);
  await page.reload();
  await scene.reads("#logon", /Log on with your gateway user/);
});

pageTest("Now says whether we can trade, why not, and how fast, by the clock in Taipei", async (scene) => {
  await scene.start();
  const page = await scene.open("now");
  await scene.reads(".verdict", "We can trade");
  await scene.lists("Lines", ["Line", "State"], ["279/50 up"]);
  const clock = await page.locator("#clock").innerText();
  const behindMs = (Date.now() - Date.parse(`2000-01-01T${clock.replace(" UTC", "")}`)) % 86_400_000;
  assert.ok(clock.endsWith("+08:00") && behindMs < 60_000, clock);

  await scene.console(`${TRADE}send TwfNew 3 |Qty=20000`);
  await scene.reads("[aria-label='Orders a second']", /^Orders a second\s+(?!0\.0)[\d.]+\s+5 in all$/);
  await scene.reads("[aria-label='Fills a second']", /2 in all/);
  await scene.lists("Rejects", ["Reason", "Count"], ["max_order_qty 3"]);
  await scene.reads(`[aria-label="The log's disk"]`, /B free/);

  scene.exchange.child.kill();
  await scene.reads(".verdict", /^We cannot trade\s+No line to futures-day is up\./);
  await scene.reads("#state", "Stopped");
  assert.equal(await page.title(), "Stopped · Ordergate");
  await scene.screenshot("stopped");
});

pageTest("Latency draws each stage, and leads from a slow request to its timeline", async (scene) => {
  await scene.start();
  await scene.console(TRADE);
  const page = await scene.open("latency");
  await scene.lists(
    "Percentiles",
    ["Span", "Count"],
    ["T1-T0 2", "ring 2", "core 2", "send 2", "T2-T1 2", "T2-T0 2", "T3-T2 2"],
  );
  const longest = (await scene.rows("Percentiles", ["Span", "max"]))[4];
  assert.equal(`T2-T1 ${(await scene.rows("Slowest requests", ["T2-T1"]))[0]}`, longest);
  const drawn = await page.locator("canvas:visible").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const chart = window.Chart.getChart(canvas);
      const isInside = ({ x, y }) =>
        x >= chart.scales.x.min && x <= chart.scales.x.max && y >= chart.scales.y.min && y <= chart.scales.y.max;
      return chart.data.datasets.filter(({ data }) => data.length > 0 && data.every(isInside)).length;
    }),
  );
  assert.deepEqual(drawn, [3, 3, 3, 3, 3, 3]);
  await page.getByRole("link", { name: "A0000" }).click();
  await scene.lists("Timeline", ["Step"], ["T0", "T1", "dequeued", "presend", "T2", "T3", "report"]);
  await scene.lists("Orders", ["State", "Open", "Filled"], ["partly-filled 2 3"]);
});

pageTest("Orders are live, filtered, and paged without a gap while new ones come", async (scene) => {
  await scene.start();
  await scene.console(`${SET_ORDER}send TwfNew 120 a`);
  const page = await scene.open("orders");
  const down = (group, first, last) =>
    Array.from({ length: first - last + 1 }, (_, place) => `${group}:${first - place}`);
  const shows = (ids) => scene.lists("Orders", ["Client's id"], ids);
  await shows(down("a", 120, 71));
  await scene.press("Older");
  await shows(down("a", 70, 21));
  await scene.console(`${SET_ORDER}send TwfNew 2 b |IvacNo=11`);
  await scene.press("Older");
  await shows(down("a", 20, 1));
  assert.ok(await page.getByRole("button", { name: "Older" }).isDisabled());
  await scene.press("Follow");
  await shows([...down("b", 2, 1), ...down("a", 120, 73)]);

  await page.getByLabel("Account", { exact: true }).fill(" 11 ");
  await page.keyboard.press("Enter");
  await shows(down("b", 2, 1));
  await page.reload();
  await shows(down("b", 2, 1));
  await scene.press("Hold");
  await scene.reads("main", /Held/);
  await scene.console(`${SET_ORDER}send TwfNew 1 c |IvacNo=11\ncancel all account=11`);
  await scene.lists("Orders", ["Client's id", "State"], ["b:2 cancelled", "b:1 cancelled"]);

  await page.getByLabel("Symbol").fill("TXF");
  await scene.press("Filter");
  await scene.reads("#screen-problem", "Symbol 'TXF' is not among the instruments.");
  await shows([]);
});

pageTest("both legs of a combination's fill are on one page of Fills", async (scene) => {
  await scene.start();
  const spread = "send TwfNew 2 |Symbol=TXFA7/B7|Pri=-5|Side=B,S|IvacNo=10,11\n";
  await scene.console(`${SET_ORDER}${spread}send TwfNew 98 |Side=B,S|IvacNo=10,11\nwait`);
  await scene.open("fills?account=10");
  await scene.lists("Fills", ["Combination"], Array(49).fill(""));
  await scene.press("Older");
  await scene.lists("Fills", ["Symbol", "Side", "Combination"], ["TXFB7 buy TXFA7/B7", "TXFA7 sell TXFA7/B7"]);
});

pageTest("Accounts come fullest first, and they and Positions have pages", async (scene) => {
  const more = Array.from(
    { length: 60 },
    (_, place) => `accounts.${3 + place}={id: ${100 + place}, positions: {MXFA7: 1}}`,
  );
  await scene.start(["accounts.0.risk.max_position=50", "accounts.1.risk.max_position=4", ...more]);
  await scene.console(TRADE);
  await scene.open("accounts");
  await eventually(async () => {
    const rows = await scene.rows("Accounts", ["Account", "Fullest limit", "Position"]);
    assert.deepEqual(rows.slice(0, 2), [
      "11 75.0 % max_position 3 of 4 in TXFA7",
      "10 10.0 % max_position 5 of 50 in TXFA7",
    ]);
  });
  await scene.press("Next");
  await scene.reads("main", /51 to 63 of 63 accounts/);
  await scene.go("Positions");
  await scene.reads("main", /1 to 50 of 62 positions/);
  await scene.page.getByLabel("Symbol").fill("TXFA7");
  await scene.press("Filter");
  await scene.lists("Positions", ["Account", "Position", "Open to buy"], ["10 3 2", "11 -3 0"]);
});

pageTest("users' text stays text", async (scene) => {
  await scene.start();
  await scene.console(`${SET_ORDER}set TwfNew ClOrdId="<img src=x>&lt;"\nsend TwfNew`);
  const page = await scene.open("orders");
  await scene.lists("Orders", ["Client's id"], ["<img src=x>&lt;"]);
  await page.goto(`${scene.web.address}#orders?symbol=${encodeURIComponent("<b>x</b>")}`);
  await scene.reads("#screen-problem", "Symbol '<b>x</b>' is not among the instruments.");
  assert.equal(await page.locator("img, b").count(), 0);
  await page.goto(`${scene.web.address}#constructor?%`);
  await scene.reads(".verdict", "We can trade");
});

pageTest("every screen fits a phone and a laptop, light and dark, with Halt in sight", async (scene) => {
  await scene.start();
  await scene.console(`${TRADE}send TwfNew 60`);
  for (const [device, viewport] of Object.entries({
    phone: { width: 360, height: 740 },
    laptop: { width: 1366, height: 800 },
  })) {
    const page = await scene.open("now", { viewport });
    for (const screen of SCREENS) {
      await scene.go(screen);
      await page.locator("main table:visible, main .choices").first().waitFor();
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await scene.screenshot(`${device}-${colorScheme}-${screen.toLowerCase()}`);
      }
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width, screen);
      await page.evaluate(() => scrollTo(0, 1e6));
      const { y } = await page.locator("#halt").boundingBox();
      assert.ok(y >= 0 && y < 50, screen);
    }
    await page.close();
  }
});
