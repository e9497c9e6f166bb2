import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { declarations, keysOf, mentionAt, mentionsIn, references } from "../../../src/language/symbols/index.ts";
import { NAV2_ENTRIES } from "../../../src/language/symbols/nav2-entries.ts";
import { opened } from "../../node/language/support.ts";
import { randomness } from "../refactor/behaviour.ts";
import { randomProject } from "../refactor/random-projects.ts";
import { file, models, oldFile, tree, withCursor } from "./support.ts";

const MODELS = models(
  '<Action ID="Read"><input_port name="from" type="int"/></Action>',
  '<Action ID="Write"><output_port name="to"/></Action>',
  '<Action ID="Go"><input_port name="target" default="{goal}"/></Action>',
);
const sequence = (...nodes) => `<Sequence>${nodes.join("")}</Sequence>`;

/** The keys in a node, each with the text that stands for it where that differs. */
async function keysIn(node, inFile = file) {
  const { args, spanned } = await withCursor(inFile(tree("Main", `‸${node}`), tree("Sub", "<AlwaysSuccess/>"), MODELS));
  return mentionsIn(...args, args[2] + node.length)
    .filter(({ kind }) => kind === "key")
    .map((key) => (spanned(key) === key.name ? key.name : `${key.name} as ${spanned(key)}`))
    .join();
}

async function referenced(files) {
  const { args, spanned } = await withCursor(files);
  return references(...args).map((each) => `${each.tree ?? basename(each.path)} ${each.role} ${spanned(each)}`);
}

describe("a key is found", () => {
  test.each([
    ['<Read from=" { k } "/>', "k"],
    ['<Read from="{=}"/>', "from as ="],
    ['<Write to="="/>', "to as ="],
    ['<Read from="="/>', ""],
    ['<Read from="{@k}" name="{n}"/>', "@k"],
    [`<Read from='{"a": 1}'/>`, ""],
    [`<Script code="a := b &lt; 1 &amp;&amp; &#99; != 'd' || e == &quot;f&quot;"/>`, "a,b,c as &#99;,e"],
    ['<Script code="a := 1;\r\n b := true"/>', "a,b"],
    ['<ScriptCondition code="color == RED"/>', "color"],
    ['<Script code="MAX := 3; a := MAX"/>', "MAX,a,MAX"],
    ['<Precondition if="a"><Go _skipIf="b" _post="@c += 1"/></Precondition>', "a,b,@c"],
    [`<Script code="a := b + ( 'c d"/>`, "a,b"],
    ['<SetBlackboard output_key="a" value="b"/>', "a"],
    ['<Sequence><UnsetBlackboard key="a"/><WasEntryUpdated entry="b"/></Sequence>', "a,b"],
    ['<SubTree ID="Sub" a="{b}" c="{=}" d="e" _while="f"/>', "b,c as =,f"],
    ['<Write to="k"/>', ""],
  ])("in %s", async (node, keys) => expect(await keysIn(node)).toBe(keys));

  test.each([
    ['<Write to="k"/>', "k"],
    ['<Read from="k"/>', ""],
    ['<Read from="$\u007Bk}"/>', "k"],
    ['<Read from="="/>', "from as ="],
    ['<SetBlackboard output_key="{a}" value="b"/>', "a"],
    ['<SubTree ID="Sub" a="b"/>', "b"],
    ['<Sub a="b"/>', "b"],
    ['<SubTreePlus ID="Sub" a="b" c="{d}"/>', "d"],
    ['<SubTree ID="Sub" a="b" __shared_blackboard="true"/>', ""],
    ['<SubTree ID="Sub"><remap internal="a" external="b"/></SubTree>', "b"],
  ])("in format 3, in %s", async (node, keys) => expect(await keysIn(node, oldFile)).toBe(keys));
});

test.each([
  ['<Re‸ad from="{k}"/>', "type Read"],
  ['<Action ID="Read‸"/>', "type Read"],
  ["<Inverter><Go/></‸Inverter>", "type Inverter"],
  ['<Read f‸rom="{k}"/>', "port from"],
  ['<Read from="{k‸}"/>', "key k"],
  ['<Read from="{k‸', undefined],
  ['<SubTree ID="S‸ub"/>', "tree Sub"],
  ['<SubTree ID="Sub" ‸a="1"/>', "port a"],
  ['<Read na‸me="x"/>', undefined],
])("the mention in %s is %s", async (node, expected) => {
  const mention = mentionAt(...(await withCursor(file(tree("Main", node)))).args);
  expect(mention && `${mention.kind} ${mention.name}`).toBe(expected);
});

