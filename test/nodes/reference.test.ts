import { readFileSync } from "node:fs";
import { builtinNodes } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { expect, test } from "vitest";

const rows = readFileSync(new URL("../../docs/reference/nodes.md", import.meta.url), "utf8")
  .split("\n")
  .map((line) => line.split("|").slice(1, 3));

test.each([...builtinNodes, ...nav2Controls].map((node) => [node.id, node]))(
  "the reference has the ports and defaults of %s",
  (id, { ports }) => {
    const [, listed] = rows.find(([names]) => names?.split(/[\s,+]+/).includes(id));
    for (const [name, port] of Object.entries(ports)) {
      expect(listed).toContain(port.default === undefined ? `\`${name}\`` : `\`${name}\` = ${port.default}`);
    }
  },
);
