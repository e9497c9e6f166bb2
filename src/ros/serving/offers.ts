import type { Ros } from "../ros.ts";
import type { Endpoint } from "../transport.ts";
import type { Serving } from "./serving.ts";

const served = new WeakMap<Ros, Set<string>>();

/** The actions and services of one server, which go away together. */
export class Offers {
  private readonly ros: Ros;
  private readonly withdrawals: (() => void)[] = [];

  constructor(ros: Ros) {
    this.ros = ros;
  }

  add(name: string, type: string, offer: (serving: Serving, endpoint: Endpoint) => () => void): void {
    const { ros } = this;
    const { serving } = ros.session.transport;
    const endpoint = { name: ros.fullName(name), type };
    const names = served.get(ros) ?? new Set();
    if (serving === undefined)
      throw new TypeError(`Cannot serve ${endpoint.name}: this transport cannot serve actions or services.`);
    if (names.has(endpoint.name)) {
      throw new Error(`This connection already serves ${endpoint.name}. Close that server first.`);
    }
    const withdraw = offer(serving, endpoint);
    served.set(ros, names.add(endpoint.name));
    this.withdrawals.push(withdraw, () => names.delete(endpoint.name));
  }

  withdraw(): void {
    for (const withdraw of this.withdrawals.splice(0)) withdraw();
  }

  /** Lets the last replies leave first: a bridge drops a result that it is still passing on. */
  async withdrawAfterReplies(): Promise<void> {
    const { transport, clock, probeMs } = this.ros.session;
    if (transport.fault === undefined) {
      await new Promise<void>((resolve) => {
        const stops = [transport.ping(done), clock.schedule(done, probeMs)];
        function done(): void {
          for (const stop of stops) stop();
          resolve();
        }
      });
    }
    this.withdraw();
  }
}
