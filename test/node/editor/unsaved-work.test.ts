import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEdits } from "../../../src/model/text-edit.ts";
import { editedFolder, openPage } from "../../support/editor.ts";
import { treeFile } from "../../support/view.ts";

const TREE = treeFile("<Sequence>\n<Grasp/>\n<Lift/>\n<Drive/>\n</Sequence>");
/** A server whose clock is an hour late never takes a slow neighbour for one that has ended. */
const PATIENT = { env: { NODE_OPTIONS: "--import=data:text/javascript,Date.now=()=>+new(Date)-36e5" } };

/** The server is in this process, unless the test is to `start` one that it can kill. */
async function withWork({ how = "serve", prepare = (_place) => {} } = {}) {
  const place = editedFolder({ "a.xml": TREE });
  prepare(place);
  const server = await place[how]();
  const page = await openPage(server.url);
  page.replace("a.xml", "Lift", "Raise");
  page.replace("a.xml", "Raise", "Mine");
  await page.settled();
  const folder = join(place.state, "tickwood/drafts");
  const drafts = () => readdirSync(folder).map((name) => join(folder, name));
  return { ...place, server, page, drafts, mine: TREE.replace("Lift", "Mine") };
}

async function lose(server, page) {
  await server.kill();
  await page.until(() => page.link.state === "lost");
}

describe("unsaved work", () => {
  test("survives a reload and a killed server, in a private draft that a save removes", async () => {
    const { page, server, start, drafts, mine, folder, read } = await withWork({ how: "start" });
    const unsaved = { path: "a.xml", text: mine, isUnsaved: true };
    page.link.close();
    const reloaded = await openPage(server.url);
    expect(reloaded.file("a.xml")).toEqual(unsaved);
    reloaded.link.close();
    await server.kill();
    expect([readdirSync(folder), drafts().map((path) => statSync(path).mode & 0o777)]).toEqual([["a.xml"], [0o600]]);
    appendFileSync(drafts()[0], '{"page":"cut off');

    const next = await start();
    const last = await openPage(next.url);
    expect(last.file("a.xml")).toEqual(unsaved);
    await last.link.save();
    expect([read("a.xml"), drafts()]).toEqual([mine, []]);
    expect((await next.kill("SIGINT")).stderr).toContain("Unsaved from last time: a.xml");
  });

  test("remembers what it was based on", async () => {
    const { page, server, serve, write, mine } = await withWork();
    page.link.close();
    await server.kill();
    const disk = TREE.replace("Lift", "Disk");
    write("a.xml", disk);
    const next = await openPage((await serve()).url);
    expect(next.file("a.xml")).toEqual({ path: "a.xml", text: mine, isUnsaved: true, conflict: { disk } });
  });

  test("goes on while the server is away, and the open page finds the next one by itself", async () => {
    const { page, server, serve, read, mine } = await withWork();
    await lose(server, page);
    page.replace("a.xml", "Drive", "Fly");
    await expect(page.link.save()).rejects.toThrow("Your work stays in this page");
    await expect(page.link.ask("findings", "a.xml")).rejects.toMatchObject({ name: "AbortError" });
    expect((await serve(undefined, { port: undefined })).url).toBe(server.url);
    await page.settled();
    await page.link.save();
    expect([read("a.xml"), page.outside]).toEqual([mine.replace("Drive", "Fly"), []]);
  });

  test("from while the server was away is a conflict if the disk has changed that line", async () => {
    const { page, server, write, mine } = await withWork();
    await page.link.save();
    await lose(server, page);
    page.replace("a.xml", "Drive", "Fly");
    write("a.xml", mine.replace("Drive", "Walk"));
    await server.restart();
    await page.settled();
    expect([page.text("a.xml"), page.file("a.xml").conflict.disk]).toEqual(
      ["Fly", "Walk"].map((name) => mine.replace("Drive", name)),
    );
  });

  test("comes back from the page if no draft can be written, and the page is told", async () => {
    const { page, server, mine } = await withWork({
      prepare({ state }) {
        mkdirSync(join(state, "tickwood"));
        writeFileSync(join(state, "tickwood/drafts"), "not a folder");
      },
    });
    page.replace("a.xml", "Drive", "Fly");
    await page.until(() => page.link.notice?.includes("Save before you close this page"));
    await lose(server, page);
    await server.restart();
    await page.settled();
    expect(page.file("a.xml")).toEqual({ path: "a.xml", text: mine.replace("Drive", "Fly"), isUnsaved: true });
  });

  test("is taken over although its server's process ID is in use, and a newer format is left alone", async () => {
    const { page, server, start, drafts, mine } = await withWork();
    page.link.close();
    await server.kill();
    const [reused, newer] = [`${process.pid}.a.jsonl`, "0.b.jsonl"].map((name) => join(drafts()[0], "..", name));
    renameSync(drafts()[0], reused);
    utimesSync(reused, 1000, 1000);
    writeFileSync(newer, readFileSync(reused, "utf8").replace('"version":1', '"version":2').replace("Mine", "Newer"));
    expect((await openPage((await start()).url)).text("a.xml")).toBe(mine);
    expect(drafts()).toEqual([newer, expect.not.stringContaining(reused)]);
  });
});

