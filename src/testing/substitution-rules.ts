import type { PortType } from "../blackboard/port-type.ts";
import { input } from "../blackboard/ports.ts";
import type { Context } from "../define/context.ts";
import { type Definition, define } from "../define/definition.ts";
import { t } from "../define/t.ts";
import type { Selector, TreeNode } from "../define/tree-node.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { STATUSES, type TickResult } from "../model/status.ts";
import { didYouMean } from "../model/suggest.ts";
import { messageOf } from "../model/text.ts";
import { builtinNodes } from "../nodes/index.ts";
import { fullPath } from "../observe/scoped-names.ts";

/** One entry of `TestNodeConfigs`. */
interface TestNodeConfig {
  readonly return_status?: string;
  readonly return_status_script?: string;
  readonly async_delay?: number;
  readonly success_script?: string;
  readonly failure_script?: string;
  readonly post_script?: string;
}

const SCRIPTS = ["return_status_script", "success_script", "failure_script", "post_script"] as const;
const FIELDS = ["return_status", "async_delay", ...SCRIPTS];

/** A script in which the statuses are names. */
const statusScript: PortType<() => unknown> = {
  ...t.script,
  link(text, keys) {
    const enums = new Map([...keys.enums, ...STATUSES.map((status, code) => [status, code] as const)]);
    return (t.script.link as NonNullable<typeof t.script.link>)(text, { enums, slot: (key) => keys.slot(key) });
  },
};

function refuse(problem: string): never {
  throw new TypeError(`Cannot read the substitution rules: ${problem}`);
}

function entriesOf(value: unknown, what: string): [string, unknown][] {
  if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(`${what} must be a JSON object.`);
  return Object.entries(value);
}

function checkConfig(name: string, config: unknown): TestNodeConfig {
  for (const [field, value] of entriesOf(config, `"${name}"`)) {
    // BehaviorTree.CPP ignores other fields, so only a near miss is refused.
    const hint = FIELDS.includes(field) ? "" : didYouMean(field, FIELDS);
    if (hint) refuse(`"${name}" has no field "${field}".${hint}`);
    const type = field === "async_delay" ? "number" : "string";
    if (FIELDS.includes(field) && typeof value !== type) refuse(`${field} of "${name}" must be a ${type}.`);
  }
  const { return_status: status, return_status_script: script } = config as TestNodeConfig;
  if (!script && !STATUSES.slice(1).includes(status as never)) {
    refuse(`"${name}" needs a return_status (SUCCESS, FAILURE, RUNNING or SKIPPED) or a return_status_script.`);
  }
  return config as TestNodeConfig;
}

/** BehaviorTree.CPP's TestNode. Its scripts are the defaults of its ports, so they see the blackboard of each node. */
function defineTestNode(config: TestNodeConfig): Definition {
  const { return_status: fixed, async_delay: delayMs = 0 } = config;
  const given = SCRIPTS.filter((name) => config[name]?.trim());
  const portOf = (name: (typeof SCRIPTS)[number]) =>
    input(name === "return_status_script" ? statusScript : t.script, { default: config[name] as never });
  const ports = Object.fromEntries(given.map((name) => [name, portOf(name)]));

  function complete({ inputs }: Context): TickResult {
    const scripts = inputs as Partial<Record<(typeof SCRIPTS)[number], () => unknown>>;
    const answer = scripts.return_status_script?.() ?? fixed;
    const status = (typeof answer === "number" ? (STATUSES[answer] ?? answer) : answer) as TickResult;
    if (status === "SUCCESS") scripts.success_script?.();
    if (status === "FAILURE") scripts.failure_script?.();
    scripts.post_script?.();
    return status;
  }
  if (delayMs <= 0 && fixed !== "RUNNING" && !config.return_status_script) {
    return define("TestNode", "syncAction", { ports, tick: complete });
  }
  type Waiting = Context & { readonly state: { deadline: number } };
  return define("TestNode", "action", {
    ports,
    state: () => ({ deadline: 0 }),
    restorable: true,
    outlastsStart: delayMs > 0,
    onStart(context: Waiting) {
      if (delayMs <= 0) return complete(context);
      context.state.deadline = context.now + delayMs;
      context.wakeAt(context.state.deadline);
      return "RUNNING";
    },
    tick: (context: Waiting) =>
      delayMs > 0 && context.reached(context.state.deadline) ? complete(context) : "RUNNING",
  });
}

/** A filter is a name, an ID, or a pattern with `*` and `?` for a path as BehaviorTree.CPP spells it: `dock/Drive::7`. */
function selectorOf(filter: string): Selector {
  const literal = filter.replace(/[$()+.[\\\]^{|}]/g, "\\$&");
  const pattern = new RegExp(`^${literal.replaceAll("?", ".").replace(/\*+/g, ".*")}$`, "s");
  return (node: TreeNode) => {
    const { id, name, uid, scope } = node as NodeRecord;
    return filter === name || filter === id || pattern.test(fullPath({ scope: scope.path, id, name, uid }));
  };
}

/** Reads BehaviorTree.CPP's JSON substitution rules as mocks. `nodes` are the definitions that rules may name. */
export function substitutionRules(json: string | object, nodes: readonly Definition[] = []): [Selector, Definition][] {
  let data = json as Record<string, unknown>;
  try {
    // An editor may have saved a byte-order mark, which trim() removes.
    if (typeof json === "string") data = JSON.parse(json.trim());
  } catch (error) {
    refuse(`they are not JSON: ${messageOf(error)}`);
  }
  const targets = new Map([...builtinNodes, ...nodes].map((definition) => [definition.id, definition as Definition]));
  for (const [name, config] of entriesOf(data?.TestNodeConfigs ?? {}, "TestNodeConfigs")) {
    targets.set(name, defineTestNode(checkConfig(name, config)));
  }
  return entriesOf(data?.SubstitutionRules, "SubstitutionRules").map(([filter, name]) => {
    const target = targets.get(name as string);
    if (target !== undefined) return [selectorOf(filter), target];
    const mend = didYouMean(String(name), targets.keys()) || " Give its definition, or add it to TestNodeConfigs.";
    return refuse(`the rule for "${filter}" names "${name}", which is not known.${mend}`);
  });
}
