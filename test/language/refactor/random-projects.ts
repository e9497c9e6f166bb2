// Small projects in which few keys meet in every way that the formats have.

const ALL_KEYS = ["a", "a", "b", "b", "c", "goal", "_p"];
const LITERALS = ["5", "-2", "1.50", "true", "hi", "it's", "a&amp;b", ""];

const MODELS = `<Action ID="Read"><input_port name="from" type="std::string"/><input_port name="a"/></Action>
    <Action ID="Write"><output_port name="to"/></Action>
    <Action ID="Count"><inout_port name="b"/></Action>
    <Action ID="Go"><input_port name="target" default="{goal}"/><output_port name="c" default="{=}"/></Action>
    <Condition ID="Is"><input_port name="what"/></Condition>`;

/** The texts of two main files and of a library that both include, by name. */
export function randomProject({ below, pick }) {
  const sometimes = (odds, make) => (below(odds) === 0 ? make() : "");
  // Each project leans another way, so that what needs several rare things at once comes up too.
  const some = (items) => pick([items, [pick(items), pick(items), pick(items)]]);
  const keys = some(ALL_KEYS);
  const conditionOdds = pick([2, 9, 99]);
  const literalOdds = pick([2, 2, 9]);

  function writer(isOld) {
    const key = () => (below(12) > 0 ? pick(keys) : pick(isOld ? ["name"] : ["@a", "@g", "name"]));
    const value = () => (below(6) > 0 ? `{${key()}}` : pick(["7", "word"]));
    const same = () => (isOld ? pick(["=", `$\{${key()}}`]) : "{=}");
    const test = () => pick([`${key()} &lt; 50`, `${key()} != 'a' &amp;&amp; ${key()} > 20`, "false", "false", "true"]);
    const script = () => pick([`${key()} := ${below(9)}`, `${key()} += 1`, `${key()} := ${key()}; ${key()} := 3`]);
    const conditions = () =>
      isOld
        ? ""
        : sometimes(conditionOdds, () => ` ${pick(["_skipIf", "_successIf", "_failureIf", "_while"])}="${test()}"`) +
          sometimes(conditionOdds, () => ` ${pick(["_post", "_onSuccess", "_onFailure", "_onHalted"])}="${script()}"`);
    const own = () => sometimes(5, () => ` name="n${below(1000)}"`) + conditions();

    function subtree(id) {
      const names = [...new Set([pick(keys), pick(keys), pick(keys)].slice(below(4)))];
      const ports = (given) => names.flatMap((name) => (isOld || name[0] !== "_" ? ` ${name}="${given(name)}"` : []));
      const passed = (name) =>
        below(literalOdds) === 0 ? pick(LITERALS) : pick([`{${key()}}`, `{${name}}`, isOld ? `{${name}}` : "{=}"]);
      if (!isOld)
        return `<SubTree ID="${id}"${ports(passed).join("")}${sometimes(3, () => ' _autoremap="true"')}${own()}/>`;
      const plus = ports(passed).toSpliced(
        below(4),
        0,
        sometimes(2, () => ' __autoremap="1"'),
      );
      return pick([
        `<SubTree ID="${id}"${ports((name) => pick([name, key()])).join("")}${own()}/>`,
        `<SubTree ID="${id}" __shared_blackboard="true"/>`,
        `<SubTreePlus ID="${id}"${plus.join("")}/>`,
      ]);
    }

    const leaves = [
      () => `Read from="${value()}"`,
      () => `Action ID="Read" from='${value()}' a="${same()}"`,
      () => `Write to="${isOld && below(2) ? key() : `{${key()}}`}"`,
      () => `Count b="${pick([`{${key()}}`, "=", same()])}"`,
      () => `Go${sometimes(3, () => ` target="${pick([value(), ""])}"`)}`,
      () => `Is what="${value()}"`,
      () => `Unknown port="${value()}"`,
      () => `SetBlackboard output_key="${key()}" value="${pick([`{${key()}}`, "8"])}"`,
      ...(isOld
        ? []
        : [
            () => `Script code="${script()}"`,
            () => pick([`ScriptCondition code="${test()}"`, `UnsetBlackboard key="${key()}"`]),
            () => `WasEntryUpdated entry="${pick([key(), `{${key()}}`])}"`,
          ]),
    ];
    const controls = ["Sequence", "Sequence", "Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"].concat(
      isOld ? ["SequenceStar"] : ["SequenceWithMemory", "Parallel", "AsyncSequence", "Finally", "TryCatch"],
      ["PipelineSequence", "RoundRobin", "IfThenElse", "WhileDoElse"],
    );
    const decorators = () =>
      [
        "ForceSuccess",
        "ForceSuccess",
        "Inverter",
        'Repeat num_cycles="2"',
        'RateController hz="1"',
        "SingleTrigger",
        'Timeout msec="900"',
      ].concat(
        isOld
          ? `BlackboardCheckInt value_A="{${key()}}" value_B="8" return_on_mismatch="SUCCESS"`
          : ["RunOnce", `Precondition if="${test()}" else="SUCCESS"`, `LoopInt queue="1;2" value="{${key()}}"`],
      );
    const [ownLeaves, ownControls] = [
      some(leaves).concat(leaves[0], leaves[3]),
      pick([controls, ["Sequence", "Fallback"]]),
    ];

    return function node(depth, callable, indent) {
      const kind = depth === 0 ? below(4) : below(depth === 3 ? 30 : 8);
      if (kind < 2 && callable.length > 0) return indent + subtree(pick(callable));
      if (kind < 4) return `${indent}<${pick(ownLeaves)()}${own()}/>`;
      const opening = kind === 4 ? pick(decorators()) : pick(ownControls);
      const children = Array.from({ length: kind === 4 ? 1 : 2 + below(2) }, () =>
        node(depth - 1, callable, `${indent}  `),
      );
      return `${indent}<${opening}${own()}>\n${children.join("\n")}\n${indent}</${opening.split(" ")[0]}>`;
    };
  }

  function file(format, trees, more) {
    const node = writer(format === 3);
    const texts = trees.map(
      ([id, depth, ...callable]) =>
        `  <BehaviorTree ID="${id}">\n${node(depth, callable, "    ")}\n  </BehaviorTree>\n`,
    );
    const main = trees[0][0] === "Main" ? sometimes(2, () => ' main_tree_to_execute="Main"') : "";
    return `<root BTCPP_format="${format}"${main}>\n${texts.join("")}${more}</root>\n`;
  }

  const [format, libraryFormat] = pick([
    [4, 4],
    [4, 4],
    [4, 4],
    [3, 3],
    [3, 3],
    [4, 3],
    [3, 4],
  ]);
  const fallback = () => pick(["{c}", "{=}", "9", "{goal}"]);
  const treeModel = (id) =>
    sometimes(
      2,
      () => `<SubTree ID="${id}"><input_port name="a" default="${fallback()}"/><output_port name="b"/></SubTree>`,
    );
  const include = '  <include path="library.xml"/>\n';
  const models = `  <TreeNodesModel>\n    ${MODELS}${treeModel("Mid")}${treeModel("Low")}\n  </TreeNodesModel>\n`;
  return {
    "main.xml": file(
      format,
      [
        ["Main", 3, "Own", "Mid", "Low"],
        ["Own", below(3), "Low"],
      ],
      include,
    ),
    "other.xml": file(format, [["Other", 1, "Mid", "Low"]], include),
    "library.xml": file(
      libraryFormat,
      [
        ["Mid", below(3), "Low"],
        ["Low", below(2)],
      ],
      models,
    ),
  };
}
