import { setImmediate } from "node:timers/promises";

// A fault takes a request's place. It is given `deliver`, which makes the request, and its signal.

export const drop = () => Promise.reject(new TypeError("Failed to fetch"));

export const loseReply = (deliver) => deliver().then(drop);

export const hang = (_, signal) => aborted(signal);

export const hangInBody = async (deliver, signal) => {
  await deliver();
  return new Response(new ReadableStream({ pull: () => aborted(signal) }));
};

export const answer =
  (status, headers = {}, body = {}) =>
  async () =>
    new Response(JSON.stringify(body), { status, headers });

/** Keeps a request from the server until `open` is called. */
export function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign((deliver) => promise.then(deliver), { open: resolve });
}

function aborted(signal) {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}

/** Takes over `fetch` for the length of a test, to record requests and to spoil some. */
export class Network {
  requests = [];
  isDown = false;
  #faults = [];
  #deliveries = new Set();

  constructor(t, send) {
    t.mock.method(globalThis, "fetch", (url, { body, headers, signal, keepalive }) => {
      const route = url.pathname.replace("/v1/", "");
      const request = { route, body: JSON.parse(body), keepalive, at: Date.now() };
      request.headers = Object.fromEntries(headers);
      this.requests.push(request);
      const deliver = async () => {
        const delivery = send(url.pathname, body, request.headers);
        this.#deliveries.add(delivery);
        const reply = await delivery.finally(() => this.#deliveries.delete(delivery));
        request.status = reply.status;
        return new Response(reply.body, reply);
      };
      if (this.isDown) return drop();
      const index = this.#faults.findIndex((fault) => fault.route === route);
      return index < 0 ? deliver() : this.#faults.splice(index, 1)[0].fault(deliver, signal);
    });
  }

  /** Gives each fault to one of the next requests for `route`. */
  spoil(route, ...faults) {
    this.#faults.push(...faults.map((fault) => ({ route, fault })));
  }

  /** The requests since this was last called. */
  take() {
    return this.requests.splice(0);
  }

  async settle() {
    await setImmediate();
    while (this.#deliveries.size > 0) {
      await Promise.allSettled(this.#deliveries);
      await setImmediate();
    }
  }
}
