import { expect, test, vi } from "vitest";
import { editedFolder, openPage } from "../../support/editor.ts";
import { treeFile } from "../../support/view.ts";

const MAIN = treeFile('<Sequence>\n<SubTree ID="Fetch"/>\n<AlwaysSuccess/>\n</Sequence>');
const FETCH = treeFile("<AlwaysSuccess/>").replace("Main", "Fetch");

async function editing(files, path = undefined, options = {}) {
  const place = editedFolder(files);
  const { url, editor } = await place.serve(path, options);
  const page = await openPage(url);
  const codes = async (path) => (await page.link.ask("findings", path)).map(({ code }) => code);
  /** Asks again at each change, as the page does. */
  async function untilCodes(path, wanted) {
    for (;;) {
      const changed = page.nextChange();
      if (String(await codes(path).catch(() => "stale")) === String(wanted)) return;
      await changed;
    }
  }
  return { ...place, editor, page, codes, untilCodes };
}

test("answers are about the unsaved texts, with paths from the folder", async () => {
  const { page, codes, read } = await editing({ "main.xml": MAIN, "sub/fetch.xml": FETCH });
  expect(await codes("main.xml")).toEqual([]);
  const at = MAIN.indexOf("Fetch");
  expect(await page.link.ask("definitions", "main.xml", at)).toMatchObject([{ path: "sub/fetch.xml" }]);
  page.link.change(await page.link.ask("rename", "main.xml", at, "Bring"));
  await page.link.save();
  expect([read("main.xml"), read("sub/fetch.xml")]).toEqual(
    [MAIN, FETCH].map((text) => text.replace("Fetch", "Bring")),
  );
  page.replace("sub/fetch.xml", "Bring", "Other");
  expect(await codes("main.xml")).toEqual(["missing-subtree"]);
});

test("a file outside the folder is read and watched, but a rename that needs it is refused", async () => {
  const files = { "in/main.xml": MAIN, "lib/fetch.xml": FETCH };
  const { page, write, untilCodes } = await editing(files, "in", { with: ["lib"] });
  const at = MAIN.indexOf("Fetch");
  expect(await page.link.ask("definitions", "main.xml", at)).toMatchObject([{ path: "../lib/fetch.xml" }]);
  await expect(page.link.ask("rename", "main.xml", at, "Bring")).rejects.toThrow("also change ../lib/fetch.xml");
  await expect(page.link.ask("outline", "../lib/fetch.xml")).rejects.toThrow("not a tree file of this folder");
  write("lib/fetch.xml", FETCH.replace("Fetch", "Other"));
  await untilCodes("main.xml", ["missing-subtree"]);
});

test("a change of the project file takes effect", async () => {
  const { page, write } = await editing({ "fetch.xml": FETCH, "tickwood.json": '{"version": 1}' });
  write("tickwood.json", '{"version": 1, "target": "btcpp-4.6"}');
  await page.until(() => page.link.facts.target === "btcpp-4.6");
});

test("questions that typing has overtaken are dropped, and a rename among them is refused in words", async () => {
  const { page, editor } = await editing({ "main.xml": MAIN, "fetch.xml": FETCH });
  // Two keys, each with its two questions, reach the editor all at once.
  const mails = [];
  const holding = vi.spyOn(editor, "hear").mockImplementation((mail) => {
    if (mails.push(mail) < 6) return;
    holding.mockRestore();
    for (const each of mails) editor.hear(each);
  });
  const asked = [];
  const rename = () => page.link.ask("rename", "main.xml", MAIN.indexOf("Fetch"), "Bring");
  for (let key = 0; key < 2; key++) {
    page.replace("main.xml", "</Sequence>", " </Sequence>");
    asked.push(page.link.ask("findings", "main.xml"), rename());
  }
  const outcomes = await Promise.allSettled(asked);
  const refusals = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? String(outcome.reason) : []));
  expect([...new Set(refusals)].sort()).toEqual(
    ["AbortError", "Error"].map((name) => `${name}: The text changed before this was done. Try again.`),
  );
  expect(outcomes.slice(-2).map(({ status }) => status)).toEqual(["fulfilled", "fulfilled"]);
});

test("a file in an encoding that the target does not read has a finding", async () => {
  const files = {
    "wide.xml": Buffer.from(`\uFEFF${FETCH}`, "utf16le"),
    "latin.xml": Buffer.from(`${FETCH}<!--é-->`, "latin1"),
  };
  const { codes } = await editing(files, undefined, { target: "btcpp-4.6" });
  expect(await codes("wide.xml")).toContain("bad-encoding");
  expect(await codes("latin.xml")).not.toContain("bad-encoding");
});
