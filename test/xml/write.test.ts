import {
  AlwaysSuccess,
  build,
  createTree,
  input,
  loadXml,
  output,
  Sequence,
  subtree,
  syncAction,
  t,
  toModelXml,
  toXml,
} from "tickwood";
import { expect, test } from "vitest";
import { outline } from "../support/load-errors.ts";
import { inRoot } from "../support/rig.ts";

const Take = syncAction("Take it", {
  ports: {
    speeds: input(t.array(t.number), { default: [1, 2], description: "In m/s & <fast>" }),
    loud: input(t.boolean, { optional: true }),
    label: input(t.string, { optional: true }),
    done: output(t.boolean, { default: "{done}" }),
  },
  tick: ({ inputs }, seen) => void seen.push({ ...inputs }),
});

test("a tree from code loads back with the same values", () => {
  const label = "a \"b\" & 'c' <d>\r\n\te";
  const Inner = subtree("Inner", Take({ loud: "{loud}" }));
  const blueprint = build(Sequence(Take({ speeds: [0.5, 3], loud: true, label }), Inner({ loud: false })));
  const seen = [];
  createTree(loadXml(toXml(blueprint), { nodes: [Take] }), { env: seen }).tick();
  expect(seen).toEqual([
    { speeds: [0.5, 3], loud: true, label },
    { speeds: [1, 2], loud: false, label: undefined },
  ]);
});

test("attributes keep their order, and writing is stable", () => {
  const model = '<TreeNodesModel><SubTree ID="B"><input_port name="n" default="5"/></SubTree></TreeNodesModel>';
  const main = '<Parallel failure_count="1" name="p" _note="x" success_count="1"><SubTree ID="B"/></Parallel>';
  const first = loadXml(inRoot(main, `<BehaviorTree ID="B"><Sleep msec="{n}"/></BehaviorTree>${model}`));
  const written = toXml(first);
  expect(written).toContain('<Parallel failure_count="1" name="p" _note="x" success_count="1">');
  expect(written).toContain('<input_port name="n" default="5"/>');
  expect(outline(loadXml(written))).toEqual(outline(first));
  expect(toXml(loadXml(written))).toBe(written);
});

test("what XML cannot hold is refused", () => {
  const Inner = subtree("Inner", AlwaysSuccess());
  expect(() => toXml(build(Inner({ callback: () => 1 })))).toThrow(/"callback" of Inner cannot be written/);
});

test("a model lists the ports in their declared order, with types, defaults and descriptions", () => {
  expect(toModelXml([Take])).toContain(`<Action ID="Take it">
      <input_port name="speeds" type="std::vector&lt;double&gt;" default="1;2">In m/s &amp; &lt;fast&gt;</input_port>
      <input_port name="loud" type="bool"/>
      <input_port name="label" type="std::string"/>
      <output_port name="done" type="bool" default="{done}"/>
    </Action>`);
});
