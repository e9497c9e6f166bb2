import fc from "fast-check";
import { loadXml } from "tickwood";
import { outlineOf, renderMermaid, renderSvg, renderText } from "tickwood/observe";
import { expect, test } from "vitest";
import { layOut } from "../../../src/observe/render/layout.ts";

const outline = (body) =>
  outlineOf(loadXml(`<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`));
const patrol = outline(
  '<Fallback name="patrol"><Sequence _skipIf="done"><ScriptCondition code="ok"/></Sequence><Sleep msec="5"/></Fallback>',
);

test("text is a node a line, with its ports and scripts", () => {
  expect(renderText(patrol)).toBe(`Fallback "patrol"
├─ Sequence _skipIf="done"
│  └─ ScriptCondition code="ok"
└─ Sleep msec="5"
`);
  expect(renderText(patrol, { ports: false })).not.toContain("msec");
});

test("Mermaid gives each kind of node its shape", () => {
  expect(renderMermaid(patrol, { direction: "down" })).toBe(`flowchart TD
  n1["patrol<br>Fallback"]
  n1 --> n2["Sequence<br>#95;skipIf#58; done"]
  n2 --> n3(["ScriptCondition<br>code=ok"])
  n1 --> n4("Sleep<br>msec=5")
`);
});

test("a name stays text in every format", () => {
  const odd = outline('<AlwaysSuccess name="&lt;i>&quot;]&amp;`%%{a}&#27;[2J&#10;end&#xFFFF;"/>');
  const [svg, mermaid, text] = [renderSvg, renderMermaid, renderText].map((render) => render(odd));
  expect(svg).toContain("&lt;i&gt;&quot;]&amp;");
  expect(mermaid.split("\n")[1].replaceAll("<br>", "")).toMatch(/^ {2}n1\("[^"<>`%&\]]*"\)$/);
  expect(text.trimEnd()).not.toContain("\n");
  for (const output of [svg, mermaid, text]) expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\uffff]/u);
});

test.each(["right", "down"])("no two boxes overlap, and all lie within the layout (%s)", (direction) => {
  const shapes = fc.array(fc.record({ above: fc.nat(), name: fc.string({ maxLength: 60 }), ports: fc.nat(20) }), {
    minLength: 1,
    maxLength: 40,
    size: "max",
  });
  const holds = (shape) => {
    const nodes = shape.map(({ above, name, ports }, index) => ({
      uid: index + 1,
      parent: index && (above % index) + 1,
      id: "Node",
      name,
      attributes: Array.from({ length: ports }, (_, port) => [`port${port}`, name]),
    }));
    const { boxes, width, height } = layOut({ nodes }, { direction });
    const all = [...boxes.values()];
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const isInside = (box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    return all.length === nodes.length && all.every((a) => isInside(a) && all.every((b) => a === b || !overlap(a, b)));
  };
  fc.assert(fc.property(shapes, holds), { seed: 1 });
});
