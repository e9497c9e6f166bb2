import { ABORTED, CANCELED, SUCCEEDED } from "../../examples/robot/graph.js";
import { addServer } from "../../examples/robot/serving.js";

const ACCEPT = 2;

/** The serving half of rclnodejs, on the simulated graph: what its module and its nodes have for that. */
export function fakeServing(graph, entities) {
  class Result {
    constructor(values = {}) {
      if (typeof values !== "object") throw new TypeError("Invalid argument: no message");
      Object.assign(this, values);
    }
  }

  class ActionServer {
    typeClass = { Result };

    constructor(_node, type, name, execute, onGoal, _onAccepted, onCancel) {
      const server = addServer(graph, name, type, (goal) => {
        let status;
        let isCanceling = false;
        const become = (next) => () => {
          if (status !== undefined || (next === CANCELED && !isCanceling)) throw new Error("invalid transition");
          status = next;
        };
        const handle = {
          publishFeedback: (feedback) => goal.feedback(feedback),
          succeed: become(SUCCEEDED),
          canceled: become(CANCELED),
          abort: become(ABORTED),
        };
        execute(handle).then((result) => goal.end(status ?? ABORTED, { ...result }));
        return async () => {
          isCanceling = (await onCancel(handle)) === ACCEPT;
        };
      });
      const receive = server.receive.bind(server);
      server.receive = async (args, client) => (onGoal(args) === ACCEPT ? receive(args, client) : undefined);
      entities.add(Object.assign(this, { server }));
    }

    destroy() {
      this.server.kill();
      entities.delete(this);
    }
  }

  const node = {
    createService(type, name, answer) {
      const service = Object.assign(graph.addService(name, answer, { type }), { name });
      return entities.add(service) && service;
    },
    destroyService: (service) => graph.services.delete(service.name) && entities.delete(service),
  };
  return { rclnodejs: { ActionServer }, node };
}