describe("the references of a key", () => {
  const twoCalls = (first, inner) =>
    file(
      tree(
        "Main",
        sequence(
          `<Write to="{${first}}"/><SubTree ID="Sub" x="{a}"/><SubTree ID="Sub" x="{b}"/><SubTree ID="Sub" x="5"/>`,
        ),
      ),
      tree("Sub", `<Read from="{${inner}}"/>`),
      MODELS,
    );

  test("go into a subtree, but not out again through another use of it", async () => {
    expect(await referenced(twoCalls("‸a", "x"))).toEqual([
      "Main writes a",
      "Main passes x",
      "Main passes a",
      "Sub reads x",
    ]);
  });

  test("go out to all that a subtree is given", async () => {
    expect(await referenced(twoCalls("a", "‸x"))).toEqual([
      "Main writes a",
      "Main passes x",
      "Main passes a",
      "Main passes x",
      "Main passes b",
      "Main writes x",
      "Sub reads x",
    ]);
  });

  test.each([
    ["k", ["Main writes k", "Low reads k"]],
    ["_k", ["Main writes _k"]],
  ])("follow _autoremap unless the key is private: %s", async (key, expected) => {
    const main = tree("Main", sequence(`<Write to="{‸${key}}"/><SubTree ID="Mid" _autoremap="true"/>`));
    const low = tree("Low", `<Read from="{${key}}"/>`);
    expect(await referenced(file(main, tree("Mid", '<SubTree ID="Low" _autoremap="1"/>'), low, MODELS))).toEqual(
      expected,
    );
  });

  test("join @k to the main tree's k, and not to another main tree's", async () => {
    const files = {
      "main.xml": file(
        tree("Main", sequence('<Write to="{k}"/><SubTree ID="Sub"/>')),
        tree("Sub", '<Read from="{‸@k}" x="{k}"/>'),
        MODELS,
      ),
      "other.xml": file(tree("Other", '<Read from="{k}"/>')),
    };
    expect(await referenced(files)).toEqual(["Main writes k", "Sub reads @k"]);
  });

  test("include defaults, and the ports of a subtree's model", async () => {
    const model = models('<SubTree ID="Sub"><input_port name="x" default="{goal}"/></SubTree>');
    const main = tree("Main", sequence('<Write to="{‸goal}"/><Go/><Go target="1"/><SubTree ID="Sub"/>'));
    expect(await referenced(file(main, tree("Sub", '<Read from="{x}"/>'), model, MODELS))).toEqual([
      "Main writes goal",
      "Main reads Go",
      "Main passes SubTree",
      "Sub reads x",
      "main.xml declares x",
      "main.xml declares goal",
      "main.xml declares goal",
    ]);
  });

  test("end in a tree that runs itself", async () => {
    const main = tree("Main", sequence('<Own p="{‸a}"/><SubTree ID="Main" a="{b}" _autoremap="true"/>'));
    expect(await referenced(file(main))).toEqual(["Main uses a", "Main passes a", "Main passes b"]);
  });

  test("follow a change of a model in another file", async () => {
    const text = file(tree("Main", '<Own p="{k}"/>'));
    const { project, at } = await opened({ "main.xml": text, "models.xml": file(models()) });
    const role = () => references(project.sources, at("main.xml"), text.indexOf("k}"))[0].role;
    expect(role()).toBe("uses");
    project.setText(at("models.xml"), file(models('<Action ID="Own"><output_port name="p"/></Action>')));
    expect(role()).toBe("writes");
  });
});

test.each([
  ["a key is its writers", '<Read from="{‸k}"/><Script code="k := 1"/><Write to="{k}"/>', ["k := ", 'k}"/>']],
  ["a tree is its BehaviorTree", '<SubTree ID="‸Sub"/>', ['Sub">']],
  ["a SubTree's port is the key in its tree", '<SubTree ID="Sub" ‸x="{k}"/>', ['x}"/>']],
  ["a type is its model", "<‸Write/>", ["Write"]],
  ["a port is its model", '<Write ‸to="{k}"/>', ['to"/>']],
])("the declaration of %s", async (_, nodes, expected) => {
  const { args, spanned } = await withCursor(
    file(tree("Main", sequence(nodes)), tree("Sub", '<Read from="{x}"/>'), MODELS),
  );
  expect(declarations(...args).map(({ start }) => spanned({ start, end: start + 5 }))).toEqual(expected);
});

test("a tree's keys tell what it and its subtrees do with them", async () => {
  const main = tree("Main", sequence('‸<SubTree ID="Sub" x="{a}" _autoremap="true"/><Own p="{b}"/>'));
  const sub = tree("Sub", sequence('<Read from="{x}"/><Write to="{y}"/><Write to="{_z}"/>'));
  const { args } = await withCursor(file(main, sub, MODELS));
  const source = args[0].at(args[1]);
  expect(keysOf(args[0], source, source.root.children[0])).toEqual([
    { name: "a", isRead: true, isWritten: false, type: "int" },
    { name: "b", isRead: true, isWritten: true },
    { name: "y", isRead: false, isWritten: true },
  ]);
});

test("Nav2's nodes read the same entries under a model that has no defaults", async () => {
  const { project, at } = await opened({ "main.xml": file(tree("Main", "<A/>")) });
  const readers = project.nodeTypes(at("main.xml")).flatMap(({ id, origin, ports }) => {
    const entries = ports.filter((port) => port.direction === "input" && port.default === `{${port.name}}`);
    return origin === "nav2" && entries.length > 0 ? [[id, entries.map(({ name }) => name)]] : [];
  });
  expect(NAV2_ENTRIES).toEqual(new Map(readers));
  const main = tree("Main", sequence('<Write to="{‸goal}"/><GoalUpdated/>'));
  const model = models('<Condition ID="GoalUpdated"/>');
  expect(await referenced(file(main, model, MODELS))).toContain("Main reads GoalUpdated");
});

test("in a file that is cut off anywhere, each mention is among its own references", async () => {
  const { project, at } = await opened(randomProject(randomness(0)));
  let count = 0;
  for (let seed = 0; seed < 40; seed++) {
    const random = randomness(seed);
    const whole = randomProject(random)["main.xml"];
    const cut = random.below(whole.length);
    const text = whole.slice(0, cut) + whole.slice(cut + random.pick([1, 5, 30, whole.length]));
    project.setText(at("main.xml"), text);
    for (const { kind, start, end } of mentionsIn(project.sources, at("main.xml"), 0, text.length)) {
      if (kind === "port") continue;
      expect(references(project.sources, at("main.xml"), start), text).toContainEqual(
        expect.objectContaining({ start, end }),
      );
      count++;
    }
  }
  expect(count).toBeGreaterThan(500);
});
