import { join, relative } from "node:path";
import { PipelineSequence, Wait } from "tickwood/nav2";
import { checkFiles, describeFile } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";

const file = (body, attributes = "") => `<root BTCPP_format="4" ${attributes}>${body}</root>`;
const tree = (id, body = "<AlwaysSuccess/>") => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const calls = (id) => `<SubTree ID="${id}"/>`;
const drive = (port) => `<TreeNodesModel><Action ID="Drive"><input_port name="${port}"/></Action></TreeNodesModel>`;
const action = (id, more = {}) => ({ id, category: "Action", ports: [], ...more });
const input = (name, type?) => ({ name, direction: "input", type });

/** Checks a new folder, which is its own library. */
function check(files, options = {}) {
  const folder = folderWith(files);
  return [...checkFiles([folder], { with: [folder], ...options })].flatMap(({ diagnostics }) =>
    diagnostics.map((found) => ({ ...found, file: relative(folder, found.file) })),
  );
}
const summary = (files, options = {}) => check(files, options).map(({ severity, code }) => `${severity} ${code}`);
const ofTree = (body, options, rest = "") => summary({ "main.xml": file(tree("Main", body) + rest) }, options);

test("a tree file in a folder that is too large is an error, and other large XML is passed over", () => {
  const padding = " ".repeat(34_000_000);
  const files = { "a.xml": file(tree("A")), "b.xml": file(tree("B") + padding), "mesh.xml": `<mesh>${padding}</mesh>` };
  const results = [...checkFiles([folderWith(files)])];
  expect(results.map(({ diagnostics }) => diagnostics.map(({ code }) => code))).toEqual([[], ["too-large"]]);
});

describe("the rank of models", () => {
  const files = { "main.xml": file(tree("Main") + drive("embedded")), "far/away/models.xml": file(drive("exported")) };
  function winner(others, models = []) {
    const folder = folderWith({ ...files, ...others });
    return describeFile(join(folder, "main.xml"), { with: [folder], models }).models.map(({ ports }) => ports[0].name);
  }

  test("is code, then a file of models alone, then a tree file or a project", () => {
    expect(winner({}, [action("Drive", { ports: [input("code")] })])).toEqual(["code"]);
    expect(winner({ "near.btproj": file(drive("project")) })).toEqual(["exported"]);
  });

  test("takes a model with a kind for one from code", () => {
    const printed = drive("printed").replace("</Action>", '<MetadataFields><Metadata kind="sync"/></MetadataFields>$&');
    expect(winner({ "far/away/further/models.xml": file(printed) })).toEqual(["printed"]);
  });
});

describe("a stale model", () => {
  const models = [action("Drive", { ports: [input("goal")] }), action("Dock", { kind: "sync" })];
  const stale = drive("target").replace("</TreeNodesModel>", '<Decorator ID="Dock"/>$&');

  test("gives one warning for its file, and the code's model counts", () => {
    const body = `<Sequence>${'<Drive goal="a"/>'.repeat(3)}<Drive target="a"/></Sequence>`;
    expect(check({ "main.xml": file(tree("Main", body) + stale) }, { models, target: "btcpp-4.10" })).toMatchObject([
      { severity: "error", code: "unknown-port", message: expect.stringContaining('"target"') },
      { severity: "warning", code: "stale-model", message: expect.stringMatching(/Drive has no port "target".*Dock/) },
    ]);
  });

  test("is pointed out once, however many files have a copy", () => {
    const copy = file(tree("Main") + drive("target"));
    expect(summary({ "a.xml": copy, "b.xml": copy }, { models })).toEqual(["warning stale-model"]);
  });

  test("may leave out a port that its file does not set", () => {
    const bare = '<TreeNodesModel><Action ID="Drive"/></TreeNodesModel>';
    expect(ofTree("<Drive/>", { models }, bare)).toEqual([]);
    expect(ofTree('<Drive goal="a"/>', { models }, bare)).toEqual(["warning stale-model"]);
  });

  test("is none if it agrees, or if the code's ports are not all known", () => {
    expect(ofTree('<Drive goal="a"/>', { models }, drive("goal"))).toEqual([]);
    const partial = [action("Drive", { hasUnknownPorts: true })];
    expect(ofTree('<Drive goal="a"/>', { models: partial, target: "btcpp-4.10" }, drive("goal"))).toEqual([]);
  });
});

