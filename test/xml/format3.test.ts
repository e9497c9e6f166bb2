import { createTree, loadXml } from "tickwood";
import { migrateXml } from "tickwood/analysis";
import { nav2Controls } from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { errorsOf, outline } from "../support/load-errors.ts";
import { plannedLeaves } from "../support/planned-leaves.ts";

const nodes = [...plannedLeaves, ...nav2Controls];
const old = (main, others = "", format = "") =>
  `<root${format} main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree>${others}</root>`;
const inner = (body) => `<BehaviorTree ID="Inner">${body}</BehaviorTree>`;
const COPY = inner('<Write value="{from}" to="{to}"/>');

function trace(text, steps, blackboard) {
  const env = { step: 0, calls: [] };
  const tree = createTree(loadXml(text, { nodes }), { env, blackboard });
  return steps.map((step) => {
    const result = typeof step === "function" ? step(tree) : tree[step]();
    env.step++;
    return [result ?? [], ...env.calls.splice(0)].flat().join(" ");
  });
}

/** What each step gives and calls, which must be the same once the file is migrated. */
function play(text, steps, blackboard = {}) {
  const played = trace(text, steps, blackboard);
  expect(trace(migrateXml(text, { nodes }), steps, blackboard)).toEqual(played);
  return played;
}

const get = (key) => (tree) => String(tree.blackboard.get(key));

