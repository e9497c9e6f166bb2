import { expect, test } from "vitest";
import { SourceFile } from "../../src/model/source.ts";
import { parseXml } from "../../src/xml/parse.ts";
import { Types } from "../../viewer/src/editor/model/picture.ts";

test("a node whose name only starts with SubTree keeps its own type in the editor", () => {
  const monitor = { id: "SubTreeMonitor", category: "Condition", origin: "model", ports: [] };
  expect(new Types([monitor]).of(parseXml(new SourceFile("a.xml", "<SubTreeMonitor/>")))).toBe(monitor);
});