describe("for BehaviorTree.CPP", () => {
  const target = "btcpp-4.10";
  const models = [action("Dock")];

  test("a node with no model is an error only if all nodes are known, and is said once", () => {
    const body = "<Sequence><Drive/><Drive/></Sequence>";
    expect(ofTree(body, { target, models })).toEqual(["warning unknown-node"]);
    expect(ofTree(body, { target, models, knowsAllNodes: true })).toEqual(["error unknown-node"]);
    expect(ofTree(body, { target, models, knowsAllNodes: true }, drive("goal"))).toEqual(["error unknown-node"]);
  });

  test("the nodes of a library that was not given make one warning in all, and a slip has its own", () => {
    const copy = file(tree("Main", "<Sequence><Grip/><Lift/><Pour/><Wipe/><Dokc/></Sequence>"));
    expect(check({ "a.xml": copy, "b.xml": copy }, { target, models })).toMatchObject([
      { file: "a.xml", message: expect.stringMatching(/4 types of node.*Grip, Lift, Pour and Wipe/) },
      { file: "a.xml", message: expect.stringContaining('Did you mean "Dock"?') },
      { file: "b.xml", message: expect.stringContaining('Did you mean "Dock"?') },
    ]);
  });

  test("the trees of such a library make one warning too, but a tree that few files miss is an error", () => {
    const copy = file(tree("Main", `<Sequence><Grip/><Lift/><Pour/><Wipe/>${calls("Stow")}</Sequence>`));
    const copies = (...names) => Object.fromEntries(names.map((name) => [`${name}.xml`, copy]));
    expect(summary(copies("a", "b", "c", "d"), { target, models })).toEqual([
      "warning unknown-node",
      "warning missing-subtree",
    ]);
    expect(summary(copies("a"), { target, models })).toEqual(["warning unknown-node", "error missing-subtree"]);
  });

  test("many files of another format make one warning", () => {
    const copies = (...names) => Object.fromEntries(names.map((name) => [`${name}.xml`, `<root>${tree(name)}</root>`]));
    expect(summary(copies("a", "b", "c"), { target })).toHaveLength(3);
    expect(check(copies("a", "b", "c", "d"), { target })).toMatchObject([
      { file: "a.xml", code: "other-format", message: expect.stringContaining("Another 3 files") },
    ]);
  });

  test("two trees of one ID are a fault only in files that are loaded together", () => {
    const both = { "b.xml": file(tree("Inner")), "c.xml": file(tree("Inner")) };
    const includes = '<include path="b.xml"/><include path="c.xml"/>';
    expect(summary({ ...both, "a.xml": file(tree("Main", calls("Inner"))) }, { target })).toEqual([]);
    expect(summary({ ...both, "a.btproj": file(includes) }, { target })).toEqual([]);
    expect(summary({ ...both, "a.xml": file(includes + tree("Main", calls("Inner"))) }, { target })).toEqual([
      "warning duplicate-tree",
    ]);
  });

  test("a file need not have the main tree that it names, if other files run its trees", () => {
    const library = { "lib.xml": file(tree("Inner"), 'main_tree_to_execute="Gone"') };
    expect(summary(library, { target })).toEqual(["error no-main-tree"]);
    expect(summary({ ...library, "a.xml": file(tree("Main", calls("Inner"))) }, { target })).toEqual([]);
  });

  test("a class whose bases were not read may have children", () => {
    expect(ofTree("<Dock><AlwaysSuccess/></Dock>", { target, models })).toEqual([]);
    const known = [action("Dock", { kind: "sync" })];
    expect(ofTree("<Dock><AlwaysSuccess/></Dock>", { target, models: known })).toEqual(["error child-count"]);
  });

  test("a SubTree of 3.8 may pass an entry with a number for its name, if the tree sets that", () => {
    const old = (key) => {
      const body = `<Sequence><SetBlackboard output_key="${key}" value="1"/><SubTree ID="Inner" n="1"/></Sequence>`;
      return summary({ "main.xml": `<root>${tree("Main", body)}${tree("Inner")}</root>` }, { target: "btcpp-3.8" });
    };
    expect(old("1")).toEqual([]);
    expect(old("one")).toEqual(["warning format3-value"]);
  });

  test.each([
    ["left", []],
    ["ture", ["warning model-value"]],
    ["yes", ["warning model-value"]],
  ])("in 3.8, %s for a bool gives %j", (word, found) => {
    const options = { target: "btcpp-3.8", models: [action("A", { ports: [input("in", "bool")] })] };
    expect(summary({ "main.xml": `<root>${tree("Main", `<A in="${word}"/>`)}</root>` }, options)).toEqual(found);
  });

  test("a tree with Nav2's controls has Nav2's leaves, where another program's namesakes do not fit", () => {
    const own = [action("Wait", { ports: [input("duration")] })];
    const options = { target, models: own, likelyNodes: [PipelineSequence], likelyLeaves: [Wait] };
    expect(ofTree('<PipelineSequence><Wait wait_duration="1"/></PipelineSequence>', options)).toEqual([]);
    expect(ofTree('<Sequence><Wait wait_duration="1"/></Sequence>', options)).toEqual(["error unknown-port"]);
  });

  test("a habit of giving values to the SubTrees of 3.8 makes one warning", () => {
    const body = `<Sequence>${'<SubTree ID="Inner" n="1"/>'.repeat(12)}</Sequence>`;
    const found = check({ "main.xml": `<root>${tree("Main", body)}${tree("Inner")}</root>` }, { target: "btcpp-3.8" });
    expect(found).toMatchObject([{ code: "format3-value", message: expect.stringContaining("Another 11") }]);
  });

  test("True is an entry, unless the program has it", () => {
    const body = `<Script code="a := True; b := 'False'"/>`;
    expect(ofTree(body, { target })).toEqual(["warning unwritten-key"]);
    expect(ofTree(body, { target, enums: { True: 1 } })).toEqual([]);
  });

  test("3.8 lets a node read a word from a port of any type, and write to a bare key", () => {
    const ports = [input("in", "float"), { name: "out", direction: "output" }];
    const old = (body) =>
      summary(
        { "main.xml": `<root>${tree("Main", body)}</root>` },
        { target: "btcpp-3.8", models: [action("A", { ports })] },
      );
    expect(old('<Sequence><A in="left" out="k"/><A in="{k}"/></Sequence>')).toEqual([]);
    expect(old('<A in="1,5"/>')).toEqual(["warning model-value"]);
    expect(old('<SetBlackboard output_key="{k}" value="1"/>')).toEqual(["warning format3-value"]);
  });

  test("an embedded model is ground for an error only where no code was read", () => {
    expect(ofTree('<Drive gaol="a"/>', { target }, drive("goal"))).toEqual(["error unknown-port"]);
    expect(ofTree('<Drive gaol="a"/>', { target, models }, drive("goal"))).toEqual(["warning unknown-node"]);
  });

  test("a node of Tickwood's is an error, unless the team has one of that ID", () => {
    const body = "<Finally><Dock/><Dock/></Finally>";
    expect(ofTree(body, { models })).toEqual([]);
    expect(ofTree(body, { target, models })).toEqual(["error unknown-node"]);
    expect(ofTree(body, { target, models: [...models, { id: "Finally", category: "Control", ports: [] }] })).toEqual(
      [],
    );
    expect(ofTree('<ForEach rows="1"><Dock/></ForEach>', { target, models })).toEqual(["warning unknown-node"]);
  });

  test("what only Tickwood refuses is a warning", () => {
    expect(ofTree('<Sleep msec="5s"/>', {})).toEqual(["error bad-literal"]);
    expect(ofTree('<Sleep msec="5s"/>', { target })).toEqual(["warning bad-literal"]);
  });

  test("a file is read in the target's format, whatever it declares", () => {
    const trees = tree("Main", '<SubTree ID="Inner" text="hello"/>') + tree("Inner", '<Drive goal="{text}"/>');
    const files = { "main.xml": `<root>${trees}${drive("goal")}</root>` };
    expect(summary(files)).toContain("error ambiguous-format");
    expect(summary(files, { target })).toEqual(["warning other-format"]);
    expect(summary(files, { target: "btcpp-3.8" })).toEqual(["warning unwritten-key"]);
  });

  test("a file may be in Latin-1", () => {
    const files = { "main.xml": Buffer.from(file(`<!-- é -->${tree("Main")}`), "latin1") };
    expect(summary(files, { target })).toEqual([]);
  });

  test("the form of an included file counts, also in a tree that is not run", () => {
    const files = {
      "main.xml": file(`<include path="lib.inc"/>${tree("Main")}`),
      "lib.inc": file(tree("Lib", "<Sequence/>")),
    };
    expect(check(files, { target })).toMatchObject([{ severity: "error", code: "child-count", file: "lib.inc" }]);
  });

  test.each([
    ["geometry_msgs::msg::Pose_<std::allocator<void> >", "geometry_msgs::msg::Pose", []],
    ["unsigned short", "uint16_t", []],
    ["Result::_error_code_type", "uint16_t", []],
    ["std::shared_ptr<Cat>", "std::shared_ptr<Animal>", []],
    ["std::vector<Pose>", "Pose", ["error type-conflict"]],
    ["float", "double", ["error type-conflict"]],
  ])("a key that is %s and then %s gives %j", (first, second, found) => {
    const typed = [action("A", { ports: [input("in", first)] }), action("B", { ports: [input("in", second)] })];
    expect(ofTree('<Sequence><A in="{k}"/><B in="{k}"/></Sequence>', { target, models: typed, given: ["k"] })).toEqual(
      found,
    );
  });
});