describe("a file of format 3 does what it did in BehaviorTree.CPP 3.8", () => {
  test("SequenceStar runs on within a tick, keeps its place through a failure, and loses it on a halt", () => {
    const text = old('<SequenceStar><Sync name="a" plan="S"/><Act name="b" plan="FRSS"/></SequenceStar>');
    expect(play(text, ["tick", "tick", "halt", "tick"])).toEqual([
      "FAILURE a b:start",
      "RUNNING b:start",
      "b:halt",
      "SUCCESS a b:start",
    ]);
  });

  test("Repeat and Retry play their rounds within a tick, unless they are endless", () => {
    expect(play(old('<Repeat num_cycles="3"><Sync name="a" plan="S"/></Repeat>'), ["tick"])).toEqual(["SUCCESS a a a"]);
    const retry = '<RetryUntilSuccesful num_attempts="{n}"><Sync name="a" plan="F"/></RetryUntilSuccesful>';
    expect(play(old(retry), ["tick"], { n: 2 })).toEqual(["FAILURE a a"]);
    expect(play(old(retry), ["tick"], { n: -1 })).toEqual(["RUNNING a"]);
  });

  test("a BlackboardCheck compares on every tick, and an unset entry is a mismatch", () => {
    const check = '<BlackboardCheckInt value_A="{n}" value_B="2" return_on_mismatch="SUCCESS">';
    const text = old(`${check}<Act name="a" plan="R"/></BlackboardCheckInt>`);
    const set = (value) => (tree) => tree.blackboard.set("n", value);
    const played = play(text, ["tick", set("2"), "tick", set(3), "tick"]);
    expect(played).toEqual(["SUCCESS", "", "RUNNING a:start", "", "SUCCESS a:halt"]);
  });

  test.each([
    ["String", "it's", "it's", "SUCCESS"],
    ["String", "1.0", "1", "FAILURE"],
    ["Double", "-1.0", "-1", "SUCCESS"],
    ["Bool", "True", "true", "SUCCESS"],
    ["Int", "2.7", "2", "SUCCESS"],
    ["Int", "two", "two", "FAILURE"],
    ["String", "it's &quot;", "it's \"", "SUCCESS"],
  ])("BlackboardCheck%s of %s and %s is %s", (kind, literal, entry, status) => {
    const text = old(
      `<Decorator ID="BlackboardCheck${kind}" value_A="{a}" value_B="${literal}"><AlwaysSuccess/></Decorator>`,
    );
    expect(play(text, ["tick"], { a: entry })).toEqual([status]);
  });

  const check = (kind, ports) => old(`<BlackboardCheck${kind} ${ports}><AlwaysSuccess/></BlackboardCheck${kind}>`);

  test.each([
    ["Double", "2", "2.0", "SUCCESS"],
    ["Int", "2", "02", "SUCCESS"],
    ["Int", 2.5, 2.5, "FAILURE"],
    ["Bool", "true", "1", "SUCCESS"],
    ["Bool", false, "False", "SUCCESS"],
    ["Double", "soon", "soon", "FAILURE"],
    ["String", "2", "2.0", "FAILURE"],
  ])("BlackboardCheck%s of the entries %j and %j is %s", (kind, a, b, status) => {
    expect(play(check(kind, 'value_A="{a}" value_B="{b}"'), ["tick"], { a, b })).toEqual([status]);
  });

  test.each(["arm.mode", "my-key", "robot/mode", "true"])("a BlackboardCheck reads {%s}", (key) => {
    expect(play(check("String", `value_A="{${key}}" value_B="go"`), ["tick"], { [key]: "go" })).toEqual(["SUCCESS"]);
  });

  test("a return_on_mismatch that is no status is FAILURE", () => {
    expect(play(check("Int", 'value_A="1" value_B="2" return_on_mismatch="1"'), ["tick"])).toEqual(["FAILURE"]);
  });

  test.each([
    ["1.10", "b"],
    ["1.1", "a"],
    ["1.100", "c"],
  ])("a Switch compares text, so %s runs %s", (v, name) => {
    const children = ["a", "b", "c"].map((each) => `<Sync name="${each}" plan="S"/>`).join("");
    const text = old(`<Switch2 variable="{v}" case_1="1.1" case_2="1.10">${children}</Switch2>`);
    expect(play(text, ["tick"], { v })).toEqual([`SUCCESS ${name}`]);
  });

  test("a Parallel counts its results anew on each tick, in the order of its children", () => {
    const children = '<Act name="a" plan="RS"/><Act name="b" plan="RF"/><Act name="c" plan="S"/>';
    expect(play(old(`<Parallel success_threshold="2">${children}</Parallel>`), ["tick", "tick"])).toEqual([
      "RUNNING a:start b:start c:start",
      "FAILURE a:running b:running",
    ]);
  });

  test("a literal after __autoremap sets the parent's entry, and one before it does not", () => {
    const run = (ports) => play(old(`<SubTreePlus ID="Inner" ${ports}/>`, COPY), ["tick", get("from"), get("to")]);
    expect(run('__autoremap="true" from="2"')).toEqual(["SUCCESS", "2", "2"]);
    expect(run('from="2" __autoremap="true"')).toEqual(["SUCCESS", "undefined", "2"]);
  });

  test.each(['<SubTreePlus ID="Inner" __autoremap="true" to="{y}"/>', '<SubTree ID="Inner" _x="_x" to="y"/>'])(
    "no key is private to %s",
    (main) => {
      const text = old(main, inner('<Write value="{_x}" to="{to}"/>'), ' BTCPP_format="3"');
      expect(play(text, ["tick", get("y")], { _x: 5 })).toEqual(["SUCCESS", "5"]);
    },
  );

  test("a halt of the tree clears the place of a SequenceStar that has failed", () => {
    const text = old('<SequenceStar><Sync name="a" plan="S"/><Sync name="b" plan="F"/></SequenceStar>');
    expect(play(text, ["tick", "tick", "halt", "tick"])).toEqual(["FAILURE a b", "FAILURE b", "", "FAILURE a b"]);
  });

  test.each(["go", "1.10"])("SetBlackboard writes the text %s over the number that a SubTreePlus gave", (value) => {
    const text = old(
      '<SubTreePlus ID="Inner" __autoremap="1" a="2"/>',
      inner(`<SetBlackboard output_key="a" value="${value}"/>`),
    );
    expect(play(text, ["tick", get("a")])).toEqual(["SUCCESS", value]);
  });

  test("a script of format 4 still takes that for a number", () => {
    const library = `<root BTCPP_format="4">${inner('<ScriptCondition code="a + 1 == 10"/>')}</root>`;
    expect(createTree(loadXml(old('<SubTreePlus ID="Inner" a="9"/>'), { with: [library] })).tick()).toBe("SUCCESS");
  });

  test("braces are part of the key that a SubTree passes", () => {
    const text = old('<SubTree ID="Inner" from="{x}"/>', inner('<Read name="r" from="{from}"/>'), ' BTCPP_format="3"');
    expect(trace(text, ["tick"], { x: 5 })).toEqual(["SUCCESS r=none"]);
  });

  test.each(["", ' BTCPP_format="4"'])("the <remap> of the first editor is a port, in <root%s>", (format) => {
    const remaps = '<remap internal="from" external="x"/><remap internal="to" external="y"/>';
    const text = old(`<SubTree ID="Inner">${remaps}</SubTree>`, COPY, format);
    expect(play(text, ["tick", get("y")], { x: 5 })).toEqual(["SUCCESS", "5"]);
  });

  test("Parallel has thresholds", () => {
    const children = '<Sync name="a" plan="F"/><Sync name="b" plan="S"/></Parallel>';
    expect(play(old(`<Parallel success_threshold="1">${children}`), ["tick"])).toEqual(["FAILURE a"]);
    expect(play(old(`<Parallel success_threshold="1" failure_threshold="2">${children}`), ["tick"])).toEqual([
      "SUCCESS a b",
    ]);
    expect(play(old(`<Parallel threshold="1">${children}`), ["tick"])).toEqual(["SUCCESS a b"]);
  });

  test("RoundRobin wraps around", () => {
    const text = old('<RoundRobin><Sync name="a" plan="S"/><Sync name="b" plan="S"/></RoundRobin>');
    expect(play(text, ["tick", "tick", "tick"])).toEqual(["SUCCESS a", "SUCCESS b", "SUCCESS a"]);
  });

  test.each([
    '<SubTree ID="Inner" from="x" to="y"/>',
    '<SubTree ID="Inner" __shared_blackboard="false" from="x" to="y"/>',
    '<SubTreePlus ID="Inner" from="5" to="{y}"/>',
    '<Action ID="Inner" from="x" to="y"/>',
    '<Inner from="x" to="y"/>',
    `<Write value="\${x}" to="y"/>`,
    '<SetBlackboard value="{x}" output_key="{y}"/>',
  ])("%s copies x to y", (main) => {
    expect(play(old(main, COPY, ' BTCPP_format="3"'), ["tick", get("y")], { x: 5 })).toEqual(["SUCCESS", "5"]);
  });

  test.each([
    '<SubTree ID="Inner" __shared_blackboard="true" to="ignored"/>',
    '<SubTreePlus ID="Inner" __autoremap="1"/>',
  ])("%s shares every entry", (main) => {
    const text = old(main, inner('<Write value="{_from}" to="{to}"/>'));
    expect(play(text, ["tick", get("to")], { _from: 5 })).toEqual(["SUCCESS", "5"]);
  });

  test("the defaults in a subtree's model serve only the editor", () => {
    const ports = '<input_port name="__shared_blackboard" default="false"/><input_port name="from" default="key"/>';
    const model = `<TreeNodesModel><SubTree ID="Inner">${ports}</SubTree></TreeNodesModel>`;
    const text = old('<SubTree ID="Inner"/>', inner('<Read name="r" from="{from}"/>') + model);
    expect(play(text, ["tick"])).toEqual(["SUCCESS r=none"]);
  });
});

