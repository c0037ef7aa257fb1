/** Takes over the timers and both clocks for the length of a test. */
export class Time {
  /** Unix milliseconds, as the server has them. */
  real = Date.UTC(2027, 0, 4);
  #monotonic = 0;
  #timers = new Set();
  #settle;

  /** `settle` resolves when nothing more can happen until a timer fires. */
  constructor(t, settle) {
    this.#settle = settle;
    const add = (callback, ms, every) => {
      const timer = { callback, at: this.#monotonic + Math.trunc(ms), every };
      this.#timers.add(timer);
      return timer;
    };
    // Not `t.mock`, which would keep a record of each of a million calls.
    const replace = (owner, name, value) => {
      const original = owner[name];
      owner[name] = value;
      t.after(() => Object.assign(owner, { [name]: original }));
    };
    replace(globalThis, "setTimeout", (callback, ms) => add(callback, ms));
    replace(globalThis, "setInterval", (callback, ms) => add(callback, ms, ms));
    replace(globalThis, "clearTimeout", (timer) => this.#timers.delete(timer));
    replace(globalThis, "clearInterval", (timer) => this.#timers.delete(timer));
    replace(performance, "now", () => this.#monotonic);
    replace(Date, "now", () => this.real);
  }

  get timerCount() {
    return this.#timers.size;
  }

  /** Fires each timer at its moment. Requests take no time. */
  async pass(ms) {
    const end = this.#monotonic + ms;
    for (;;) {
      await this.#settle();
      const [timer] = [...this.#timers].sort((a, b) => a.at - b.at);
      if (!timer || timer.at > end) break;
      this.#moveTo(timer.at);
      if (timer.every) timer.at = this.#monotonic + timer.every;
      else this.#timers.delete(timer);
      timer.callback();
    }
    this.#moveTo(end);
  }

  /** Lets time pass until `promise` settles, and gives its outcome. */
  async until(promise) {
    let isSettled = false;
    Promise.allSettled([promise]).then(() => {
      isSettled = true;
    });
    await this.pass(0);
    for (let waited = 0; !isSettled; waited += 100) {
      if (waited > 120_000) throw new Error("The promise is still pending after two minutes.");
      await this.pass(100);
    }
    return promise;
  }

  /** No timer fires meanwhile. On some devices the monotonic clock stands still too. */
  sleep(ms, { stopsClock = false } = {}) {
    this.real += ms;
    if (!stopsClock) this.#monotonic += ms;
  }

  /** As when the page closes. */
  cancelTimers() {
    this.#timers.clear();
  }

  #moveTo(moment) {
    this.sleep(Math.max(0, moment - this.#monotonic));
  }
}
