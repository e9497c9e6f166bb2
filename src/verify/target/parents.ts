import type { Children } from "../../define/context.ts";
import type { Definition } from "../../define/definition.ts";
import { type NodeRecord, POLICY } from "../../engine/node-record.ts";
import type { Spare } from "../../engine/probe.ts";
import type { TickResult } from "../../model/status.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { mindsResult } from "./leftovers.ts";
import { loop, repeat } from "./loops.ts";
import type { Rules } from "./rules.ts";
import { seriesOf } from "./series.ts";
import { switchOf } from "./switch.ts";
import { delay, timeout } from "./timers.ts";
import { altered, type Parent, seeing, type Variant, withChildren, withPolicy } from "./variant.ts";

// The controls and decorators that BehaviorTree.CPP runs otherwise than Tickwood.

type Vary = (node: NodeRecord, rules: Rules, definition: Definition) => Variant;

const YES_OR_NO = [true, false];

function resetAll(children: Children): void {
  for (let index = 0; index < children.length; index++) children.reset(index);
}

function refuseSkip(status: TickResult, { release }: Rules): TickResult {
  if (status === "SKIPPED") throw new Error(`${release.name} does not let this child be SKIPPED.`);
  return status;
}

/** With no third child, it leaves a condition that has failed as it is. */
const ifThenElse: Vary = (node, rules, definition) => {
  let hasRefused = false;
  function tick({ children, state }: Parent<{ branch: number }>): TickResult {
    if (state.branch === 0) {
      const answer = refuseSkip(children.tick(0), rules);
      hasRefused = answer === "FAILURE" && children.length === 2;
      if (answer === "RUNNING" || hasRefused) return answer;
      state.branch = answer === "SUCCESS" ? 1 : 2;
    }
    const status = children.tick(state.branch);
    hasRefused = false;
    return status;
  }
  const spare: Spare = (child, occasion) => occasion === "result" && hasRefused && mindsResult(child, rules);
  return {
    definition: withPolicy(definition, { state: () => ({ branch: 0 }), tick }),
    spare: node.children.length === 2 ? spare : undefined,
  };
};

/** It leaves its branch running while its condition runs. */
const whileDoElse: Vary = (_, rules, definition) => ({
  definition: withChildren(definition, ({ children }) => ({
    tick(index) {
      if (children.length < 3 && !rules.since("btcpp-4.5")) throw new Error(`${rules.release.name} needs 3 children.`);
      const status = children.tick(index);
      if (index !== 0 || status !== "SKIPPED") return status;
      resetAll(children);
      return refuseSkip(status, rules);
    },
  })),
  spare: (_, occasion) => occasion === "orphan",
});

/** Since 4.7 it tests again only once its child has a result. Before, it tests on each tick, and halts nothing. */
const precondition: Vary = (node, rules, definition) => {
  const passes = ({ inputs }: Parent): boolean => (inputs.if as () => boolean)();
  function tickOnce(context: Parent<unknown, { hasPassed: boolean }>): unknown {
    const { children, inputs, memory } = context;
    memory.hasPassed ||= passes(context);
    if (!memory.hasPassed) return inputs.else;
    const status = children.tick();
    memory.hasPassed = status === "RUNNING" || status === "SKIPPED";
    return status;
  }
  function tickAlways(context: Parent): unknown {
    const { children, inputs } = context;
    if (passes(context)) return children.tick();
    if (inputs.else === "SKIPPED" && children.status() === "RUNNING")
      rules.part(node, "is SKIPPED while its child runs");
    return inputs.else;
  }
  return rules.since("btcpp-4.7")
    ? { definition: withPolicy(definition, { memory: () => ({ hasPassed: false }), tick: tickOnce }) }
    : {
        definition: withPolicy(definition, { tick: tickAlways }),
        spare: (child, occasion) => occasion !== "halt" && rules.isRunning(child),
      };
};

/** Before 4.9 a halt does not reach its child, which stands still until the next update. */
const onUpdate: Vary = (node, rules, definition) => {
  if (rules.since("btcpp-4.9")) return {};
  const watching = withChildren(definition, (context) => {
    const state = context.state as { isAtWork: boolean };
    return {
      status: () => (state.isAtWork ? "RUNNING" : "IDLE"),
      tick() {
        const status = context.children.tick();
        state.isAtWork = status === "RUNNING";
        return status;
      },
    };
  });
  const spare: Spare = (child, occasion) => {
    if (occasion === "halt" && node.guards?._while) rules.part(node, "has a _while, and is halted");
    return rules.isRunning(child);
  };
  return { definition: altered(watching, { state: () => ({ isAtWork: false }) }), spare };
};

