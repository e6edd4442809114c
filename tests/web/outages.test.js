// What the page does when something is lost, and that it finds its way back.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { logOn } from "./browser.js";
import { eventually, pageTest, SET_ORDER } from "./scene.js";
import { freeAddress } from "./servers.js";

async function isAlarmed(scene, text) {
  await scene.reads("#alarm", text);
  await scene.reads("#state", "No contact");
  assert.equal(await scene.page.locator("main.stale").count(), 1);
}

async function hasRecovered(scene) {
  await scene.reads("#state", "Trading");
  await eventually(async () => assert.equal(await scene.page.locator("#alarm:visible, main.stale").count(), 0));
}

pageTest("a killed gateway is unmistakable, takes no action, and is found again", async (scene) => {
  const listen = `listen=${await freeAddress()}`;
  await scene.start([listen]);
  await scene.open("now");
  await scene.reads(".verdict", "We can trade");
  scene.gateway.child.kill("SIGKILL");
  await isAlarmed(scene, /^The gateway is lost.* The figures below are from \d\d:\d\d:\d\d or earlier/);
  await scene.reads(".verdict", "Not known");
  await scene.screenshot("lost");
  await scene.press("Halt…");
  await scene.confirm({}, "Halt everything", /^Not sent\. The gateway is lost/);
  await scene.servers.gateway([listen]);
  await hasRecovered(scene);
  await scene.reads(".verdict", "We can trade");
});

pageTest("a gateway that hangs makes the figures stale before its link ends", async (scene) => {
  await scene.start(["clients.heartbeat_ms=60000"]);
  await scene.open("positions");
  scene.gateway.child.kill("SIGSTOP");
  await isAlarmed(scene, /^The gateway does not answer/);
  scene.gateway.child.kill("SIGCONT");
  await hasRecovered(scene);
});

pageTest("an action that the gateway may have got is called unknown", async (scene) => {
  await scene.start(["clients.heartbeat_ms=60000"]);
  const page = await scene.open("now");
  await scene.press("Halt…");
  scene.gateway.child.kill("SIGSTOP");
  await scene.press("Halt everything");
  await scene.reads("#alarm", /does not answer/);
  await page.keyboard.press("Escape"); // the result must be shown all the same
  scene.gateway.child.kill("SIGKILL");
  await scene.reads("#late-results", /^Halt everything:\s+Outcome unknown\..*may or may not have taken effect/);
  assert.equal(await page.getByRole("dialog").count(), 0);
});

pageTest("a resume that reaches oms-web late is not carried out", async (scene) => {
  await scene.start();
  await scene.console("halt");
  await scene.open("now");
  await scene.press("Resume everything");
  scene.web.child.kill("SIGSTOP");
  await scene.page.getByRole("dialog").getByRole("button", { name: "Resume everything" }).click();
  await sleep(5500);
  scene.web.child.kill("SIGCONT");
  await scene.reads("dialog [role=status]", "Not sent. It was held up on its way to oms-web.");
  assert.match(await scene.console("status"), /^halted: everything/m);
});

pageTest("a halt gets out while the polls of many tabs wait for a gateway that hangs", async (scene) => {
  await scene.start(["clients.heartbeat_ms=60000"]);
  const page = await scene.open("now");
  scene.gateway.child.kill("SIGSTOP");
  await scene.reads("#alarm", /does not answer/);
  // A second copy of the module stands for the other tabs: its polls give way to nothing that the page does.
  await page.evaluate(async () => {
    const { ask } = await import("./gateway.js?other-tabs");
    for (let tab = 0; tab < 6; ++tab) ask(["health"]).catch(() => {});
  });
  await scene.press("Halt…");
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  const [halts, written] = [[], []];
  network.on(
    "Network.requestWillBeSent",
    ({ requestId, request }) => request.postData?.includes('"halt"') && halts.push(requestId),
  );
  network.on("Network.requestWillBeSentExtraInfo", ({ requestId }) => written.push(requestId));
  const answered = [];
  page.on("response", (response) => answered.push(response.url()));
  await scene.press("Halt everything");
  await eventually(() => assert.ok(written.includes(halts[0])));
  assert.deepEqual(answered, []);
  scene.gateway.child.kill("SIGCONT");
  await scene.reads("dialog [role=status]", /^Done/);
});

pageTest("when oms-web is lost the page says so, and after its restart asks for a logon", async (scene) => {
  await scene.start();
  await scene.console(`${SET_ORDER}send TwfNew`);
  const listen = await freeAddress();
  scene.web = await scene.servers.web(scene.gateway.address, listen);
  const page = await scene.open("orders");
  scene.web.child.kill("SIGKILL");
  await isAlarmed(scene, /^The page's server, oms-web, does not respond/);
  await scene.servers.web(scene.gateway.address, listen);
  await scene.reads("#logon-problem", /Your logon has ended/);
  await logOn(page);
  await scene.lists("Orders", ["Order"], ["A0000"]);
});

pageTest("the page follows a takeover without a new logon", async (scene) => {
  const { servers } = scene;
  const etcd = await servers.etcd();
  await servers.exchange();
  const addresses = { a: await freeAddress(), b: await freeAddress() };
  const sets = (node) => [
    `listen=${addresses[node]}`,
    `cluster={name: north, node: ${node}, listen: '127.0.0.1:0', etcd: '${etcd}'}`,
  ];
  scene.gateway = await servers.gateway(sets("a"), "a");
  scene.web = await servers.web(`${addresses.a},${addresses.b}`);
  await scene.open("now");
  await scene.reads(".verdict", /Warning: No standby is in sync/);
  await servers.gateway(sets("b"), "b", /^standby/m);
  await scene.reads("[aria-label=Standby]", /In sync\s+a is the primary/);
  await scene.lists("Pairs", ["Pair", "Primary", "Standby"], ["north a b"]);
  await scene.console(`${SET_ORDER}send TwfNew`);
  await scene.screenshot("pair");

  scene.gateway.child.kill("SIGKILL");
  await scene.reads("[aria-label=Standby]", /Not in sync\s+b is the primary/);
  await hasRecovered(scene);
  await scene.press("Halt…");
  await scene.confirm({ scope: "firm" }, "Halt the firm", /^Done\. Halted the firm/);
  await scene.reads(".verdict", /The firm is halted, by demo/);
  await scene.press("Resume firm");
  await scene.confirm({}, "Resume the firm", /^Done\. Resumed the firm/);
  await scene.go("Orders");
  await scene.lists("Orders", ["Order", "State"], ["A0000 cancelled"]);
});
