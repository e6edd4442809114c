// Each action, from its question to its effect at the gateway.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { eventually, pageTest, SET_ORDER } from "./scene.js";

const TWO_ORDERS = `${SET_ORDER}send TwfNew 2 |IvacNo=10,11\n`;

pageTest("a halt asks once, and can be given and lifted by keyboard alone", async (scene) => {
  await scene.start();
  await scene.console(TWO_ORDERS);
  const page = await scene.open("orders");
  const tabTo = async (name) => {
    for (let presses = 0; presses < 40; ++presses) {
      await page.keyboard.press("Tab");
      if (name === (await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent)))
        return;
    }
    assert.fail(`Tab never reaches ${name}`);
  };
  const choose = (name) => tabTo(name).then(() => page.keyboard.press("Enter"));

  await choose("Halt…");
  await scene.reads("dialog", /New orders at this gateway will be refused, and all open ones cancelled/);
  await scene.screenshot("halt");
  await page.keyboard.press("Escape");
  assert.match(await scene.console("status"), /not halted/);

  await page.keyboard.press("Enter");
  await choose("Halt everything");
  await scene.reads("dialog [role=status]", /^Done\. Halted everything/);
  await page.keyboard.press("Enter");
  await scene.lists("Orders", ["State"], ["cancelled", "cancelled"]);
  await scene.reads("#state", "Stopped");

  await choose("Now");
  await scene.lists("Halts", ["Of", "By"], ["everything demo"]);
  await tabTo("Resume everything");
  await page.waitForResponse(async (response) => (await response.text()).includes("finding"));
  await page.keyboard.press("Enter"); // the refresh has left the focus where it was
  await choose("Resume everything");
  await scene.reads("#state", "Trading");
});

pageTest("a scope that is blank or wrong never becomes a wider one", async (scene) => {
  await scene.start();
  const page = await scene.open("now");
  await scene.press("Halt…");
  await page.getByLabel("Scope").selectOption("account");
  await page.locator("dialog [name=account]").fill("  ");
  await page.keyboard.press("Enter");
  assert.ok(await page.getByRole("button", { name: "Halt account …" }).isDisabled());
  await page.locator("dialog [name=account]").fill("10 11");
  await page.keyboard.press("Enter");
  await scene.reads("dialog [role=status]", /^Not sent\. '10 11' must be one word/);
  await page.locator("dialog [name=account]").fill("12");
  await page.keyboard.press("Enter");
  await scene.reads("dialog [role=status]", "Failed. Account '12' is not one of your accounts.");
  await scene.confirm({ scope: "symbol", symbol: "MXFA7" }, "Halt symbol MXFA7", /^Done/);
  assert.match(await scene.console("status"), /^halted: symbol MXFA7;/m);
  await scene.reads(".verdict", /^We can trade only in part\s+Halted: symbol MXFA7\.$/);
});

pageTest("an account's row closes, limits and resumes that account", async (scene) => {
  await scene.start();
  await scene.open("accounts");
  await scene.press("Close only account 11");
  await scene.confirm({}, "Make account 11 close-only", /^Done\. Account 11 may only close/);
  await scene.lists("Accounts", ["Account", "State"], ["10 trading", "11 close-only", "1234567 trading"]);
  await scene.press("Resume account 11");
  await scene.confirm({}, "Resume account 11", "Done. Resumed account 11.");
  await scene.press("Limit account 10");
  await scene.confirm(
    { limit: "max_order_qty", value: "2" },
    "Set it for account 10",
    /max_order_qty of account 10 is now 2/,
  );
  assert.match(await scene.console(`${SET_ORDER}send TwfNew 2 |Qty=3|IvacNo=10,11`), /accepted=1 rejected=1/);
  await scene.go("Actions");
  await scene.lists("Overrides", ["Of", "Limit", "Value", "By"], ["account 10 max_order_qty 2 demo"]);
  await scene.press("Override a limit…");
  await scene.confirm({ account: "10", value: "clear" }, "Clear it for account 10", /with the override cleared/);
  await scene.reads("main", /No limit is overridden/);
});

pageTest("an account that is both halted and close-only is resumed a row at a time", async (scene) => {
  await scene.start();
  await scene.console("close-only account 10\nhalt account 10");
  await scene.open("now");
  await eventually(async () =>
    assert.deepEqual((await scene.rows("Halts", ["Kind", "Action"])).sort(), ["close-only ", "halt Resume…"]),
  );
  await scene.press("Resume account 10");
  await scene.confirm({}, "Resume account 10", /^Done/);
  await scene.lists("Halts", ["Kind", "Action"], ["close-only Resume…"]);
});

pageTest("the page offers every limit that the gateway has", async (scene) => {
  await scene.start();
  const page = await scene.open("actions");
  await scene.press("Override a limit…");
  const usage = await scene.console("limit x").catch((error) => error.message);
  const offered = await page.locator("[name=limit] option").allTextContents();
  assert.deepEqual(offered.sort(), /the limits are: (.*)/.exec(usage)[1].split(" ").sort());
});

pageTest("cancels take what they name, and a reload says what it changed or why not", async (scene) => {
  await scene.start();
  await scene.console(`${TWO_ORDERS}send TwfNew 2 |IvacNo=11|Symbol=TXFA7,MXFA7`);
  await scene.open("orders");
  await scene.press("Cancel A0000");
  await scene.reads("dialog", /A0000, to buy 1 TXFA7 for account 10/);
  await scene.confirm({}, "Cancel A0000", "Done. Cancelled 1 order.");
  await scene.go("Actions");
  await scene.press("Cancel orders…");
  const scope = { scope: "account and product", account: "11", product: "TXF" };
  await scene.confirm(scope, "Cancel all of account 11 in product TXF", "Done. Cancelled 2 orders.");
  assert.match(await scene.console("orders state=open"), /MXFA7.*\n1 order/);

  const config = readFileSync(scene.servers.config, "utf8");
  writeFileSync(scene.servers.config, config.replace("max_order_qty: 10000", "max_order_qty: many"));
  await scene.press("Reload…");
  await scene.confirm({}, "Reload this gateway's files", /^Failed\..*gateway\.yaml:\d+: risk\.max_order_qty/);
  writeFileSync(scene.servers.config, config.replace("max_order_qty: 10000", "max_order_qty: 7"));
  await scene.press("Reload…");
  await scene.confirm({}, "Reload this gateway's files", /^Done\./);
  assert.match(await scene.console(`${SET_ORDER}send TwfNew 2 |Qty=7,8`), /accepted=1 rejected=1/);
});

pageTest("a trader sees and cancels only on their own accounts, and can't halt", async (scene) => {
  await scene.start([scene.user("bob", "roles: [trader], accounts: [11]")]);
  await scene.console(`${SET_ORDER}send TwfNew`);
  await scene.console(`${SET_ORDER}send TwfNew 2 |IvacNo=11`, "bob");
  const page = await scene.open("orders", { user: "bob" });
  await scene.lists("Orders", ["Order"], ["A0002", "A0001"]);
  await scene.press("Cancel A0001");
  await scene.confirm({}, "Cancel A0001", "Done. Order A0001 is cancelled.");
  await scene.go("Actions");
  assert.deepEqual(await page.locator("#halt:enabled, main button:enabled").allTextContents(), ["Cancel my orders…"]);
  await scene.press("Cancel my orders…");
  await scene.confirm({}, "Cancel all of my orders", /^Done/);
  await scene.go("Orders");
  await scene.lists("Orders", ["State"], ["cancelled", "cancelled"]);
  assert.match(await scene.console("orders state=open"), /A0000.*\n1 order/);
});
