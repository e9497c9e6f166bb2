import { input } from "../../blackboard/ports.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";
import { firstPlace, stepThrough } from "./step-through.ts";

function checkWeights(weights: readonly number[] | undefined, count: number): string | undefined {
  if (weights === undefined || (weights.length === count && weights.every((weight) => weight >= 0))) return undefined;
  return `has the weights ${weights.join(";")}, but needs ${count}, one for each child, and none below 0.`;
}

/** Each child draws an exponential waiting time at its weight's rate, so it comes first in proportion to its weight. */
function drawOrder(weights: readonly number[], random: () => number): number[] {
  const waits = weights.map((weight) => -Math.log(1 - random()) / weight);
  return [...weights.keys()].filter((index) => weights[index] > 0).sort((a, b) => waits[a] - waits[b]);
}

function randomSeries(id: string, proceedOn: "SUCCESS" | "FAILURE") {
  return control(id, {
    description: `A ${id.slice("Random".length)} in an order that it draws at each start.`,
    ports: {
      weights: input(t.array(t.number), { optional: true, description: "One for each child; 0 leaves a child out" }),
    },
    state: () => Object.assign(firstPlace(), { order: undefined as number[] | undefined }),
    check: ({ weights }, count) => checkWeights(weights, count),
    waits: true,
    onEdit({ state, children, inputs: { weights }, lost }) {
      // Those that have had their turn, the running one, and the rest in the order that was drawn; new ones go last.
      const turns = new Map(state.order?.map((was, turn) => [was, turn]));
      const ranks = children.map(({ was = -1, status }) =>
        status === "RUNNING" ? -1 : status === "IDLE" ? (turns.get(was) ?? Infinity) : -2,
      );
      const order = [...ranks.keys()].filter((index) => ranks[index] < 0 || weights?.[index] !== 0);
      state.order = order.sort((a, b) => ranks[a] - ranks[b] || a - b);
      state.index = ranks.filter((rank) => rank === -2).length;
      return lost === proceedOn ? undefined : lost;
    },
    tick(context) {
      const { children, state } = context;
      if (state.order === undefined) {
        const { weights = Array(children.length).fill(1) } = context.inputs;
        const problem = checkWeights(weights, children.length);
        if (problem !== undefined) throw new RangeError(`It ${problem}`);
        state.order = drawOrder(weights, context.random);
      }
      return state.order.length === 0 ? proceedOn : stepThrough(children, state, { proceedOn, order: state.order });
    },
  });
}

/** A Sequence in a weighted random order, drawn at each start from the tree's random source. */
export const RandomSequence = randomSeries("RandomSequence", "SUCCESS");

/** A Fallback in a weighted random order, drawn at each start from the tree's random source. */
export const RandomFallback = randomSeries("RandomFallback", "FAILURE");
