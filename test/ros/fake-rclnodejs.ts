import { SUCCEEDED } from "../../examples/robot/graph.js";
import { complaintAbout } from "../../examples/robot/python-json.js";
import { fakeServing } from "./fake-rclnodejs-serving.ts";

const DISCOVERY_MS = 300;

/** int64 is always a bigint there, and a numeric array is a typed one. */
function native(message) {
  return message.sequence
    ? { sequence: Int32Array.from(message.sequence) }
    : message.sum
      ? { sum: BigInt(message.sum) }
      : message;
}

/** What rclnodejs does, on the simulated graph: its promises never reject, and never settle if the server dies. */
export function fakeRclnodejs(graph, namespace) {
  const entities = new Set();
  const track = (entity) => entities.add(entity) && entity;
  const isDiscovered = (madeAt) => graph.clock.now() - madeAt >= DISCOVERY_MS;

  class ActionClient {
    constructor(_node, type, name) {
      if (!graph.interfaces.has(type)) throw new Error(`The message required does not exist: ${type}`);
      Object.assign(track(this), { type, name, madeAt: graph.clock.now() });
    }

    isActionServerAvailable() {
      return isDiscovered(this.madeAt) && graph.services.has(`${this.name}/_action/cancel_goal`);
    }

    sendGoal(args, onFeedback) {
      const complaint = complaintAbout(args, this.type, "_Goal", graph.interfaces.get(this.type));
      if (complaint !== undefined) throw new TypeError(complaint);
      const handle = { status: 1 };
      let finished;
      const result = new Promise((resolve) => {
        finished = (status, values) => {
          handle.status = Math.max(status, SUCCEEDED);
          resolve(native(values));
        };
      });
      const accepted = graph.actions
        .get(this.name)
        .receive(args, { feedback: (values) => onFeedback(native(values)), finished });
      return accepted.then((goal) =>
        Object.assign(handle, {
          isAccepted: () => goal !== undefined,
          getResult: () => result,
          cancelGoal: async () => ({ return_code: goal.cancel() ? 0 : goal.isActive ? 1 : 3 }),
        }),
      );
    }

    destroy() {
      entities.delete(this);
    }
  }

  const destroy = (entity) => entities.delete(entity);
  const node = {
    namespace: () => namespace,
    createClient(type, name) {
      const madeAt = graph.clock.now();
      return track({
        isServiceServerAvailable: () => isDiscovered(madeAt) && graph.services.has(name),
        sendRequest(request, respond) {
          const service = graph.services.get(name);
          const complaint = complaintAbout(request, type, "_Request", service.fields);
          if (complaint !== undefined) throw new TypeError(complaint);
          const plain = Object.entries(request).map(([field, value]) => [
            field,
            typeof value === "bigint" ? Number(value) : value,
          ]);
          Promise.resolve(service.answer(Object.fromEntries(plain))).then((response) => respond(native(response)));
        },
      });
    },
    createPublisher: (_type, name) =>
      track({ publish: (message) => queueMicrotask(() => graph.publish(name, message)) }),
    createSubscription(_type, name, { qos }, receive) {
      if (qos.isLatched && graph.latched.has(name)) queueMicrotask(() => receive(graph.latched.get(name)));
      return track({ stop: graph.subscribe(name, receive) });
    },
    destroyClient: destroy,
    destroyPublisher: destroy,
    destroySubscription: (subscription) => subscription.stop() && destroy(subscription),
  };

  class QoS {
    constructor(_history, _depth, reliability, durability) {
      this.isLatched = reliability === 1 && durability === 1;
    }
  }
  const serving = fakeServing(graph, entities);
  return { rclnodejs: { ActionClient, QoS, ...serving.rclnodejs }, node: { ...node, ...serving.node }, entities };
}
