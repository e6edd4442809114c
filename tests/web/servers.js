// The real programs, with the shipped configuration, on loopback and in a scratch folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BIN = process.env.ORDERGATE_BIN ?? join(ROOT, "build/bin");
const PATIENCE_MS = 60_000;

/** @typedef {{ child: import("node:child_process").ChildProcess, address: string }} Server */

/** @returns {Promise<string>} */
export async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/** @param {string[]} sets */
const asFlags = (sets) => sets.map((each) => `--set=${each}`);

export class Servers {
  folder = mkdtempSync(join(tmpdir(), "ordergate-web-"));
  config = join(this.folder, "gateway.yaml");
  #inMemory = mkdtempSync("/dev/shm/ordergate-web-");
  // Half a day away, so that no test meets the end of the trading day by chance.
  #roll = `trading_day.roll=${new Date(Date.now() + (12 + 8) * 3600_000).toISOString().slice(11, 16)}`;
  /** @type {import("node:child_process").ChildProcess[]} */
  #children = [];
  #exchange = "";

  constructor() {
    copyFileSync(join(ROOT, "config/gateway.yaml"), this.config);
  }

  /**
   * Waits for a line of its output, whose last word is the address.
   * @param {string} program
   * @param {string[]} flags
   * @param {RegExp} ready
   * @returns {Promise<Server>}
   */
  #start(program, flags, ready = /^ready.* (\S+)\n/m) {
    const child = spawn(program, flags, { cwd: this.folder, stdio: ["ignore", "pipe", "pipe"] });
    this.#children.push(child);
    let output = "";
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`${program} did not get ready:\n${output}`));
      const read = (/** @type {Buffer} */ bytes) => {
        output += bytes;
        const found = ready.exec(output);
        if (found) resolve({ child, address: found[1] });
      };
      child.on("error", reject).on("close", fail);
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      setTimeout(fail, PATIENCE_MS).unref();
    });
  }

  async exchange() {
    const flags = ["--config", join(ROOT, "config/exchange.yaml"), ...asFlags(["listen=127.0.0.1:0", this.#roll])];
    const started = await this.#start(join(BIN, "oms-exchange"), flags);
    this.#exchange = started.address;
    return started;
  }

  /**
   * @param {string[]} sets
   * @param {string} node names its folders
   * @param {RegExp} [ready]
   */
  gateway(sets = [], node = "logs", ready) {
    mkdirSync(join(this.#inMemory, node), { recursive: true });
    const own = [
      "listen=127.0.0.1:0",
      `exchange.lines.0.address=${this.#exchange}`,
      this.#roll,
      `log_dir=${node}`,
      `journal.ring_dir=${join(this.#inMemory, node)}`,
      "capacity.orders=10000",
    ];
    return this.#start(join(BIN, "oms-gateway"), ["--config", this.config, ...asFlags([...own, ...sets])], ready);
  }

  /**
   * @param {string} gateway
   * @param {string} listen
   */
  web(gateway, listen = "127.0.0.1:0") {
    return this.#start(join(BIN, "oms-web"), ["--gateway", gateway, "--listen", listen]);
  }

  async etcd() {
    const [url, peer] = [`http://${await freeAddress()}`, `http://${await freeAddress()}`];
    const flags = [
      "--name=test",
      `--data-dir=${this.#inMemory}/etcd`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=test=${peer}`,
      "--logger=zap",
    ];
    await this.#start("etcd", flags, /serving client traffic/);
    return url;
  }

  /**
   * Runs one of our programs to its end, and gives its output.
   * @param {string} program
   * @param {string[]} flags
   * @returns {Promise<string>}
   */
  run(program, flags, input = "") {
    const options = { cwd: this.folder, env: { ...process.env, OMS_PASSWORD: "demo" }, timeout: PATIENCE_MS };
    return new Promise((resolve, reject) => {
      const child = execFile(join(BIN, program), flags, options, (error, output) =>
        error ? reject(error) : resolve(output),
      );
      child.stdin?.end(input);
    });
  }

  /**
   * @param {string} gateway
   * @param {string} script
   */
  console(gateway, script, user = "demo") {
    return this.run("oms-client", ["-a", gateway, "-u", user], `${script}\n`);
  }

  async close() {
    for (const child of this.#children.reverse()) {
      if (child.kill("SIGKILL")) await once(child, "exit");
    }
    for (const folder of [this.folder, this.#inMemory]) rmSync(folder, { recursive: true });
  }
}
