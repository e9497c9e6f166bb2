import { referencedKey } from "../../blackboard/scope.ts";
import type { Edit } from "../../define/edit.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { EntryProgress, NodeProgress } from "../../engine/progress.ts";
import type { OutlineNode } from "../outline.ts";
import { idOf } from "./entries.ts";

/** Its fields can be replaced, and a refusal has still changed nothing. */
function copy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.slice();
  if (value instanceof Map || value instanceof Set) return Reflect.construct(value.constructor, [value]);
  return Object.assign(Object.create(Object.getPrototypeOf(value)), value);
}

/** Lets a node mend its own `progress` and entries, and gives its answer. */
export function callOnEdit(
  { behavior, bindings, scope }: NodeRecord,
  [old, node]: [OutlineNode | undefined, OutlineNode],
  progress: NodeProgress,
  entries: Map<string, EntryProgress>,
  children: Pick<Edit, "children" | "lost" | "place">,
): unknown {
  const [before, after] = [new Map(old?.attributes), new Map(node.attributes)];
  const [inputs, oldInputs, outputs]: Record<string, unknown>[] = [{}, {}, {}];
  const { addresses, initial } = scope.layout;
  for (const { name, slot, constant, type, port } of bindings) {
    inputs[name] = slot < 0 ? constant : (entries.get(idOf(addresses[slot]))?.value ?? initial[slot] ?? constant);
    const text = before.get(name);
    try {
      if (text === after.get(name)) oldInputs[name] = inputs[name];
      else if (text === undefined) oldInputs[name] = port.default;
      else if (referencedKey(text, name) === undefined) oldInputs[name] = type.parse(text, scope.enums);
    } catch {
      // The port has another type now, so its old value is not known.
    }
  }
  const state = copy(progress.state) ?? behavior.state?.();
  const memory = copy(progress.memory) ?? behavior.memory?.();
  const oldCount = old?.children.length ?? 0;
  const answer = behavior.onEdit?.({ ...children, state, memory, inputs, oldInputs, outputs, oldCount } as never);
  if (answer === false) return answer;
  Object.assign(progress, progress.status === "RUNNING" ? { state, memory } : { memory });
  for (const { name, slot } of bindings) {
    if (slot < 0 || !Object.hasOwn(outputs, name)) continue;
    const address = addresses[slot];
    const version = (entries.get(idOf(address))?.version ?? 1) + 1;
    entries.set(idOf(address), { scope: address.scope.index, key: address.key, value: outputs[name], version });
  }
  return answer;
}
