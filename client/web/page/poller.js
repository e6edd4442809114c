// Runs a refresh again and again, one at a time. It rests for ten times as long as a refresh took, so that a search
// through a large day keeps the gateway busy for only a small share of the time.

const SHORTEST_REST_MS = 1000;
// Figures are stale when their refresh is this late.
const GRACE_MS = 4000;

export class Poller {
  #refresh;
  #afterwards;
  #longestRestMs;
  #timer = 0;
  #isRunning = false;
  #isWantedAgain = false;
  #isStopped = false;
  #dueAt = Date.now();

  /**
   * @param {() => Promise<boolean>} refresh never throws, and says whether it brought new figures
   * @param {() => void} afterwards
   * @param {number} longestRestMs
   */
  constructor(refresh, afterwards, longestRestMs) {
    this.#afterwards = afterwards;
    this.#refresh = refresh;
    this.#longestRestMs = longestRestMs;
    this.now();
  }

  // By the wall clock, which goes on while a laptop sleeps.
  get isLate() {
    return Date.now() > this.#dueAt + GRACE_MS;
  }

  now() {
    if (this.#isRunning) this.#isWantedAgain = true;
    else if (!this.#isStopped) void this.#run();
  }

  stop() {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #run() {
    clearTimeout(this.#timer);
    this.#isRunning = true;
    const began = performance.now();
    const isFresh = await this.#refresh();
    const tookMs = performance.now() - began;
    this.#isRunning = false;
    const restMs = isFresh ? Math.max(SHORTEST_REST_MS, Math.min(10 * tookMs, this.#longestRestMs)) : SHORTEST_REST_MS;
    if (isFresh) this.#dueAt = Date.now() + restMs;
    if (this.#isStopped) return;
    this.#timer = setTimeout(() => this.now(), this.#isWantedAgain ? 0 : restMs);
    this.#isWantedAgain = false;
    this.#afterwards();
  }
}
