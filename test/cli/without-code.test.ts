import { describe, expect, test } from "vitest";
import { folderWith, inProject, tickwood } from "../support/cli.ts";
import { pageOf } from "../support/page-client.ts";
import { inRoot } from "../support/rig.ts";
import { view } from "../support/view.ts";

const withTree = (text, command, ...words) => tickwood([command, "t.xml", ...words], folderWith({ "t.xml": text }));

describe("run --mock says which --set to give", () => {
  const READ = '<Sequence><Battery level="{charge}"/><ScriptCondition code="charge > least"/></Sequence>';

  test("for an entry that a stand-in would write, and for the others that nothing writes", async () => {
    const { code, stderr } = await withTree(inRoot(READ), "run", "--mock");
    expect(code).toBe(2);
    expect(stderr).toMatch(
      /"charge" is not set\.\n<Battery> is a stand-in.*--set charge=VALUE\n.*--set least=VALUE\n$/,
    );
  });

  test("for a subtree's entries, by their outer name or by the subtree's path", async () => {
    const text = inRoot('<SubTree ID="Sub" least="{limit}"/>', `<BehaviorTree ID="Sub">${READ}</BehaviorTree>`);
    const { stderr } = await withTree(text, "run", "--mock");
    const advised = stderr
      .match(/--set \S+/g)
      .join(" ")
      .replace("VALUE", "9")
      .replace("VALUE", "5");
    expect(advised).toBe("--set Sub::1/charge=9 --set limit=5");
    expect((await withTree(text, "run", "--mock", ...advised.split(" "))).code).toBe(0);
  });

  test.each(['<Sleep msec="{n}"/>', '<Repeat num_cycles="{n}"><Go/></Repeat>', '<Go _skipIf="n"/>'])(
    "for %s",
    async (reader) => {
      const { stderr } = await withTree(inRoot(`<Sequence><Count n="{n}"/>${reader}</Sequence>`), "run", "--mock");
      expect(stderr).toContain("--set n=VALUE");
    },
  );
});

describe("a node with a name of Nav2's", () => {
  const TREE = inRoot('<RateController hz="1"><BackUp backup_dist="1" gently="yes"/></RateController>');

  test.each([["run", "--mock"], ["verify"], ["check"]])("is said to be taken for Nav2's by %s", async (...words) => {
    expect((await withTree(TREE, ...words)).stderr).toContain("Taken for Nav2's: RateController");
  });

  test("is checked against a model that is said to be assumed", async () => {
    const { assumed, diagnostics } = JSON.parse((await withTree(TREE, "check", "--json")).stdout);
    expect(assumed).toEqual(["RateController", "BackUp"]);
    expect(diagnostics[0].message).toContain("its assumed model lacks");
  });

  test("is the team's own if its ports show that", async () => {
    const text = inRoot('<RateController period_ms="50"><Go/></RateController>');
    const { code, stderr } = await withTree(text, "run", "--mock");
    expect([code, stderr]).toEqual([0, "Stand-in decorators: RateController\nStand-in actions: Go\n"]);
    expect((await withTree(text, "check")).code).toBe(0);
  });
});

describe("a file with several trees and no main one", () => {
  const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
  const TREES = [tree("Dock", "<Plug/>"), tree("MainTree", '<SubTree ID="Step"/>'), tree("Step", "<Drive/>")];
  const TEXT = `<root BTCPP_format="4">${TREES.join("")}</root>`;
  const NODES = `export { Sleep } from ${JSON.stringify(inProject("dist/index.js"))};`;

  test("is drawn whole by render", async () => {
    expect((await withTree(TEXT, "render", "--format", "text")).lines).toEqual([
      "t.xml",
      "├─ SubTree MainTree",
      "│  └─ SubTree Step",
      "│     └─ Drive",
      "└─ SubTree Dock",
      "   └─ Plug",
    ]);
  });

  test("opens in view with a choice, and each tree gets its own plans", async () => {
    const { url } = await view(["t.xml", "--mock", "Plug=F"], folderWith({ "t.xml": TEXT }));
    const page = await (await pageOf(url)).until(({ state }) => state?.mocks);
    expect([page.open.outline.id, page.state.choices]).toEqual(["MainTree", ["MainTree", "Dock"]]);
    page.command({ type: "choose", tree: "Dock" });
    await page.until(({ open, state }) => open.outline.id === "Dock" && state.mocks[0][0] === 1);
    expect([page.state.chosen, page.state.mocks]).toEqual(["Dock", [[1, "F"]]]);
  });

  test("runs nothing with the user's own code until a tree is chosen", async () => {
    const { url } = await view(["t.xml", "--nodes", "n.mjs"], folderWith({ "t.xml": TEXT, "n.mjs": NODES }));
    const page = await (await pageOf(url)).until(({ state }) => state?.stopped);
    expect([page.open.outline.id, page.state.chosen, page.events]).toEqual(["t.xml", undefined, []]);
    page.command({ type: "choose", tree: "Dock" });
    await page.until(({ events }) => events.length > 0);
    expect(page.open.outline.id).toBe("Dock");
  });
});
