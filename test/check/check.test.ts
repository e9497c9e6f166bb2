import { asyncAction, condition, input, output, syncAction, t } from "tickwood";
import { checkXml } from "tickwood/analysis";
import { describe, expect, test } from "vitest";
import { inRoot } from "../support/rig.ts";

const nodes = [
  condition("Ready", { tick: () => true }),
  asyncAction("Drive", { ports: { goal: input(t.string, { optional: true }) }, run: async () => {} }),
  syncAction("Count", { ports: { to: output(t.number) }, tick() {} }),
  syncAction("Use", { ports: { flag: input(t.boolean) }, tick() {} }),
];
const MODEL = `<TreeNodesModel><Action ID="Say">
  <input_port name="text"/><input_port name="volume" type="unsigned int"/><output_port name="reply"/>
</Action></TreeNodesModel>`;
const inner = (body) => `<BehaviorTree ID="Inner">${body}</BehaviorTree>`;

const check = (body, others = "", options = {}) =>
  checkXml(inRoot(`<Sequence>${body}</Sequence>`, others + MODEL), { nodes, ...options }).diagnostics;

/** Cases that draw one warning, whose message has the given words; and cases that draw none. */
function rule(code, drawn, spared) {
  describe(code, () => {
    test.each(drawn)("is drawn by %s", (body, words, others = "") => {
      expect(check(body, others)).toMatchObject([
        { severity: "warning", code, message: expect.stringContaining(words) },
      ]);
    });
    test.each(spared.map((each) => [each].flat()))("is not drawn by %s", (body, others = "") => {
      expect(check(body, others)).toEqual([]);
    });
  });
}

rule("unknown-node", [["<Sey/><Sey/>", 'Did you mean "Say"?']], ["<Say/>"]);

rule(
  "model-port",
  [
    ['<Say txet="a"/>', 'Did you mean "text"?'],
    ['<Say x="1"/>'.repeat(5), "more places"],
    [
      '<SubTree ID="Inner" sped="1"/>',
      'Did you mean "speed"?',
      `${inner("<Ready/>")}<TreeNodesModel><SubTree ID="Inner"><input_port name="speed" default="2"/></SubTree></TreeNodesModel>`,
    ],
  ],
  [
    '<Say name="a" _note="b"/>',
    [
      '<SubTree ID="Inner" place="x"/>',
      `${inner('<Drive goal="{place}"/>')}<TreeNodesModel><SubTree ID="Inner"><input_port name="speed" default="2"/></SubTree></TreeNodesModel>`,
    ],
  ],
);

rule(
  "model-value",
  [['<Say volume="-1"/>', "0 or more"]],
  ['<Say volume="3"/>', '<Say volume=""/>', '<Say volume="LOUD"/>'],
);

rule(
  "output-literal",
  [
    ['<Say reply="r"/>', 'reply="{r}"'],
    ['<Count to="n"/>', 'to="{n}"'],
  ],
  ['<Say reply=""/>'],
);

rule(
  "unwritten-key",
  [
    ['<Drive goal="{place}"/><Say text="{place}"/>', '"place"'],
    ['<Script code="n = 1"/>', '"n"'],
    ['<Ready _skipIf="a + b + c + d > 1"/>', "a, b, c and d"],
    ['<SetBlackboard value="1" output_key="{k}"/>', 'Did you mean output_key="k"?'],
    ['<SubTree ID="Inner" a="{b}"/>', '"b"', inner('<Drive goal="{a}"/>')],
  ],
  [
    '<Say reply="{place}"/><Drive goal="{place}"/>',
    '<SetBlackboard value="1" output_key="k"/><Drive goal="{k}"/>',
    '<Drive goal="{@place}" _skipIf="MODE == 1"/>',
    ['<SubTree ID="Inner" a="{b}"/><Drive goal="{b}"/>', inner('<Script code="a := 1"/>')],
    ['<Drive goal="{a}"/>', '<TreeNodesModel><SubTree ID="Main"><input_port name="a"/></SubTree></TreeNodesModel>'],
  ],
);

rule(
  "similar-key",
  [
    ['<Say reply="{target}"/><Drive goal="{traget}"/>', 'Did you mean "target"?'],
    ['<Say reply="{goal_pose}"/><Drive goal="{goalPose}"/>', 'Did you mean "goal_pose"?'],
  ],
  ['<Say reply="{pose_x}"/><Say reply="{pose_y}"/>'],
);

rule(
  "missing-remap",
  [
    ['<SubTree ID="Inner"/>', 'Add place="{place}"', inner('<Drive goal="{place}"/>')],
    ['<SubTree ID="Inner" palce="x"/>', '"palce"', inner('<Drive goal="{place}"/>')],
    ['<SubTree ID="Inner" _autoremap="true"/>', "private", inner('<Drive goal="{_place}"/>')],
  ],
  [
    ['<SubTree ID="Inner" place="x"/>', inner('<Drive goal="{place}"/>')],
    ['<Say reply="{place}"/><SubTree ID="Inner" _autoremap="true"/>', inner('<Drive goal="{place}"/>')],
  ],
);

rule(
  "unreachable",
  [
    ["<AlwaysFailure/><Drive/><Drive/>", "never succeeds"],
    ["<Fallback><ForceSuccess><Drive/></ForceSuccess><Drive/></Fallback>", "never fails"],
    ["<KeepRunningUntilFailure><Drive/></KeepRunningUntilFailure><Drive/>", "never succeeds"],
    ['<Repeat num_cycles="-1"><Drive/></Repeat><Drive/>', "never succeeds"],
    ["<IfThenElse><Inverter><AlwaysFailure/></Inverter><Drive/><Drive/></IfThenElse>", "never fails"],
    ['<Switch2 variable="a" case_1="1" case_2="1.0"><Drive/><Drive/><Drive/></Switch2>', "same as case_1"],
  ],
  [
    '<AlwaysFailure _skipIf="true"/><Drive/>',
    "<Drive/><AlwaysFailure/>",
    ['<Fallback><SubTree ID="Inner"/><Drive/></Fallback>', inner("<Sequence><AlwaysSuccess/></Sequence>")],
    '<Repeat num_cycles="2"><Drive/></Repeat><Drive/>',
  ],
);

