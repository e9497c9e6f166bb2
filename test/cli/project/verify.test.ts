import { Command } from "commander";
import { describe, expect, test } from "vitest";
import { addVerifyFlags } from "../../../src/cli/verifying/flags.ts";
import { PROJECT_SCHEMA } from "../../../src/node/project/schema.ts";
import { folderWith, tickwood } from "../../support/cli.ts";
import { projectWith, treeOf, treesOf } from "./support.ts";

const plain = treeOf("<Sequence><BatteryOk/><Drive/></Sequence>");
const reactive = plain.replaceAll("Sequence", "ReactiveSequence");
const guard = ["BatteryOk:Drive"];
const jsonLines = async (words, folder) =>
  (await tickwood([...words, "--json"], folder)).lines.map((l) => JSON.parse(l));

test("an entry has a field for each flag of a property or a declaration, and no other", () => {
  const flags = addVerifyFlags(new Command()).options.map((option) => option.attributeName());
  const others = ["file", "tree", "given", "preemption", "maxSeconds", "maxMegabytes"];
  const fields = Object.keys(PROJECT_SCHEMA.properties.verify.items.properties);
  expect(fields.sort()).toEqual([...flags, ...others].sort());
});

describe("bare verify", () => {
  test("has a line for each tree, then the findings, then a summary", async () => {
    const verify = ["a.xml", "b.xml"].map((file) => ({ file, guard }));
    const folder = projectWith({ verify }, { "a.xml": reactive, "b.xml": plain, "c.xml": plain });
    const { code, lines } = await tickwood(["verify"], folder);
    expect([code, ...lines.slice(0, 4), lines.at(-1)]).toEqual([
      1,
      "holds       a.xml Main: 2 of 2 properties proved",
      "violated    b.xml Main: 1 of 2 properties proved",
      "holds       c.xml Main",
      expect.stringMatching(/^b.xml:3:\d+: error violated: guard BatteryOk:Drive, in Main: Drive runs/),
      "Verified 3 trees: 2 hold, 1 violated. 1 has no properties, and was only searched for errors. Target: tickwood.",
    ]);
  });

  test("goes on after a file that is missing or cannot load, and after a property that names no node", async () => {
    const verify = [{ file: "gone.xml" }, { file: "bad.xml" }, { file: "a.xml", guard: ["BatteryOk:Driev", ...guard] }];
    const folder = projectWith({ verify }, { "bad.xml": "<root><BehaviorTree>", "a.xml": plain });
    const { code, stdout } = await tickwood(["verify"], folder);
    expect([code, ...stdout.match(/^\S+: error \S+/gm)]).toEqual([
      1,
      "tickwood.json:5:7: error bad-project:",
      expect.stringMatching(/^bad.xml:.* bad-xml/),
      "tickwood.json:13:9: error bad-project:",
      expect.stringMatching(/^a.xml:.* violated/),
    ]);
    expect(stdout).toMatch('Did you mean "Drive"?');
  });

  test("refuses a second entry for a tree, whose properties would else be lost", async () => {
    const folder = projectWith({ verify: [{ file: "a.xml" }, { file: "./a.xml", tree: "Main" }] }, { "a.xml": plain });
    expect(await tickwood(["verify"], folder)).toMatchObject({ code: 1, stdout: expect.stringMatching("same tree") });
  });

  test("explores a subtree where it is run, and not alone", async () => {
    const files = {
      "a.xml": treesOf({ One: '<SubTree ID="Lib" n="1"/>', Two: "<AlwaysSuccess/>" }),
      "lib.xml": treesOf({ Lib: '<ScriptCondition code="n > 0"/>' }),
    };
    expect(await jsonLines(["verify"], projectWith({}, files))).toMatchObject([
      { file: "a.xml", tree: "One", verdict: "holds" },
      { file: "a.xml", tree: "Two", verdict: "holds" },
    ]);
  });

  test.each([
    ["a certain error fails", "<Script code=\"a := 1; b := a * 'x'\"/>", 1, "violated"],
    ["an error that rests on a guess does not", '<ScriptCondition code="armed"/>', 0, "may throw"],
    ["an incomplete search does not", '<Repeat num_cycles="{n}"><Drive/></Repeat>', 0, "incomplete"],
  ])("of a tree with no entry: %s; with an entry, all do", async (_, body, code, verdict) => {
    const files = { "a.xml": treeOf(body) };
    const bare = await tickwood(["verify"], projectWith({ given: ["n"] }, files));
    expect([bare.code, bare.lines[0]]).toEqual([code, expect.stringMatching(`^${verdict} `)]);
    expect((await tickwood(["verify"], projectWith({ given: ["n"], verify: [{ file: "a.xml" }] }, files))).code).toBe(
      1,
    );
  });

  test("uses a declaration for all trees where it fits, and warns of one that fits none", async () => {
    const files = { "a.xml": treeOf("<Parallel><Say/><Drive/></Parallel>"), "b.xml": treeOf("<Dock/>") };
    const verify = [{ file: "a.xml", never: ["running(Say)"] }];
    const { code, stdout } = await tickwood(["verify"], projectWith({ declare: { sync: ["Say,Sya"] }, verify }, files));
    expect([code, stdout.match(/^\S+: \w+ .*/gm)]).toEqual([0, [expect.stringMatching(/:5:7: warning .* sync "Sya"/)]]);
  });

  test("takes no property as a flag", async () => {
    const { code, stderr } = await tickwood(["verify", "--finishes"], projectWith({}, { "a.xml": plain }));
    expect([code, stderr]).toEqual([2, expect.stringMatching("Name its file")]);
  });
});

