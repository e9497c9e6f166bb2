import fc from "fast-check";

const GUARDS = ["", "", "", "", "", ' _skipIf="g"', ' _while="g"', ' _failureIf="g"', ' _onHalted="g := !g"'];

const DECORATORS = [
  "Inverter",
  "ForceSuccess",
  "KeepRunningUntilFailure",
  "WaitUntil",
  "RunOnce",
  "SingleTrigger",
  'Repeat num_cycles="2"',
  'RetryUntilSuccessful num_attempts="3"',
  'Backoff num_attempts="3" delay_msec="10"',
  'Timeout msec="25"',
  'Delay delay_msec="15"',
  'Cooldown msec="15"',
  'RateController hz="40"',
  'Precondition if="g"',
  'LoopInt queue="1;2" value="{item}"',
  'ForEach items="a;b" item="{each}"',
  'SkipUnlessUpdated entry="g"',
];

const CONTROLS = [
  "Sequence",
  "Fallback",
  "ReactiveSequence",
  "ReactiveSequence",
  "ReactiveFallback",
  "ReactiveFallback",
  "AsyncSequence",
  "SequenceWithMemory",
  'Parallel success_count="1"',
  "Parallel",
  "ParallelAll",
  "IfThenElse",
  "WhileDoElse",
  'TryCatch catch_on_halt="true"',
  "Finally",
  "Saga",
  "RandomFallback",
  "RandomSequence",
  "PipelineSequence",
  "NonblockingSequence",
  "RoundRobin",
];

function element(opening, guard, children) {
  return `<${opening}${guard}>${children.join("")}</${opening.split(" ")[0]}>`;
}

/** Whether a node is a cleanup of a Finally or a Saga, which a halt leaves running. */
export const isCleanup = ({ parent, branch }) =>
  parent?.id === "Finally" ? branch === parent.children.length - 1 : parent?.id === "Saga" && branch % 2 === 1;

export const plan = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 5 });

/** The XML of a random tree. `leaves` gives opening tags. Guards read the entry `g`. Each leaf gets a name of its own. */
export function randomTree(leaves, ownControls = [], ownDecorators = []) {
  const guard = fc.constantFrom(...GUARDS);
  const leaf = fc.tuple(leaves, guard).map(([opening, script]) => `<${opening} name="#"${script}/>`);
  const level = (depth) => {
    if (depth === 0) return leaf;
    const child = level(depth - 1);
    const parent = (tags, minLength, maxLength) =>
      fc
        .tuple(fc.constantFrom(...tags), guard, fc.array(child, { minLength, maxLength }))
        .map((parts) => element(...parts));
    return fc.oneof(
      { weight: depth === 4 ? 0 : 3, arbitrary: leaf },
      { weight: 2, arbitrary: parent([...DECORATORS, ...ownDecorators], 1, 1) },
      { weight: 5, arbitrary: parent([...CONTROLS, ...ownControls], 2, 3) },
    );
  };
  return level(4).map((xml) => xml.replaceAll('"#"', (_, offset) => `"n${offset}"`));
}