rule(
  "reactive-restart",
  [
    ['<ReactiveSequence><Sleep msec="5"/><Drive/></ReactiveSequence>', "starts <Sleep> again"],
    ["<ReactiveFallback><Sequence><Drive/></Sequence><Ready/><Drive/></ReactiveFallback>", "Use a Fallback"],
  ],
  [
    "<ReactiveSequence><Ready/><Say/><Drive/></ReactiveSequence>",
    "<ReactiveSequence><Fallback><Ready/><Drive/></Fallback><Drive/></ReactiveSequence>",
    "<ReactiveFallback><Sequence><Ready/><Drive/></Sequence><Drive/></ReactiveFallback>",
  ],
);

rule(
  "always-times-out",
  [
    ['<Timeout msec="100"><Sleep msec="5000"/></Timeout><Drive/>', "allows 100 ms, but <Sleep> takes at least 5000 ms"],
    ['<Timeout msec="100"><Delay delay_msec="101"><Drive/></Delay></Timeout>', "101 ms"],
    ['<Timeout msec="100"><Sequence><Sleep msec="60"/><Drive/><Sleep msec="60"/></Sequence></Timeout>', "120 ms"],
    [
      '<Timeout msec="100"><Repeat num_cycles="3"><SubTree ID="Inner"/></Repeat></Timeout>',
      "150 ms",
      inner('<Sleep msec="50"/>'),
    ],
    ['<Timeout msec="200"><Timeout msec="100"><Sleep msec="5000"/></Timeout></Timeout>', "allows 100 ms"],
  ],
  [
    '<Timeout msec="100"><Sleep msec="100"/></Timeout>',
    '<ForceSuccess><Timeout msec="100"><Sleep msec="5000"/></Timeout></ForceSuccess>',
    '<Timeout msec="0"><Sleep msec="100"/></Timeout>',
    '<Timeout msec="100"><Sleep msec="5000" _skipIf="true"/></Timeout>',
    '<Timeout msec="100"><Fallback><Ready/><Sleep msec="5000"/></Fallback></Timeout>',
    '<Timeout msec="100"><KeepRunningUntilFailure><Sleep msec="5000"/></KeepRunningUntilFailure></Timeout>',
  ],
);

rule(
  "slow-cleanup",
  [
    ['<TryCatch catch_on_halt="true"><Ready/><Sequence><Ready/><Drive/></Sequence></TryCatch>', "<Drive>"],
    ['<TryCatch catch_on_halt="true"><Ready/><Sleep msec="5"/></TryCatch>', "one tick"],
  ],
  ["<Finally><Ready/><Drive/></Finally>", "<TryCatch><Ready/><Drive/></TryCatch>"],
);

test("among unknown nodes, a key that stands once beside a like one is a slip, unless they form a series", () => {
  const codes = (a, b) => check(`<X a="{${a}}"/><X a="{${b}}"/>`).map(({ code }) => code);
  expect(codes("waypoint", "waypiont")).toEqual(["unknown-node", "similar-key"]);
  for (const [a, b] of [
    ["goal1", "goal2"],
    ["pose_x", "pose_y"],
    ["pose", "poses"],
  ])
    expect(codes(a, b)).toEqual(["unknown-node"]);
});

test("a likely leaf is long-running if its definition is, unless the node only shares its name", () => {
  const codes = (ports) =>
    check(`<ReactiveSequence><Drive ${ports}/><Sleep msec="5"/></ReactiveSequence>`, "", {
      nodes: [],
      likelyLeaves: nodes,
    }).map(({ code }) => code);
  expect(codes('goal="dock"')).toEqual(["reactive-restart"]);
  expect(codes('letter="C"')).toEqual(["unknown-node"]);
});

test("of two models for one ID, the first counts", () => {
  const first = '<TreeNodesModel><Action ID="Say"><input_port name="words"/></Action></TreeNodesModel>';
  expect(check('<Say words="a"/>', first)).toEqual([]);
  expect(check('<Say volume="1"/>', first)).toMatchObject([{ code: "model-port" }]);
});

test("the keys that the program gives count as written", () => {
  expect(check('<Drive goal="{place}"/>', "", { given: ["place"] })).toEqual([]);
  expect(check('<Drive goal="{place}"/>', "", { likelyGiven: ["place"] })).toEqual([]);
  expect(check('<Drive goal="{palce}"/>', "", { likelyGiven: ["place"] })).toMatchObject([{ code: "unwritten-key" }]);
});

test("errors and warnings come at once, also from trees that the main one does not run", () => {
  const body = '<Count to="{n}"/><Use flag="{n}"/><Drive gaol="a"/><Action ID="X"><Ready/></Action>';
  expect(check(body, inner('<SubTree ID="Gone"/>')).map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    "error type-conflict",
    "error unknown-port",
    "error child-count",
    "warning unknown-node",
    "warning unused-tree",
    "error missing-subtree",
  ]);
});

test("nodes are summed over the file's trees, with subtrees expanded", () => {
  expect(checkXml(inRoot('<SubTree ID="Inner"/>', inner("<Inverter><X/></Inverter>"))).nodes).toBe(5);
});
