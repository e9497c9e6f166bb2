import { basename } from "node:path";
import { markEnd } from "../../observe/btcpp-transitions.ts";
import type { Outline } from "../../observe/outline.ts";
import { Recording } from "../../observe/recording.ts";
import { cannotOpen } from "../files/read-text.ts";
import { bagFiles, storageOf } from "./bag-files.ts";
import { type Goal, NodeFinder, splitIntoGoals } from "./goals.ts";
import { identify } from "./identify.ts";
import { readMcap } from "./mcap.ts";
import { doubtNotes, leftOutNotes, omissionNotes } from "./notes.ts";
import type { OpenRosbagOptions, RosbagRecording } from "./open-rosbag.ts";
import { readSqliteBag } from "./sqlite-bag.ts";
import { transcribe } from "./transcribe.ts";
import { type Change, LOG_TYPE, TreeLog } from "./tree-log.ts";

interface Contents {
  /** By topic. */
  readonly logs: Map<string, TreeLog>;
  readonly troubles: string[];
  /** The trouble after which nothing more was read. */
  end: string | undefined;
}

const MOST_TROUBLES = 3;

async function readLogs(path: string): Promise<Contents> {
  const contents: Contents = { logs: new Map(), troubles: [], end: undefined };
  const { logs, troubles } = contents;
  for (const file of bagFiles(path)) {
    contents.end = undefined;
    const read = storageOf(file) === "sqlite" ? readSqliteBag : readMcap;
    await read(file, {
      type: LOG_TYPE,
      message(data, topic, definition) {
        if (!logs.has(topic)) logs.set(topic, new TreeLog(definition()));
        logs.get(topic)?.add(data);
      },
      trouble(problem, kind) {
        troubles.push(`${file === path ? "The bag" : `The file ${basename(file)}`} ${problem}.`);
        if (kind === "end") contents.end = troubles.at(-1);
        for (const log of logs.values()) log.hasGap = true;
      },
    });
  }
  for (const [topic, { changes }] of logs) if (changes.length === 0) logs.delete(topic);
  return contents;
}

/** The one topic that has goals of the tree. */
function chooseTopic({ logs, troubles }: Contents, finder: NodeFinder, asked: string | undefined): [string, Goal[]] {
  const topics = [...logs.keys()].sort();
  if (topics.length === 0) {
    const advice = "Record /behavior_tree_log, and start before Nav2 gets its goal.";
    throw new Error(`It has no message of the type ${LOG_TYPE}. ${troubles[0] ?? advice}`);
  }
  const wanted = topics.filter((topic) => asked === undefined || topic === asked || topic === `/${asked}`);
  if (wanted.length === 0) throw new Error(`It has Nav2's log on ${topics.join(", ")}, and not on ${asked}.`);
  const all = wanted.map((topic): [string, Goal[]] => [topic, splitIntoGoals(logs.get(topic)?.changes ?? [], finder)]);
  const fitting = all.filter(([, goals]) => goals.some(({ isOfTree }) => isOfTree));
  if (fitting.length === 1) return fitting[0];
  if (fitting.length > 1) {
    throw new Error(`The tree fits ${fitting.map(([topic]) => topic).join(", ")}. Choose one with --topic.`);
  }
  const reasons = all.map(([topic, goals]) => {
    const misfit = goals.find((goal) => goal.misfit !== undefined)?.misfit as Change;
    return `On ${topic}, ${finder.misfit(misfit)}.`;
  });
  throw new Error(`It is the log of another tree. ${reasons.join(" ")} Give the tree file that the robot ran.`);
}

function changesOf(goals: readonly Goal[]): Change[] {
  return goals.flatMap(({ changes, isOfTree }) => (isOfTree ? changes : []));
}

async function read(path: string, outline: Outline, asked: string | undefined): Promise<RosbagRecording> {
  const contents = await readLogs(path);
  const finder = new NodeFinder(outline);
  const [topic, goals] = chooseTopic(contents, finder, asked);
  const changes = changesOf(goals);
  const identities = identify(changes, outline, finder);
  const recording = new Recording(outline, changes[0].micros / 1000);
  const omissions = transcribe(changes, identities.uids, recording);

  const { logs, troubles, end } = contents;
  const damage = end === undefined ? troubles : troubles.slice(0, -1);
  const notes = [
    ...(logs.size > 1 && asked === undefined ? [`Of the bag's logs, only ${topic} fits the tree.`] : []),
    ...damage.slice(0, MOST_TROUBLES),
    ...(damage.length > MOST_TROUBLES ? [`It is damaged in ${damage.length} places in all.`] : []),
    ...leftOutNotes(goals, finder),
    ...doubtNotes(changes, identities, outline),
    ...omissionNotes(changes, { ...omissions, endsRunning: omissions.endsRunning && end === undefined }),
  ];
  if (end !== undefined) markEnd(recording, end.slice(0, -1));
  return Object.assign(recording, { notes });
}

export async function readRosbag(
  path: string,
  outline: Outline,
  { topic }: OpenRosbagOptions = {},
): Promise<RosbagRecording> {
  try {
    return await read(path, outline, topic);
  } catch (cause) {
    throw cannotOpen(path, cause);
  }
}
