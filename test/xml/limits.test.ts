import { describe, expect, test } from "vitest";
import { folderWith, inProject, launch } from "../support/cli.ts";
import { inRoot } from "../support/rig.ts";

const MB = 1024 * 1024;
const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join("");
const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const nested = (depth) => `${"<Inverter>".repeat(depth - 1)}<AlwaysSuccess/>${"</Inverter>".repeat(depth - 1)}`;
const call = (id) => `<SubTree ID="T${id}"/>`;
const chain = (length, body) =>
  inRoot(call(0), times(length, (n) => tree(`T${n}`, body(call(n + 1)))) + tree(`T${length}`, "<AlwaysSuccess/>"));
const reused = (uses, body, rest = "") =>
  inRoot(`<Sequence>${call(0).repeat(uses)}</Sequence>`, tree("T0", body) + rest);
const padded = (megabytes, body = "") => `<root BTCPP_format="4">${body}<!--${" ".repeat(megabytes * MB)}--></root>`;

/** Checks a.xml in a process of its own, which is ended if it takes too much memory or time. */
async function checkCapped(files, heapMegabytes) {
  const words = [`--max-old-space-size=${heapMegabytes}`, inProject("dist/cli.js"), "check", "--json", "a.xml"];
  const cwd = folderWith(typeof files === "string" ? { "a.xml": files } : files);
  const { stdout, stderr } = await launch(process.execPath, words, { cwd, timeout: 45_000 });
  expect(stderr).toBe("");
  const { nodes, diagnostics } = JSON.parse(stdout);
  return { nodes, errors: diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code) };
}

describe("past a limit, the answer is an error that names it", () => {
  test.each([
    ["a file over 32 MB", () => padded(32), "too-large"],
    [
      "includes over 32 MB",
      () => ({ "a.xml": padded(17, '<include path="b.xml"/>'), "b.xml": padded(17) }),
      "too-large",
    ],
    ["501 levels", () => inRoot(nested(501)), "too-deep"],
    ["a million open tags", () => inRoot("<Inverter>".repeat(1e6)), "too-deep"],
    ["a chain of 300 subtrees", () => chain(300, (next) => `<Inverter>${next}</Inverter>`), "too-deep"],
    [
      "subtrees that double 200 times",
      () => chain(200, (next) => `<Sequence>${next}${next}</Sequence>`),
      "too-many-nodes",
    ],
    [
      "a long script in a subtree that is used 100,000 times",
      () => reused(1e5, `<Script code="${"a := 1;".repeat(1e4)}"/>`),
      "too-large",
    ],
    [
      "20,000 ports in the model of a subtree that is used 20,000 times",
      () => {
        const ports = times(2e4, (n) => `<input_port name="p${n}" default="1"/>`);
        return reused(2e4, "<AlwaysSuccess/>", `<TreeNodesModel><SubTree ID="T0">${ports}</SubTree></TreeNodesModel>`);
      },
      "too-large",
    ],
    ["a script of 100,000 brackets", () => inRoot(`<Script code="${"(".repeat(1e5)}"/>`), "bad-script"],
  ])("%s", async (_, make, code) => {
    expect((await checkCapped(make(), 96)).errors).toEqual(expect.arrayContaining([code]));
  });

  test("seven million nodes in one file", async () => {
    expect((await checkCapped(inRoot("<a/>".repeat(7e6)), 256)).errors).toEqual(["too-many-nodes"]);
  });

  test("a chain of 600 includes", async () => {
    const link = (n) => [n === 0 ? "a.xml" : `${n}.xml`, padded(0, `<include path="${n + 1}.xml"/>`)];
    expect((await checkCapped(Object.fromEntries(Array.from({ length: 600 }, (_, n) => link(n))), 96)).errors).toEqual([
      "too-deep",
    ]);
  });
});

describe("below the limits, a file is checked in bounded memory and time", () => {
  const wide = (body) => inRoot(`<Sequence>${body}</Sequence>`);

  test.each([
    ["500 levels", () => inRoot(nested(500)), 500],
    ["100,000 attributes", () => inRoot(`<Custom ${times(1e5, (n) => `p${n}="{k${n}}" `)}/>`), 1],
    ["50,000 unknown types", () => wide(times(5e4, (n) => `<Custom${n}/>`)), 50_001],
    [
      "20,000 trees",
      () =>
        inRoot(
          "<AlwaysSuccess/>",
          times(2e4, (n) => tree(n, '<Custom a="{b}"/>')),
        ),
      20_001,
    ],
    [
      "30,000 keys for a subtree",
      () =>
        inRoot(
          `<SubTree ID="B" ${times(3e4, (n) => `p${n}="{k${n}}" `)}/>`,
          tree("B", `<Script code="${times(3e4, (n) => `a := p${n} + q${n};`)}"/>`),
        ),
      3,
    ],
  ])("%s", async (_, make, nodes) => {
    expect(await checkCapped(make(), 256)).toEqual({ nodes, errors: [] });
  });

  test("a million nodes", async () => {
    expect(await checkCapped(wide("<AlwaysSuccess/>".repeat(999_999)), 768)).toEqual({ nodes: 1e6, errors: [] });
  });

  test("of 100,000 errors, the first thousand are listed", async () => {
    expect((await checkCapped(wide('<Sleep msec="x"/>'.repeat(1e5)), 256)).errors).toHaveLength(1001);
  });
});