const BUILT_IN: readonly (readonly [RegExp, Vary])[] = [
  [/^IfThenElse$/, ifThenElse],
  [/^WhileDoElse$/, whileDoElse],
  [/^Precondition$/, precondition],
  [/^(SkipUnlessUpdated|WaitValueUpdate)$/, onUpdate],
  [/^Loop/, loop],
  [/^(Repeat|Retry)/, repeat],
  [/^Timeout$/, timeout],
  [/^Delay$/, delay],
  [/^Switch/, (node, rules) => ({ definition: switchOf(node, rules) })],
  [/Sequence|Fallback/, (node, rules) => ({ definition: seriesOf(node, rules) })],
];

/** When its place is moved, the old child runs on. That is halted at the end, before the place goes back to 0. */
const persistentSequence: Vary = (_, __, definition) => ({
  definition: seeing(
    withChildren(definition, () => ({ reset() {} })),
    ({ children, outputs }) => ({
      outputs: {
        set current_child_idx(place: number) {
          if (place === 0) resetAll(children);
          Object.assign(outputs, { current_child_idx: place });
        },
      },
    }),
  ),
  spare: (_, occasion) => occasion === "orphan",
});

/** Nav2's controls, which halt their children when they end. */
const NAV2: Readonly<Record<string, Vary>> = {
  PipelineSequence: () => ({}),
  RoundRobin: (node, rules, definition) => ({
    definition: seeing(definition, () => {
      if (node.bindings.some(({ slot }) => slot >= 0)) rules.part(node, "reads an entry while the tree is loaded");
      return {};
    }),
  }),
  NonblockingSequence: (_, rules, definition) => ({
    definition: withChildren(definition, ({ children }) => ({
      tick: (index) => refuseSkip(children.tick(index), rules),
    })),
  }),
  PersistentSequence: persistentSequence,
  RecoveryNode: (node, rules, definition) => ({
    definition: withChildren(definition, ({ children, state }) => ({
      tick(index) {
        const status = children.tick(index);
        if (index === 1 && status === "SKIPPED" && (state as { retries?: number }).retries !== 0)
          rules.part(node, "keeps its count after a recovery that is SKIPPED");
        return status;
      },
    })),
  }),
};

/** Tickwood halts the children of such a node for it. Nothing shows whether its C++ does that too. */
const ownParent: Vary = (node, rules) => ({
  spare(child, occasion) {
    if (occasion !== "halt" && rules.isRunning(child))
      rules.part(node, `leaves the halt of ${child.name} to the engine`, "Make it free (--free).");
    return false;
  },
});

/** It need not halt a child, nor reset one. The engine resets a decorator's finished child for it. */
const freeParent: Vary = (node, rules, definition) => {
  const { simulation } = rules;
  const resetting = withChildren(definition, ({ children }) => ({
    reset(index = 0) {
      const child = node.children[index];
      const mayKeep = children.status(index) !== "IDLE" && mindsResult(child, rules);
      if (!mayKeep || simulation.choose({ about: "reset", node: child }, YES_OR_NO)) children.reset(index);
    },
  }));
  return {
    definition: node.kind === "control" ? resetting : definition,
    spare: (child) => !rules.isRunning(child) || !simulation.choose({ about: "halt", node: child }, YES_OR_NO),
  };
};

/** How the target runs a parent, which Tickwood would run as `definition`. */
export function parentVariant(node: NodeRecord, rules: Rules, definition: Definition): Variant {
  if (rules.isFree(node)) return freeParent(node, rules, definition);
  const id = rules.builtinId(node);
  if (id !== "") return BUILT_IN.find(([ids]) => ids.test(id))?.[1](node, rules, definition) ?? {};
  if (isStandIn(definition) || node.form !== POLICY) return {};
  return (Object.hasOwn(NAV2, node.id) ? NAV2[node.id] : ownParent)(node, rules, definition);
}