test.each([
  [{ kind: "stateful", firstTick: "never-succeeds" }, { kind: "stateful" }, ["warning reactive-restart"]],
  [{ kind: "threaded" }, { kind: "ros-action" }, ["warning reactive-restart"]],
  [{ kind: "stateful" }, { kind: "stateful" }, []],
  [{ kind: "threaded" }, { kind: "stateful", firstTick: "always-ends" }, []],
  [{ kind: "sync" }, { kind: "stateful" }, []],
  [{ kind: "threaded" }, { kind: "sync" }, []],
  [{}, {}, []],
])("a ReactiveSequence over %j and %j gives %j", (first, second, found) => {
  const models = [action("Dock", first), action("Drive", second)];
  expect(ofTree("<ReactiveSequence><Dock/><Drive/></ReactiveSequence>", { models, target: "btcpp-4.6" })).toEqual(
    found,
  );
});

describe("a key that nothing writes", () => {
  const models = [action("Plan", { ports: [input("in"), { name: "out", direction: "output" }] })];

  test("draws no warning if the program may set it", () => {
    expect(ofTree('<Plan in="{dock}"/>', { models })).toEqual(["warning unwritten-key"]);
    expect(ofTree('<Plan in="{dock}"/>', { models, likelyGiven: ["dock"] })).toEqual([]);
    expect(ofTree('<Plan in="{dock}"/>', { models, givesAnyKey: true })).toEqual([]);
    expect(ofTree('<Plan in="{arg2}"/>', { models })).toEqual([]);
    const withNav2 = { models: [...models, action("ComputePathToPose")] };
    expect(ofTree('<Sequence><Plan in="{goal}"/><ComputePathToPose/></Sequence>', withNav2)).toEqual([]);
  });

  test("is an optional parameter, if only a port with a default reads it in a subtree that shares all entries", () => {
    const lenient = { models: [action("Plan", { ports: [{ ...input("in"), default: "0" }] })] };
    const inner = tree("Inner", '<Plan in="{roll}"/>');
    const sharing = '<SubTree ID="Inner" _autoremap="true"/>';
    expect(ofTree(sharing, lenient, inner)).toEqual([]);
    expect(ofTree(sharing, { models }, inner)).toEqual(["warning unwritten-key"]);
    expect(ofTree('<SubTree ID="Inner" roll="{lean}"/>', lenient, inner)).toEqual(["warning unwritten-key"]);
    expect(ofTree('<Plan in="{roll}"/>', lenient)).toEqual(["warning unwritten-key"]);
  });

  test("is no slip for a key that its node makes of it, or that has a further letter as a part", () => {
    const apart = (written, read) => `<Sequence><Plan out="{${written}}"/><Plan in="{${read}}"/></Sequence>`;
    const options = { models, givesAnyKey: true };
    expect(ofTree(apart("SHIFT", "shift"), options)).toEqual(["warning similar-key"]);
    expect(ofTree('<Plan in="{shift}" out="{SHIFT}"/>', options)).toEqual([]);
    expect(ofTree(apart("BACK_L", "back"), options)).toEqual([]);
  });
});

