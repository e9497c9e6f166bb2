import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { McapIndexedReader, TempBuffer } from "@mcap/core";
import { compress } from "lz4js";
import { describe, expect, test } from "vitest";
import { describeFile, openRecording, openRosbag } from "../../../src/node/index.ts";
import { sketch } from "../../../src/observe/render/sketch.ts";
import { folderWith, inProject, tickwood } from "../../support/cli.ts";
import { Database } from "../../support/native.ts";
import { pageOf } from "../../support/page-client.ts";
import { db3Of, mcapOf } from "../../support/rosbag.ts";
import { treeFile, view } from "../../support/view.ts";

// The logs beside this file are of errand.xml on BehaviorTree.CPP 3.8.7, with the controls of Nav2's Humble release and
// leaves that answer at random. A line is a message. Each change also has its node's true uid, which Humble leaves out.
const beside = (name) => inProject(`test/node/rosbag/${name}`);
const logOf = (name) =>
  readFileSync(beside(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const outlineOfFile = (path) => sketch(describeFile(path), []).outline;
const outlineOf = (body) => outlineOfFile(join(folderWith({ "t.xml": treeFile(body) }), "t.xml"));
const ERRAND = outlineOfFile(beside("errand.xml"));
const GOALS = logOf("four-goals.jsonl");

const openBytes = (bytes, outline = ERRAND, options = {}) =>
  openRosbag(join(folderWith({ "run.mcap": bytes }), "run.mcap"), outline, options);
const open = async (messages, writing = {}, outline = ERRAND, options = {}) =>
  openBytes(await mcapOf(messages, writing), outline, options);

const truth = (messages) => messages.flat().map(([, , uid, from, to]) => `${uid} ${from} ${to}`);
const shown = (recording) => Array.from(recording, ({ type, uid, from, to }) => (uid ? `${uid} ${from} ${to}` : type));

const STATUS = { I: "IDLE", R: "RUNNING", S: "SUCCESS", F: "FAILURE" };
const START = Date.UTC(2026, 0, 2);

/** A message at a second of the run, of changes such as "Drive 2 IR". */
const at = (second, ...changes) =>
  changes.map((change) => {
    const [name, uid, [from, to]] = change.split(" ");
    return [(START + second * 1000) * 1000, name, Number(uid), STATUS[from], STATUS[to]];
  });

const DRIVE = '<Sequence name="Go"><Drive/></Sequence>';
const BEGINS = ["Go 1 IR", "Drive 2 IR"];
const ENDS = ["Drive 2 RS", "Drive 2 SI", "Go 1 RS", "Go 1 SI"];

/** A valid zstd frame whose one block is stored as it is. */
function zstdFrame(bytes) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
  head.writeUint32LE(bytes.length, 5);
  head.writeUintLE((bytes.length << 3) | 1, 9, 3);
  return Buffer.concat([head, bytes]);
}

const chunksIn = (compression, pack) => ({
  chunkSize: 2000,
  compressChunk: (bytes) => ({ compression, compressedData: pack(bytes) }),
});

describe("the events of a rosbag", () => {
  test.each([
    ["with uids", {}],
    ["with names only", { hasUids: false }],
    ["with uids and no definition", { hasDefinition: false }],
    ["with names only and no definition", { hasUids: false, hasDefinition: false }],
    ["in lz4 chunks", chunksIn("lz4", compress)],
    ["in zstd chunks", chunksIn("zstd", zstdFrame)],
    ["in zstd messages", { pack: zstdFrame }],
    ["with no chunks", { useChunks: false }],
    ["with no index of chunks", { useChunkIndex: false, chunkSize: 2000 }],
    ["with no index of messages", { useMessageIndex: false, chunkSize: 2000 }],
  ])("are Nav2's own, %s", async (_, writing) => {
    const recording = await open(
      GOALS.flatMap((message) => [new Uint8Array(50), message]),
      writing,
    );
    expect(shown(recording)).toEqual(truth(GOALS));
    expect([recording.notes, recording.cutOff]).toEqual([[], false]);
  });

  test("are told apart after a cancel, which leaves Humble's root RUNNING", async () => {
    const messages = logOf("cancels.jsonl");
    const recording = await open(messages, { hasUids: false });
    expect([shown(recording), recording.notes]).toEqual([truth(messages), []]);
  });

  test("show that root as halted, and as started with the next goal", async () => {
    const messages = [at(0, ...BEGINS), [...at(1, "Drive 2 RI"), ...at(5, "Drive 2 IR")], at(6, ...ENDS)];
    const recording = await open(messages, { hasUids: false }, outlineOf(DRIVE));
    const ofRoot = [...recording].filter(({ uid }) => uid === 1).map(({ time, to }) => `${time} ${to}`);
    expect(ofRoot).toEqual(["0 RUNNING", "1000 IDLE", "5000 RUNNING", "6000 SUCCESS", "6000 IDLE"]);
  });

  test("have the robot's wall clock, not the bag's", async () => {
    const recording = await open([at(0, ...BEGINS), at(2.5, ...ENDS)], {}, outlineOf(DRIVE));
    expect([recording.startedAt, recording.at(2).time]).toEqual([START, 2500]);
  });

  test("come from a folder's files in the order of their numbers", async () => {
    const size = Math.ceil(GOALS.length / 12);
    const parts = Array.from({ length: 12 }, (_, index) => GOALS.slice(index * size, (index + 1) * size));
    const files = await Promise.all(parts.map(async (part, index) => [`run_${index}.mcap`, await mcapOf(part)]));
    expect(shown(await openRosbag(folderWith(Object.fromEntries(files)), ERRAND))).toEqual(truth(GOALS));
  });

  test("are found through the index, in a file of gigabytes that is never read", async () => {
    const path = join(folderWith({}), "big.mcap");
    const file = openSync(path, "w");
    const filler = new Uint8Array(1);
    let position = 0;
    // Before each chunk of scans is a hole in the file, and the chunk would not decompress.
    const writable = {
      position: () => BigInt(position),
      async write(bytes) {
        position += writeSync(file, bytes, 0, bytes.length, position);
      },
    };
    const compressChunk = (bytes) => {
      const isScan = bytes.length > 50_000;
      if (isScan) position += 2 ** 31;
      return isScan ? { compression: "lz4", compressedData: filler } : { compression: "", compressedData: bytes };
    };
    const scan = new Uint8Array(50_000);
    await mcapOf([scan, scan, at(0, ...BEGINS), scan, at(1, ...ENDS)], { writable, compressChunk, chunkSize: 1 });
    closeSync(file);
    const recording = await openRosbag(path, outlineOf(DRIVE));
    expect([recording.length, recording.notes]).toEqual([6, []]);
  });
});

describe("what a rosbag leaves open is said", () => {
  test("namesakes that no rule tells apart", async () => {
    const outline = outlineOf('<Pick name="Go">\n<Drive/>\n<Drive/>\n</Pick>');
    const { notes } = await open([at(0, ...BEGINS), at(1, ...ENDS)], { hasUids: false }, outline);
    expect(notes).toEqual([
      expect.stringMatching(/which "Drive" changed \(3 times.*line 4.*may be node 3 \(Drive, line 5/),
    ]);
  });

  test("a tree file with the right names in another order", async () => {
    const messages = [at(0, "Go 1 IR", "Look 2 IS", "Drive 3 IR")];
    const { notes } = await open(
      messages,
      { hasUids: false },
      outlineOf('<Sequence name="Go"><Drive/><Look/></Sequence>'),
    );
    expect(notes[0]).toMatch(/structure does not allow.*Check that this is the tree file/);
  });

  test.each([true, false])("any missing message that changed a status for good, with uids: %s", async (hasUids) => {
    const ending = truth(GOALS.slice(-2));
    for (const [lost, message] of GOALS.slice(0, 30).entries()) {
      const lastOf = (uid) => message.findLast((change) => change[2] === uid);
      const firstOf = (uid) => message.find((change) => change[2] === uid);
      if (message.every(([, , uid]) => firstOf(uid)[3] === lastOf(uid)[4])) continue;
      const recording = await open(GOALS.toSpliced(lost, 1), { hasUids });
      expect(recording.notes.join()).toMatch(lost === 0 ? "begins in the middle" : "Changes are missing");
      expect(shown(recording)).toContain("loss");
      expect(shown(recording).slice(-ending.length)).toEqual(ending);
    }
  });

  test("a goal that was under way when the bag began, and has no end in it", async () => {
    const recording = await open([at(0, "Drive 2 RS")], {}, outlineOf(DRIVE));
    expect(shown(recording)).toEqual(["loss", "1 IDLE RUNNING", "2 IDLE RUNNING", "2 RUNNING SUCCESS"]);
    expect(recording.notes).toEqual([expect.stringContaining("middle"), expect.stringContaining("no end")]);
  });

  test("the goal of another navigator, after which the end of the first goal arrives", async () => {
    const other = [at(2, "Go 1 IR", "Dock 2 IR"), at(3, "Dock 2 RS")];
    const ours = [at(0, ...BEGINS), [...at(1, ...ENDS), ...at(4, ...BEGINS)], at(5, ...ENDS)];
    const recording = await open([ours[0], ...other, ...ours.slice(1)], {}, outlineOf(DRIVE));
    expect([shown(recording), recording.at(2).time]).toEqual([truth(ours), 1000]);
    expect(recording.notes).toEqual([expect.stringMatching(/another tree.*00:00:02.*"Dock" in the bag and "Drive"/)]);
  });

  test("a log without resets", async () => {
    const whole = [at(0, ...BEGINS), at(1, ...ENDS), at(2, ...BEGINS), at(3, ...ENDS.slice(0, -1))];
    const recording = await open(
      whole.map((message) => message.filter((change) => change[4] !== "IDLE")),
      {},
      outlineOf(DRIVE),
    );
    expect([shown(recording), recording.notes]).toEqual([truth(whole), [expect.stringContaining("no resets")]]);
  });

  test("a clock that was set back", async () => {
    const recording = await open([at(9, ...BEGINS), at(1, ...ENDS)], {}, outlineOf(DRIVE));
    expect([recording.at(5).time, recording.notes]).toEqual([0, [expect.stringContaining("set back")]]);
  });
});

describe("a rosbag of several robots", () => {
  const [one, two] = ["/one/behavior_tree_log", "/two/behavior_tree_log"];
  const robots = [
    { topic: one, changes: at(0, ...BEGINS) },
    { topic: two, changes: at(7, ...BEGINS) },
  ];

  test("needs a topic if the tree fits more than one", async () => {
    const outline = outlineOf(DRIVE);
    await expect(open(robots, {}, outline)).rejects.toThrow(`fits ${one}, ${two}. Choose one with --topic`);
    await expect(open(robots, {}, outline, { topic: "/three" })).rejects.toThrow(
      `on ${one}, ${two}, and not on /three`,
    );
    expect((await open(robots, {}, outline, { topic: two })).startedAt).toBe(START + 7000);
  });

  test("gives the one that fits, and says which", async () => {
    const recording = await open([...robots, ...GOALS]);
    expect([shown(recording), recording.notes]).toEqual([
      truth(GOALS),
      [expect.stringContaining("only /behavior_tree_log")],
    ]);
  });
});

describe("a rosbag that is not whole", () => {
  test.each([
    ["one chunk", {}],
    ["lz4 chunks", chunksIn("lz4", compress)],
    ["no chunks", { useChunks: false }],
  ])("gives what is before any cut, in %s", async (_, writing) => {
    const bytes = await mcapOf(GOALS, writing);
    let before = 0;
    for (const share of [0.2, 0.37, 0.55, 0.7]) {
      const recording = await openBytes(bytes.subarray(0, Math.floor(bytes.length * share)));
      expect(recording.length).toBeGreaterThan(before);
      expect(shown(recording)).toEqual(truth(GOALS).slice(0, recording.length));
      expect(recording.cutOff).toBe(true);
      expect(recording.ending).toMatch(
        /^The bag is cut off at byte \d+\. Its last event is [\d.]+ s after its start, at 20/,
      );
      before = recording.length;
    }
  });

  test("goes on after a damaged chunk", async () => {
    const bytes = await mcapOf(GOALS, { chunkSize: 2000 });
    const { chunkStartOffset } = (await McapIndexedReader.Initialize({ readable: new TempBuffer(bytes) }))
      .chunkIndexes[2];
    bytes[Number(chunkStartOffset) + 200] ^= 1;
    const recording = await openBytes(bytes);
    expect(recording.notes[0]).toContain(`damaged in the record at byte ${chunkStartOffset}`);
    expect(shown(recording)).toContain("loss");
    expect(shown(recording).slice(-20)).toEqual(truth(GOALS).slice(-20));
  });
});

describe("what is refused", () => {
  test("a wrong tree file", async () => {
    await expect(open(GOALS, {}, outlineOf(DRIVE))).rejects.toThrow(
      /another tree.*node 1 is "Errand" in the bag and "Go"/,
    );
    await expect(open(GOALS, { hasUids: false }, outlineOf(DRIVE))).rejects.toThrow('the tree has no node "Errand"');
  });

  test("a bag without the log", async () => {
    await expect(open([new Uint8Array(8)])).rejects.toThrow("no message of the type nav2_msgs/msg/BehaviorTreeLog");
  });

  test.each([
    [{ "run_0.db3": "" }, "is cut off at byte 0"],
    [{ "run_0.db3.zstd": "" }, "zstd -d"],
    [{ "run_0.mcap.zstd": "" }, "zstd -d"],
    [{ "metadata.yaml": "" }, "no .mcap file"],
  ])("a folder with %j", async (files, message) => {
    await expect(openRosbag(folderWith(files), ERRAND)).rejects.toThrow(message);
  });
});

test.each([false, true])("a bag with no definition loses only its damaged message (uids: %s)", async (hasUids) => {
  let count = 0;
  const pack = (bytes) => (++count === 3 ? bytes.subarray(0, 20) : bytes);
  const recording = await open(GOALS, { hasUids, pack, hasDefinition: false, useChunks: false });
  expect(recording.notes.filter((note) => note.includes("damaged"))).toHaveLength(1);
  expect(shown(recording).slice(-50)).toEqual(truth(GOALS).slice(-50));
});

describe.skipIf(!Database)("a bag in SQLite", () => {
  const openFolder = (files) => openRosbag(folderWith(files), ERRAND);

  test.each([{}, { hasUids: true }, { pack: zstdFrame }])("written with %j has every change", async (writing) => {
    const messages = GOALS.flatMap((message) => [message, new Uint8Array(100)]);
    const files = {
      "run_2.db3": db3Of(messages.slice(0, 40), writing),
      "run_10.db3": db3Of(messages.slice(40), writing),
    };
    expect(shown(await openFolder(files))).toEqual(truth(GOALS));
  });

  test("that is cut off opens as far as it goes", async () => {
    const bytes = db3Of(GOALS);
    const recording = await openFolder({ "run_0.db3": bytes.subarray(0, bytes.length - 4096) });
    expect(recording.ending).toContain("run_0.db3 is cut off or damaged");
    expect(recording.length).toBeGreaterThan(100);
    expect(shown(recording)).toEqual(truth(GOALS).slice(0, recording.length));
  });

  test("is told from a tree's log, although both are a .db3", async () => {
    const folder = folderWith({ "run_0.db3": db3Of(GOALS) });
    const words = ["replay", "run_0.db3", "--tree-file", beside("errand.xml"), "--nav2", "humble"];
    expect((await tickwood(words, folder)).stdout).toContain("SAME");
    expect(() => openRecording(join(folder, "run_0.db3"))).toThrow("Open it with openRosbag");
  });
});

test.each([
  ["has resets", ["Drive 2 RS", "Drive 2 SI", "Go 1 RI", "Go 1 IS", "Go 1 SI"]],
  ["has no resets", ["Drive 2 RS", "Go 1 IS"]],
])("a control that resets itself before its result is not halted, in a log that %s", async (_, ends) => {
  const recording = await open([at(0, ...BEGINS), at(1, ...ends)], {}, outlineOf(DRIVE));
  expect(shown(recording).slice(0, 5)).toEqual(truth([at(0, ...BEGINS, ...ENDS)]).slice(0, 5));
});

describe("tickwood view", () => {
  test("shows a bag on its tree file", async () => {
    const folder = folderWith({
      "bag/run_0.mcap": await mcapOf(GOALS, { hasUids: false, ...chunksIn("lz4", compress) }),
    });
    const page = await pageOf((await view(["bag", "--tree-file", beside("errand.xml")], folder)).url);
    await page.until(({ events }) => events.some(({ uid }) => uid === 21));
    expect(page.open.outline.nodes).toHaveLength(22);
  });

  test("asks for the tree file", async () => {
    const { code, stderr } = await tickwood(
      ["view", "run.mcap", "--port", "0"],
      folderWith({ "run.mcap": await mcapOf(GOALS) }),
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining("--tree-file FILE")]);
  });
});