describe("several at once", () => {
  test("two pages that type into one line at once end up alike, with both edits", async () => {
    const { page, server } = await withWork();
    const other = await openPage(server.url);
    page.replace("a.xml", "<Drive", '<Drive speed="1"');
    other.replace("a.xml", "/>\n</Seq", ' goal="dock"/>\n</Seq');
    for (const each of [page, other, page]) await each.settled();
    expect(other.text("a.xml")).toMatch(/<Drive( speed="1"| goal="dock"){2}\/>/);
    expect(page.file("a.xml")).toEqual(other.file("a.xml"));
    await other.link.save();
    await page.until(() => !page.file("a.xml").isUnsaved);
  });

  test("an edit whose answer was lost is not made again after a save and a restart", async () => {
    const { page, server, serve, read } = await withWork();
    const other = await openPage(server.url);
    await other.link.save();
    await page.settled();
    page.deafen();
    page.replace("a.xml", "<Drive/>", "<Drive/><Once/>");
    await other.until(() => other.text("a.xml").includes("Once"));
    await other.link.save();
    other.link.close();
    await lose(server, page);
    // On another port, so that the file has new work before the page is back.
    const between = await serve();
    const third = await openPage(between.url);
    third.replace("a.xml", "Grasp", "Hold");
    await third.settled();
    await between.kill();
    await server.restart();
    await page.settled();
    await page.link.save();
    expect(read("a.xml")).toBe(other.text("a.xml").replace("Grasp", "Hold"));
  });

  test("a server for one file gets its left-over work from another, unless that has gone on with it", async () => {
    const { start, read } = editedFolder({ "a.xml": TREE, "b.xml": TREE, "c.xml": TREE });
    const [gone, mine] = [await start(), TREE.replace("Lift", "Mine")];
    const before = await openPage(gone.url);
    for (const path of before.link.files.keys()) before.replace(path, "Lift", "Mine");
    await before.settled();
    before.link.close();
    await gone.kill();
    const panel = async (path) => openPage((await start([path], PATIENT)).url);
    const texts = ({ link }) => [...link.files.values()].map(({ text }) => text);

    const a = await panel("a.xml");
    expect(texts(a)).toEqual([mine, mine, mine]);
    a.replace("c.xml", "Mine", "More");
    await a.settled();
    const [b, c] = [await panel("b.xml"), await panel("c.xml")];
    expect([texts(b), texts(c)]).toEqual([
      [TREE, mine, TREE],
      [TREE, TREE, TREE],
    ]);
    await a.until(() => !a.file("b.xml").isUnsaved);
    expect(texts(a)).toEqual([mine, TREE, TREE.replace("Lift", "More")]);
    await b.link.save();
    expect(read("b.xml")).toBe(mine);
  });

  test("two servers keep their own work, and what one saves is a change on disk to the other", async () => {
    const { page, start, mine } = await withWork();
    const other = await openPage((await start([], PATIENT)).url);
    expect(other.text("a.xml")).toBe(TREE);
    other.replace("a.xml", "Lift", "Theirs");
    await other.link.save();
    await page.until(() => page.file("a.xml").conflict);
    expect([page.text("a.xml"), page.file("a.xml").conflict.disk]).toEqual([mine, other.text("a.xml")]);
  });

  test("of two drafts that clash, the second waits until the first is saved", async () => {
    const { page, server, start, serve, mine } = await withWork();
    const second = await start([], PATIENT);
    const other = await openPage(second.url);
    other.replace("a.xml", "Lift", "Theirs");
    await other.settled();
    for (const each of [page, other]) each.link.close();
    await Promise.all([server.kill(), second.kill()]);
    const last = await openPage((await serve()).url);
    expect(last.link.notice).toContain("unsaved changes to a.xml");
    await last.link.save();
    const { text, conflict } = last.file("a.xml");
    expect([[text, conflict.disk].sort(), last.link.notice]).toEqual([[mine, other.text("a.xml")], undefined]);
  });

  const SEEDS = (process.env.SEEDS ?? "1").split(",").map(Number);
  test.each(SEEDS)("two pages, the disk, cuts and restarts lose and double nothing (seed %i)", async (seed) => {
    const paths = ["a.xml", "b.xml"];
    const first = treeFile(`<Sequence>\n${"<Work/>\n".repeat(6)}</Sequence>`);
    const place = editedFolder({ "a.xml": first, "b.xml": first.replaceAll("\n", "\r\n") });
    let server = await place.start();
    const pages = [await openPage(server.url), await openPage(server.url)];
    const written = { "a.xml": [], "b.xml": [] };
    let count = 0;

    /** An edit that adds a word which is nowhere else. */
    function addition(path, text, pick, word = `<!--${++count}-->`) {
      const ends = [...text.matchAll(/\/>|-->/g)].map((found) => found.index + found[0].length);
      written[path].push(word);
      const start = ends[pick % ends.length];
      return [{ start, end: start, text: pick % 3 === 0 ? `\n${word}` : word }];
    }
    /** As a user would: takes over what the disk has, and keeps the result. */
    function endConflicts({ link }) {
      for (const { path, conflict } of link.files.values()) {
        const words = conflict?.disk.match(/<!--\d+-->/g) ?? [];
        for (const word of words.filter((each) => !link.files.get(path).text.includes(each))) {
          link.change([{ path, edits: addition(path, link.files.get(path).text, 1, word) }]);
        }
        if (conflict) link.resolve(path, "mine");
      }
    }
    const moves = {
      type: ({ link, text }, path, pick) => link.change([{ path, edits: addition(path, text(path), pick) }]),
      turn: () => new Promise(setImmediate),
      settle: (page) => page.link.state === "open" && page.settled(),
      save: ({ link }) => link.save().catch(() => {}),
      resolve: endConflicts,
      cut: (page) => page.cut(),
      async loseAnswer(page, path, pick) {
        await page.settled();
        page.deafen();
        moves.type(page, path, pick);
        const other = pages.find((each) => each !== page);
        await other.settled();
        await moves.save(other);
        await server.kill();
        moves.type(other, path, pick);
        server = await server.restart();
      },
      disk(_page, path, pick) {
        place.write("next", applyEdits(place.read(path), addition(path, place.read(path), pick)));
        renameSync(join(place.folder, "next"), join(place.folder, path));
      },
      rejoin: (page) => page.settled(),
      async restart() {
        await server.kill();
        server = await server.restart();
      },
    };
    const weights = { type: 60, turn: 25, settle: 20, save: 8, resolve: 8, disk: 6, cut: 2, rejoin: 4, restart: 1 };
    const move = fc.oneof(
      ...Object.entries({ ...weights, loseAnswer: 1 }).map(([name, weight]) => ({
        arbitrary: fc.constant(name),
        weight,
      })),
    );
    const steps = fc.tuple(move, fc.nat(1), fc.constantFrom(...paths), fc.nat(999));
    for (const [name, who, path, pick] of fc.sample(fc.noBias(steps), { seed, numRuns: 200 })) {
      await moves[name](pages[who], path, pick);
    }

    const isDone = ({ link }) => paths.every((path) => link.files.get(path).text === place.read(path)) && !link.notice;
    for (const path of paths) moves.type(pages[0], path, 1);
    let rounds = 0;
    do {
      expect(rounds++).toBeLessThan(10);
      for (const page of [...pages, ...pages]) await page.settled();
      endConflicts(pages[0]);
      await moves.save(pages[0]);
      await pages[1].settled();
    } while (!pages.every(isDone));
    for (const path of paths) {
      const found = place.read(path).match(/<!--\d+-->/g);
      const times = (words, word) => words.filter((each) => each === word).length;
      // Both pages may have taken a word over from one conflict.
      const doubled = found.filter((word) => times(found, word) > times(written[path], word));
      const lost = written[path].filter((word) => !found.includes(word));
      expect({ lost, doubled }, place.read(path)).toEqual({ lost: [], doubled: [] });
    }
    for (const { outside } of pages)
      for (const { before, edits, after } of outside) expect(applyEdits(before, edits)).toBe(after);
  });
});
