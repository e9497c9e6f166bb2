import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyEdits } from "../../../src/model/text-edit.ts";
import { UsageError } from "../../../src/node/setup/usage-error.ts";
import { editedFolder, openPage } from "../../support/editor.ts";
import { treeFile } from "../../support/view.ts";

const TREE = treeFile("<Sequence>\n<Grasp/>\n<Lift/>\n<Drive/>\n</Sequence>");

async function editing(files, path = undefined) {
  const place = editedFolder(files);
  const server = await place.serve(path);
  return { ...place, server, page: await openPage(server.url) };
}

describe("saving", () => {
  test("an edit is in the page at once, and on disk after a save", async () => {
    const { page, read, folder } = await editing({ "a.xml": TREE, "sub/b.xml": TREE, "package.xml": "<package/>" });
    expect([...page.link.files.keys()]).toEqual(["a.xml", "sub/b.xml"]);
    page.replace("a.xml", "Lift", "Raise");
    expect(page.file("a.xml")).toEqual({ path: "a.xml", text: TREE.replace("Lift", "Raise"), isUnsaved: true });
    await page.settled();
    expect(read("a.xml")).toBe(TREE);
    await page.link.save();
    expect(read("a.xml")).toBe(TREE.replace("Lift", "Raise"));
    expect(page.file("a.xml").isUnsaved).toBe(false);
    expect(readdirSync(folder)).toEqual(["a.xml", "package.xml", "sub"]);
  });

  test("every byte outside the edit stays, whatever the encoding and the line ends", async () => {
    const forms = {
      "mark.xml": (text) => Buffer.from(`\uFEFF${text}`),
      "crlf.xml": (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
      "cr.xml": (text) => Buffer.from(text.replaceAll("\n", "\r")),
      "le.xml": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
      "be.xml": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
      "latin.xml": (text) => Buffer.from(`${text}<!-- \x80\x9d -->`, "latin1"),
    };
    const text = `<!-- Größe -->\n${TREE}`;
    const { page, folder } = await editing(
      Object.fromEntries(Object.entries(forms).map(([name, form]) => [name, form(text)])),
    );
    for (const name of Object.keys(forms)) {
      expect(page.text(name)).toMatch(/^<!-- Größe/);
      page.replace(name, "Lift", "Hébe");
    }
    await page.link.save();
    for (const [name, form] of Object.entries(forms)) {
      expect(readFileSync(join(folder, name))).toEqual(form(text.replace("Lift", "Hébe")));
    }
    page.replace("latin.xml", "Drive", "走");
    await expect(page.link.save()).rejects.toThrow('it is in Latin-1, which has no "走". Remove it from line 7.');
  });

  test("the mode and a link stay; a read-only file gives a message, and the other files are saved", async () => {
    const place = editedFolder({ ".store/real.xml": TREE, "locked.xml": TREE });
    const at = (path) => join(place.folder, path);
    symlinkSync(".store/real.xml", at("link.xml"));
    chmodSync(at("link.xml"), 0o660);
    chmodSync(at("locked.xml"), 0o444);
    const page = await openPage((await place.serve()).url);
    expect([...page.link.files.keys()]).toEqual([".store/real.xml", "locked.xml"]);
    for (const path of page.link.files.keys()) page.replace(path, "Lift", "Raise");
    await expect(page.link.save()).rejects.toThrow(/Cannot write .*locked.xml: permission denied/);
    expect(place.read(".store/real.xml")).toContain("Raise");
    expect([lstatSync(at("link.xml")).isSymbolicLink(), statSync(at("link.xml")).mode & 0o777]).toEqual([true, 0o660]);
    expect([place.read("locked.xml"), page.file("locked.xml").isUnsaved]).toEqual([TREE, true]);
    chmodSync(at("locked.xml"), 0o644);
    await page.link.save();
    expect(place.read("locked.xml")).toContain("Raise");
  });

  test("a file at the limit gets through, and one past it is not written", async () => {
    const { page, folder } = await editing({ "a.xml": TREE });
    const filling = `<!--${'"'.repeat(32 * 1024 * 1024 - TREE.length - 7)}-->`;
    page.replace("a.xml", "<Lift/>", `<Lift/>${filling}`);
    await page.link.save();
    expect(statSync(join(folder, "a.xml")).size).toBe(32 * 1024 * 1024);
    page.replace("a.xml", "Lift", "Raise");
    await expect(page.link.save()).rejects.toThrow("larger than the limit of 32 MB");
  }, 300_000);
});

describe("a change on disk", () => {
  test("is taken in while there is no unsaved work: written, renamed over, made and deleted", async () => {
    const { page, write, folder } = await editing({ "a.xml": TREE });
    write("a.xml", TREE.replace("Lift", "Raise"));
    await page.until(() => page.text("a.xml").includes("Raise"));
    write("next", TREE);
    renameSync(join(folder, "next"), join(folder, "a.xml"));
    await page.until(() => page.text("a.xml") === TREE);
    for (const { before, edits, after } of page.outside) expect(applyEdits(before, edits)).toBe(after);
    expect(page.outside.at(-1).edits).toEqual([
      { start: TREE.indexOf("Lift"), end: TREE.indexOf("Lift") + 5, text: "Lift" },
    ]);
    mkdirSync(join(folder, "more"));
    write("more/b.xml", TREE);
    rmSync(join(folder, "a.xml"));
    await page.until(() => [...page.link.files.keys()].join() === "more/b.xml");
  });

  test("in other lines is merged, even if only the save finds it", async () => {
    const { page, write, read } = await editing({ "a.xml": TREE });
    page.replace("a.xml", "Grasp", "Hold");
    await page.settled();
    write("a.xml", TREE.replace("Drive", "Fly"));
    await page.link.save();
    expect(read("a.xml")).toBe(TREE.replace("Grasp", "Hold").replace("Drive", "Fly"));
    expect(page.text("a.xml")).toBe(read("a.xml"));
  });

  test("in the same line is a conflict, and mine replaces only the version that was shown", async () => {
    const { page, write, read, folder } = await editing({ "a.xml": TREE });
    const [mine, first, second] = ["Mine", "Disk", "Desk"].map((name) => TREE.replace("Lift", name));
    function writeUnnoticed(text) {
      write("a.xml", text);
      utimesSync(join(folder, "a.xml"), 1000, 1000);
    }
    page.replace("a.xml", "Lift", "Mine");
    await page.settled();
    writeUnnoticed(first);
    await page.link.save().catch(() => {});
    expect(page.file("a.xml")).toEqual({ path: "a.xml", text: mine, isUnsaved: true, conflict: { disk: first } });
    await page.link.save();
    expect(read("a.xml")).toBe(first);

    writeUnnoticed(second);
    page.link.resolve("a.xml", "mine");
    await page.link.save().catch(() => {});
    expect([read("a.xml"), page.file("a.xml").conflict]).toEqual([second, { disk: second }]);
    page.link.resolve("a.xml", "mine");
    expect(page.file("a.xml").conflict).toBeUndefined();
    await page.link.save();
    expect(read("a.xml")).toBe(mine);
  });

  test("the disk's version ends a conflict, or drops plain unsaved work, as an outside edit", async () => {
    const { page, write } = await editing({ "a.xml": TREE });
    const disk = TREE.replace("Lift", "Disk");
    page.replace("a.xml", "Lift", "Mine");
    write("a.xml", disk);
    await page.until(() => page.file("a.xml").conflict?.disk === disk);
    for (const dropped of ["Mine", "Again"]) {
      page.link.resolve("a.xml", "disk");
      expect(page.file("a.xml")).toEqual({ path: "a.xml", text: disk, isUnsaved: false });
      expect(page.outside.at(-1).before).toContain(dropped);
      await page.settled();
      expect(page.file("a.xml")).toEqual({ path: "a.xml", text: disk, isUnsaved: false });
      page.replace("a.xml", "Disk", "Again");
    }
  });

  test("a deletion under unsaved work is a conflict: mine makes the file again, and the disk's lets it go", async () => {
    const { page, read, folder } = await editing({ "a.xml": `\uFEFF${TREE}`, "b.xml": TREE });
    for (const path of ["a.xml", "b.xml"]) {
      page.replace(path, "Lift", "Mine");
      rmSync(join(folder, path));
      await page.until(() => page.file(path).conflict);
      expect(page.file(path).conflict.disk).toBeUndefined();
    }
    page.link.resolve("a.xml", "mine");
    page.link.resolve("b.xml", "disk");
    await page.link.save();
    expect(read("a.xml")).toBe(`\uFEFF${TREE.replace("Lift", "Mine")}`);
    expect([existsSync(join(folder, "b.xml")), page.file("b.xml")]).toEqual([false, undefined]);
  });
});

describe("what is written", () => {
  test("a file that does not exist is wanted, and made in a new folder too", async () => {
    const { page, read } = await editing({}, "new.xml");
    expect([page.link.facts.wanted, page.link.facts.target, page.link.files.size]).toEqual(["new.xml", "tickwood", 0]);
    await page.link.create("new.xml", TREE);
    await page.link.create("more/b.xml", TREE);
    expect([read("new.xml"), read("more/b.xml")]).toEqual([TREE, TREE]);
    expect(page.file("more/b.xml")).toEqual({ path: "more/b.xml", text: TREE, isUnsaved: false });
  });

  test("only tree files, and only within the folder", async () => {
    const other = "<package/>";
    const place = editedFolder({ "in/a.xml": TREE, "in/package.xml": other, "in/notes.txt": "", "out/b.xml": TREE });
    const at = (path) => join(place.folder, path);
    const links = { away: "../out", "b.xml": "../out/b.xml", "void.xml": "../out/c.xml", "notes.xml": "notes.txt" };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, at(`in/${name}`));
    const page = await openPage((await place.serve("in")).url);
    expect([...page.link.files.keys()]).toEqual(["a.xml"]);
    const paths = ["../c.xml", at("out/c.xml"), "x/../../c.xml", "away/c.xml", "away/new/c.xml", "c.sh", "a.xml"];
    for (const path of [...paths, "package.xml", "b.xml", "void.xml", "notes.xml"]) {
      await expect(page.link.create(path, TREE), path).rejects.toThrow(/Cannot|exists already/);
    }
    await expect(page.link.create("c.xml", other)).rejects.toThrow("not a tree file");

    page.replace("a.xml", TREE, other);
    await expect(page.link.save()).rejects.toThrow("the text is not a tree file");
    page.replace("a.xml", other, `${TREE}\n`);
    place.write("in/a.xml", "<launch/>");
    await page.until(() => page.file("a.xml").conflict?.disk === "<launch/>");
    page.link.resolve("a.xml", "mine");
    await expect(page.link.save()).rejects.toThrow("the file on disk is not a tree file");
    expect([readdirSync(place.folder), readdirSync(at("out"))]).toEqual([["in", "out"], ["b.xml"]]);
    expect(["in/a.xml", "in/package.xml", "in/notes.txt"].map(place.read)).toEqual(["<launch/>", other, ""]);
  });

  test.each([
    [[], ["other/c.xml", "trees/a.xml", "trees/deep/b.xml"]],
    [["trees/deep/b.xml"], ["other/c.xml", "trees/a.xml", "trees/deep/b.xml"]],
    [["trees/deep"], ["b.xml"]],
    [["other/c.xml"], ["c.xml"]],
  ])("in a project, %j opens %j", async (words, paths) => {
    const files = { "trees/a.xml": TREE, "trees/deep/b.xml": TREE, "other/c.xml": TREE };
    const { page } = await editing(
      { ...files, "tickwood.json": '{"version": 1, "trees": ["trees"], "target": "btcpp-4.6"}' },
      words[0],
    );
    expect([[...page.link.files.keys()], page.link.facts.target]).toEqual([paths, "btcpp-4.6"]);
  });

  test.each([
    ["package.xml", "package.xml is not a tree file"],
    ["patrol", "To begin a new file, give patrol.xml."],
    ["nowhere/a.xml", "There is no folder nowhere."],
  ])("%s is refused as wrong usage", async (path, message) => {
    const error = await editedFolder({ "package.xml": "<package/>" })
      .serve(path)
      .catch((thrown) => thrown);
    expect([error instanceof UsageError, error.message]).toEqual([true, expect.stringContaining(message)]);
  });
});
