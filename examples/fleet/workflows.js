// What runs in Temporal's workflow sandbox: the nodes' ports, and the tree. The work itself is in warehouse.js.
import { input, output, t } from "tickwood";
import { activity, treeWorkflow } from "tickwood/temporal";

// If its worker dies, a step is tried again on another once its heartbeats have stopped for 10 s.
const step = (id, ports) => activity(id, { ports, startToCloseTimeout: "1m", heartbeatTimeout: "10s" });

export const nodes = [
  step("Reserve", { item: input(t.string) }),
  step("Charge", { price: input(t.number) }),
  step("Pick", { item: input(t.string), tote: output(t.string) }),
  step("Pack", { tote: input(t.string), parcel: output(t.string) }),
  step("Ship", { parcel: input(t.string) }),
  // These need no output of their steps: a step whose worker died may have taken effect, and given none.
  ...["Release", "Refund", "PutBack", "Unpack", "Recall"].map((id) => step(id)),
  // order.xml does not use this one yet.
  step("Thank"),
];

export const order = treeWorkflow({ tree: "order.xml", nodes });