test("verify FOLDER goes through that folder alone", async () => {
  const folder = projectWith({ verify: [{ file: "a.xml", guard }] }, { "a.xml": plain, "new/b.xml": plain });
  expect(await jsonLines(["verify", "new"], folder)).toMatchObject([{ tree: "Main", verdict: "holds" }]);
});

describe("verify FILE", () => {
  const verdicts = async (words, folder) =>
    (await jsonLines(["verify", "a.xml", ...words], folder))[0].properties.map((p) => `${p.name}: ${p.verdict}`);

  test("proves the properties of its entry, or else those of the flags", async () => {
    const folder = projectWith({ verify: [{ file: "a.xml", guard }] }, { "a.xml": plain });
    expect(await verdicts([], folder)).toEqual(["guard BatteryOk:Drive: violated", "no errors: holds"]);
    expect(await verdicts(["--reachable", "Drive"], folder)).toEqual(["reachable Drive: holds", "no errors: holds"]);
  });

  test("takes a node's kind from a flag, else from its entry, else from the declarations for all", async () => {
    const never = ["running(Drive)"];
    const fields = { declare: { async: ["Drive"] }, verify: [{ file: "a.xml", never, sync: ["Drive"] }] };
    const folder = projectWith(fields, { "a.xml": plain });
    expect((await verdicts([], folder))[0]).toMatch(/holds$/);
    expect((await verdicts(["--stateful", "Drive"], folder))[0]).toMatch(/violated$/);
  });

  test("does not hold if a property of its entry had to be left out", async () => {
    const folder = projectWith({ verify: [{ file: "a.xml", reachable: ["Driev"] }] }, { "a.xml": plain });
    const { code, lines, stderr } = await tickwood(["verify", "a.xml"], folder);
    expect([code, lines.at(-1), stderr]).toEqual([
      1,
      expect.stringMatching(/^incomplete/),
      expect.stringMatching("Driev"),
    ]);
  });

  test("counts the keys of --given as set", async () => {
    const folder = folderWith({ "a.xml": treeOf('<ScriptCondition code="armed == true"/>') });
    expect(await verdicts([], folder)).toEqual(["no errors: violated"]);
    expect(await verdicts(["--given", "armed,other"], folder)).toEqual(["no errors: holds"]);
  });

  test.each([
    ["its tree", treeOf('<Sequence><SubTree ID="A" name="x"/><SubTree ID="A" name="x"/></Sequence>')],
    ["another of its trees", treesOf({ Main: "<AlwaysSuccess/>", Other: "<Sequence/>" })],
  ])("proves nothing of a file that the target refuses for %s", async (_, text) => {
    const whole = text.replace("</root>", '<BehaviorTree ID="A"><AlwaysSuccess/></BehaviorTree></root>');
    const folder = folderWith({ "a.xml": whole });
    expect(await verdicts(["--tree", "Main"], folder)).toEqual(["no errors: holds"]);
    const [result] = await jsonLines(["verify", "a.xml", "--tree", "Main", "--target", "btcpp-4.10"], folder);
    expect(result).toMatchObject({
      verdict: "incomplete",
      properties: [{ verdict: "incomplete", reasons: [expect.stringMatching(/^btcpp-4.10 would not run .*a.xml:\d/)] }],
    });
  });
});

describe("keys that no node sets", () => {
  const trees = {
    "a.xml": treeOf('<Sequence><Drive _skipIf="mode == PARKED"/><Dock _skipIf="heat > LIMIT * 2"/></Sequence>'),
  };

  test("are a guess and fail nothing, even where the next one would throw too", async () => {
    const { code, lines } = await tickwood(["verify", "."], folderWith(trees));
    expect([code, lines[0]]).toEqual([0, expect.stringMatching(/^may throw/)]);
  });

  test("count as given if the C++ that sets entries has their names", async () => {
    const cpp = `const std::map<std::string, int> first = {{"mode", 0}, {"PARKED", 1}};
      void start(BT::BehaviorTreeFactory& factory) { factory.createTree("Main", filled(first)); }`;
    const folder = folderWith({ "a.xml": treeOf('<Drive _skipIf="mode == PARKED"/>'), "src/main.cpp": cpp });
    const [{ verdict, assumptions }] = await jsonLines(["verify", "a.xml", "--cpp", "src"], folder);
    expect([verdict, assumptions.join()]).toEqual(["holds", expect.stringMatching("has their names: PARKED and mode")]);
  });
});