describe("where a file declares no format", () => {
  const passed = (main) =>
    outline(
      loadXml(old(`<Sequence>${main}</Sequence>`, inner('<SetBlackboard value="{from}" output_key="z"/>')), { nodes }),
    )[1];
  const subtree = '<SubTree ID="Inner" from="x"/>';

  test("its contents decide", () => {
    expect(passed(`${subtree}<SequenceStar><AlwaysSuccess/></SequenceStar>`)).toBe("1:Inner from={x}");
    expect(passed(`${subtree}<Write value="1" to="{x}"/>`)).toBe("1:Inner from={x}");
    expect(passed(`${subtree}<Script code="a := 1"/>`)).toBe("1:Inner from=x");
    expect(passed(`${subtree}<SubTree ID="Inner" to="{y}"/>`)).toBe("1:Inner from=x");
    expect(passed('<SubTree ID="Inner" from="1.5"/>')).toBe("1:Inner from=1.5");
  });

  test("a real ambiguity is an error that names its cause", () => {
    const [bare] = errorsOf(() => passed(subtree));
    expect(bare).toMatchObject({ code: "ambiguous-format", message: expect.stringMatching(/from="x".*BTCPP_format/) });
    const [mixed] = errorsOf(() => passed('<SequenceStar _skipIf="a"><AlwaysSuccess/></SequenceStar>'));
    expect(mixed.message).toMatch(/SequenceStar is format 3, while _skipIf on line 1 is format 4/);
  });

  test("a bare word matters only if the subtree may use it, wherever that stands", () => {
    expect(passed('<SubTree ID="Inner" note="hello"/>')).toBe("1:Inner note={hello}");
    const load = (body) => () =>
      loadXml(old(subtree), {
        nodes,
        with: [`<root BTCPP_format="4">${inner(body)}<BehaviorTree ID="Deep"><Read/></BehaviorTree></root>`],
      });
    expect(load('<Read from="{other}"/>')).not.toThrow();
    for (const body of ['<Read from="{=}"/>', '<Script code="a:=from+1"/>', '<SubTree ID="Deep" _autoremap="true"/>'])
      expect(errorsOf(load(body))).toMatchObject([{ code: "ambiguous-format" }]);
  });
});

