import { expect, test } from "vitest";
import { builtinModels } from "../../src/model/release-nodes.ts";
import { targets } from "../../src/model/target.ts";
import { file, models, opened, tree } from "../node/language/support.ts";

const MAIN = file(
  '  <include path="part.xml"/>\n',
  tree(
    "Main",
    '<Sequence name="all"><Find pose="{target}"/><SubTree ID="Go" to="{target}" _skipIf="tired"/><Odd size="1"><Sleep msec="5"/></Odd></Sequence>',
  ),
  models('<Action ID="Find"><output_port name="pose" type="Pose">What was found</output_port></Action>'),
);
const PART = file(
  tree("Go", '<Drive goal="{to}"/>'),
  models('<Action ID="Drive"><input_port name="goal" type="Pose"/></Action>'),
);

async function typesOf(settings, text = MAIN) {
  const { project, at } = await opened({ "tickwood.json": settings, "main.xml": text, "part.xml": PART });
  return new Map(structuredClone(project.nodeTypes(at("main.xml"))).map((type) => [type.id, type]));
}

test("node types come from the engine, Nav2, models, trees and uses, even while the file is half-typed", async () => {
  for (const text of [MAIN, MAIN.replace("<Find pose", "<Dri\n<Find pose")]) {
    const types = await typesOf({}, text);
    const origins = ["Sleep", "FollowPath", "Find", "Drive", "Go", "Odd", "Dri"].map((id) => types.get(id)?.origin);
    expect(origins).toEqual(["built-in", "nav2", "model", "model", "tree", "used", undefined]);
    expect(types.get("Go").ports).toMatchObject([{ name: "to", direction: "input", type: "Pose" }]);
    expect(types.get("Odd")).toMatchObject({ category: "Decorator", ports: [{ name: "size" }] });
  }
});

test.each(targets)("%s has its own built-in nodes, and each is described", async (target) => {
  const known = [...(await typesOf({ target })).values()].filter(({ origin }) => /built-in|nav2/.test(origin));
  const builtins = known.filter(({ origin }) => origin === "built-in");
  if (target === "tickwood") expect(builtins.map(({ id }) => id)).toContain("Saga");
  else expect(builtins.map(({ id }) => id)).toEqual([...builtinModels(target).keys()]);
  expect(known.filter(({ description }) => !description).map(({ id }) => id)).toEqual([]);
  const bare = builtins.flatMap(({ id, ports }) =>
    ports.flatMap((port) => (port.description ? [] : `${id} ${port.name}`)),
  );
  expect(bare).toEqual([]);
});

test("Nav2's nodes are those of the project's release", async () => {
  expect((await typesOf({ nav2: "humble" })).has("DockRobot")).toBe(false);
  expect((await typesOf({ nav2: "jazzy" })).has("DockRobot")).toBe(true);
});

test.each([
  ["Find", "Find: Action, from a model", "pose: output Pose. What was found", "Declared in main.xml."],
  ["pose", "pose: output Pose", "What was found", "A port of Find."],
  ["target", "{target}: Pose", "Written by Find.", "Read by Drive in Go.", "Passed to Go."],
  ["tired", "{tired}", "No node writes it.", "Read by Go."],
  ["Go", "Go: Tree in part.xml", "to: input Pose", "Run by Main."],
  [
    "Sleep",
    "Sleep: Action, built in",
    "Waits, then succeeds.",
    "msec: input unsigned int, required. The wait in milliseconds",
  ],
  ["Odd", "Odd: Decorator, not described", "Ports that trees set: size."],
  ["_skipIf", "_skipIf", "Skip the node if this is true."],
  ["include", "include", "Adds the trees and models of another file."],
])("hovering over %s explains it", async (word, title, ...lines) => {
  const { project, at } = await opened({ "main.xml": MAIN, "part.xml": PART });
  const start = MAIN.indexOf(word);
  expect(project.hover(at("main.xml"), start + 1)).toEqual({ start, end: start + word.length, title, lines });
});

test("the outline has the trees with their nodes, and the models", async () => {
  const { project, at } = await opened({ "main.xml": MAIN, "part.xml": PART });
  const show = (entries) =>
    entries
      .map(({ kind, name, children }) => `${kind} ${name}${children.length ? `(${show(children)})` : ""}`)
      .join(", ");
  expect(show(project.outline(at("main.xml")))).toBe(
    "tree Main(Control all(Action Find, SubTree Go, Decorator Odd(Action Sleep))), model TreeNodesModel(model Find)",
  );
});

test("an include leads to its file, and a SubTree to its tree", async () => {
  const { project, at } = await opened({ "main.xml": MAIN, "part.xml": PART });
  expect(project.definitions(at("main.xml"), MAIN.indexOf("part.xml"))).toMatchObject([
    { path: at("part.xml"), line: 1 },
  ]);
  expect(project.definitions(at("main.xml"), MAIN.indexOf("Go"))).toMatchObject([{ path: at("part.xml"), line: 2 }]);
});
