import { join } from "node:path";
import { openRecording, recordToFile } from "tickwood/node";
import { describe, expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { folderWith } from "../../support/cli.ts";
import { Database } from "../../support/native.ts";
import { rig } from "../../support/rig.ts";

const PENDING = "CREATE TABLE Pending (session_id, origin, transitions); INSERT INTO Pending VALUES";

/** Opens the log of one tick of a condition, after `sql` has changed it. */
async function openAfter(sql) {
  const path = join(folderWith({}), "run.db3");
  const { tree, tick } = rig('<Cond plan="S"/>');
  const logger = recordToFile(tree, path);
  tick();
  await logger.close();
  new Database(path).exec(sql).close();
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

  test.each([
    ["ALTER TABLE Transitions DROP state", "tables are not those of a tree's log (no such column: state)"],
    ["ALTER TABLE Definitions DROP xml_tree", "tables are not those"],
    ["UPDATE Transitions SET state = 'length'", "is damaged"],
    ["UPDATE Transitions SET node_uid = 1.5", "is damaged"],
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