test("format 4 takes the old names that its early releases took, with a warning", () => {
  const main = '<SequenceStar><Parallel success_threshold="1"><AlwaysSuccess/></Parallel></SequenceStar>';
  const blueprint = loadXml(old(main, "", ' BTCPP_format="4"'));
  expect(outline(blueprint).slice(0, 2)).toEqual(["0:SequenceWithMemory", "1:Parallel success_count=1"]);
  expect(blueprint.warnings.map(({ code }) => code)).toEqual(["old-name", "old-name"]);
});

describe("migrateXml", () => {
  const before = `\uFEFF<?xml version="1.0"?>\r
<!-- SequenceStar, as it was -->\r
<root main_tree_to_execute = 'Main' >\r
\t<BehaviorTree ID='Main'>\r
\t\t<SequenceStar   name='a &amp; b'> <!-- why -->\r
\t\t\t<SubTree ID='Inner'\r
\t\t\t         __shared_blackboard='false'\r
\t\t\t         from = 'x' />\r
\t\t</SequenceStar >\r
\t</BehaviorTree>\r
</root>`;
  const after = before
    .replace("'Main' >", "'Main' BTCPP_format='4' >")
    .replace("<SequenceStar   name='a &amp; b'>", "<SequenceWithMemory   name='a &amp; b' _format='3'>")
    .replace("</SequenceStar", "</SequenceWithMemory")
    .replace("\r\n\t\t\t         __shared_blackboard='false'", "")
    .replace("'x'", "'{x}'");

  test("keeps comments, layout, quotes, line endings and the byte-order mark", () => {
    expect(migrateXml(before)).toBe(after);
  });

  test("leaves format 4 as it is", () => {
    expect(migrateXml(after)).toBe(after);
  });
});

test("a Parallel that was migrated ends when its last child is skipped", () => {
  const main = '<Parallel success_count="2" _format="3"><AlwaysSuccess/><AlwaysFailure _skipIf="true"/></Parallel>';
  expect(trace(old(main, "", ' BTCPP_format="4"'), ["tick"])).toEqual(["SUCCESS"]);
});
