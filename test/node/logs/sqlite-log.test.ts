import { truncateSync } from "node:fs";
import { join } from "node:path";
import { openRecording, recordToFile } from "tickwood/node";
import { describe, expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { folderWith } from "../../support/cli.ts";
import { Database } from "../../support/native.ts";
import { rig } from "../../support/rig.ts";

const PENDING = "CREATE TABLE Pending (session_id, origin, transitions); INSERT INTO Pending VALUES";

/** Opens the log of one tick of a condition, after `sql` has changed it, and it is cut to `length`. */
async function openAfter(sql, length = undefined) {
  const path = join(folderWith({}), "run.db3");
  const { tree, tick } = rig('<Cond plan="S"/>');
  const logger = recordToFile(tree, path);
  tick();
  await logger.close();
  new Database(path).exec(sql).close();
  if (length !== undefined) truncateSync(path, length);
  return openRecording(path);
}

const statuses = (recording) => Array.from(recording, ({ to }) => to);

describe.skipIf(!Database)("a SQLite log", () => {
  test("opens with the tables of BehaviorTree.CPP 4.5", async () => {
    const opened = await openAfter(`DROP TABLE Nodes; ALTER TABLE Transitions DROP extra_data;
      ALTER TABLE Transitions RENAME node_uid TO uid`);
    expect([statuses(opened), opened.cutOff]).toEqual([["SUCCESS", "IDLE"], false]);
  });

  test("that was killed also has the transitions that were not yet rows", async () => {
    const opened = await openAfter(`${PENDING} (1, 0, x'000000000000010003000000000000010000')`);
    expect([statuses(opened), opened.cutOff]).toEqual([["SUCCESS", "IDLE", "FAILURE", "IDLE"], true]);
  });

  test.each(["state = 'length'", "node_uid = 1.5"])("gives the rows before one with %s", async (damage) => {
    const opened = await openAfter(`UPDATE Transitions SET ${damage} WHERE state = 0`);
    expect([statuses(opened), opened.cutOff]).toEqual([["SUCCESS"], true]);
    expect(opened.ending).toMatch(/^The log is damaged in its row with the timestamp \d+\. Its last event/);
  });

  test.each([40_000, 40_960, 100_001])("that was copied up to byte %i gives the rows before that", async (length) => {
    const rows = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
      INSERT INTO Transitions SELECT 4000000000000000 + i, 1, 1, 0, i % 2 * 2, '' FROM n`;
    const opened = await openAfter(rows, length);
    expect(opened.length).toBeGreaterThan(length / 100);
    expect(statuses(opened)).toEqual(Array.from(opened, (_, index) => (index % 2 ? "IDLE" : "SUCCESS")));
    expect(opened.ending).toContain(`cut off or damaged after ${opened.length} transitions`);
  });

  test("whose rows count from boot starts at its date", async () => {
    const opened = await openAfter(`UPDATE Transitions SET timestamp = 5000 + (state = 0) * 2000;
      UPDATE Definitions SET date = '2026-01-02 03:04:05'`);
    expect([opened.startedAt, opened.at(1).time]).toEqual([new Date(2026, 0, 2, 3, 4, 5).getTime(), 2]);
  });

  test.each([
    ["ALTER TABLE Transitions DROP state", "tables are not those of a tree's log (no such column: state)"],
    ["ALTER TABLE Definitions DROP xml_tree", "tables are not those"],
    ["UPDATE Transitions SET timestamp = timestamp * 1000", "is damaged"],
    ["UPDATE Definitions SET xml_tree = 5", "its tree"],
    [`${PENDING} (1, 0, 'text')`, "is damaged"],
    ["DELETE FROM Definitions", "it is empty"],
  ])("is refused after %s", async (sql, message) => {
    await expect(openAfter(sql)).rejects.toThrow(message);
  });
});

test("either major release of better-sqlite3 may be installed", () => {
  expect(manifest.peerDependencies["better-sqlite3"].split(" || ")).toEqual(["^12.0.0", "^13.0.0"]);
});