describe("a tree that no tree runs", () => {
  const unused = (files, options = {}) =>
    check(files, options).map(({ code, message }) => `${code} ${message.split('"')[1]}`);
  const main = 'main_tree_to_execute="Patrol"';

  test("is reported beside a main tree", () => {
    expect(unused({ "a.xml": file(tree("Patrol") + tree("Safety"), main) })).toEqual(["unused-tree Safety"]);
    expect(unused({ "a.xml": file(tree("MainTree") + tree("Safety")) })).toEqual(["unused-tree Safety"]);
  });

  test("makes one warning with many others", () => {
    const found = check({ "a.xml": file(["Patrol", "A", "B", "C", "D"].map((id) => tree(id)).join(""), main) });
    expect(found).toMatchObject([{ message: expect.stringContaining("B, C and D") }]);
  });

  test("is reported in a library whose other trees are run", () => {
    const files = { "a.xml": file(tree("Patrol", calls("Dock"))), "lib.xml": file(tree("Dock") + tree("Safety")) };
    expect(unused(files)).toEqual(["unused-tree Safety"]);
  });

  test("is reported even if another file runs its own copy", () => {
    const files = {
      "a.xml": file(tree("Patrol") + tree("Safety"), main),
      "b.xml": file(tree("Patrol", calls("Safety")) + tree("Safety"), main),
    };
    expect(check(files)).toMatchObject([{ code: "unused-tree", file: "a.xml" }]);
  });

  test("is reported once, however many files have a copy", () => {
    const copy = file(tree("Patrol") + tree("Safety"), main);
    expect(unused({ "a.xml": copy, "b.xml": copy })).toEqual(["unused-tree Safety"]);
  });

  test.each([
    ["it is for a trial", { "a.xml": file(tree("Patrol") + tree("ArmTest") + tree("demo_2"), main) }],
    [
      "a node is given its ID",
      { "a.xml": file(tree("Patrol", '<SetBlackboard output_key="next" value="Survey"/>') + tree("Survey"), main) },
    ],
    [
      "another file runs it",
      { "a.xml": file(tree("Patrol") + tree("Safety"), main), "b.xml": file(tree("B", calls("Safety"))) },
    ],
    ["it is alone in its file", { "a.xml": file(tree("Patrol"), main), "b.xml": file(tree("Survey")) }],
    ["the program is to choose", { "a.xml": file(tree("Patrol", calls("Dock")) + tree("Survey") + tree("Dock")) }],
    ["it runs the main tree", { "a.xml": file(tree("Patrol") + tree("Twice", calls("Patrol")), main) }],
  ])("is not reported if %s", (_, files) => {
    expect(unused(files)).toEqual([]);
  });

  test("is not reported if the caller names it as a main tree", () => {
    expect(unused({ "a.xml": file(tree("Patrol") + tree("Survey"), main) }, { mainTrees: ["Survey"] })).toEqual([]);
    expect(unused({ "a.xml": file(tree("Patrol") + tree("Survey"), main) }, { likelyGiven: ["Survey"] })).toEqual([]);
  });
});
