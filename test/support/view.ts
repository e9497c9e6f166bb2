import { once } from "node:events";
import { tickwood } from "./cli.ts";

/** A file of one tree. */
export const treeFile = (body) =>
  `<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n${body}\n</BehaviorTree>\n</root>`;

/** Starts `tickwood view` on any port, and gives its URL and the process. */
export async function view(words, folder = undefined) {
  const running = tickwood(["view", ...words, "--port", "0"], folder);
  const [line] = await once(running.child.stdout, "data");
  return { url: line.trim(), running };
}
