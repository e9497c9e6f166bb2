// The thread on which `tickwood edit` does what `view` or `verify` would do, with the unsaved texts.

import { workerData } from "node:worker_threads";
import type { Located } from "../../model/description.ts";
import { formatDiagnostic } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { messageOf } from "../../model/text.ts";
import { formatRecording } from "../../observe/recording-format.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { Feed } from "../../viewer-link/feed.ts";
import { obey } from "../../viewer-link/feeds.ts";
import { Workspace } from "../files/workspace.ts";
import { editorMessage } from "../language/editor-message.ts";
import { loadBlueprint, type OpenWorkspace } from "../loading/load.ts";
import { prepareRehearsal } from "../loading/prepare-rehearsal.ts";
import { type Project, readProject } from "../project/project.ts";
import { settingsOf } from "../project/settings.ts";
import { prepareCheck } from "../setup/check-options.ts";
import type { Setup } from "../setup/reading-options.ts";
import { Rehearsal } from "../viewer/rehearsal.ts";
import { Mailbox } from "../workers/mailbox.ts";
import type { FromTrial, ToTrial, Trial, Verdict } from "./trial-messages.ts";

const PERIOD_MS = 100;

const trial: Trial = workerData;
const texts = new Map(trial.texts);
const post = (message: FromTrial) => trial.end.port.postMessage(message);
const reword = (message: string) => editorMessage(message, trial.folder);

function withTexts(workspace: Workspace): Workspace {
  for (const [file, text] of texts) workspace.setText(file, text);
  return workspace;
}

/** Only plain data gets from one thread to another. */
function revive(setup: Trial["setup"], project: Project | undefined): Setup {
  const placed = <Part extends Located>(part: Part): Part =>
    part.file ? { ...part, file: new SourceFile(part.file.name, part.file.text) } : part;
  const models = setup.code?.models.map((model) => placed({ ...model, ports: model.ports.map(placed) })) ?? [];
  const isExcluded = project && settingsOf(project).isExcluded;
  return { ...setup, isExcluded, tree: trial.tree, code: setup.code && { ...setup.code, models } };
}

async function run(
  setup: Setup,
  project: Project | undefined,
  { name, revision }: NonNullable<Trial["feed"]>,
): Promise<void> {
  const open: OpenWorkspace = (reading) => withTexts(new Workspace(reading));
  const options = await prepareRehearsal(trial.file, { ...setup, mock: {} }, open, project);
  const mailbox = new Mailbox<ToTrial>(trial.end, (mail) => {
    if (mail.type === "deserted") feed.onDeserted?.();
    else if (mail.type === "command") {
      post({ type: "answer", page: mail.page, refusal: obey(feed, mail.revision, mail.command) });
    } else {
      for (const [file, text] of mail.texts) texts.set(file, text);
      rehearsal.reload();
    }
  });
  const feed: Feed = new Feed(
    name,
    { kind: "file", allowed: [] },
    { post, nextRevision: () => ++revision, serve: () => mailbox.serve(), wait: (isOver) => mailbox.wait(isOver) },
  );
  const rehearsal = new Rehearsal(feed, { ...options, reword, periodMs: PERIOD_MS });
  post({ type: "ready", verdicts: [] });
  await rehearsal.run(new AbortController().signal);
}

async function verify(options: Setup, project: Project | undefined): Promise<void> {
  const { verifyAsStated } = await import("../verifying/verify-tree.ts");
  const { workspace, checking } = await prepareCheck(options);
  const { blueprint } = await loadBlueprint(trial.file, options, new StandIns(), { shared: withTexts(workspace) });
  const grounds = { project, options, loading: options, workspace, checking };
  const { result, problems } = verifyAsStated(trial.file, blueprint, grounds);
  const verdicts = result.properties.map(({ name, verdict, reasons }): Verdict => {
    const violations = result.violations.filter(({ property }) => property === name);
    const shown = violations.find(({ counterexample }) => counterexample?.ticks.length)?.counterexample;
    const said = [...violations.map(({ message }) => message), ...violations.flatMap(({ advice }) => advice)];
    const recording = shown && formatRecording(shown.recording);
    return { property: name, verdict, reasons: [...new Set([...said, ...reasons])].map(reword), recording };
  });
  const reasons = problems.map(formatDiagnostic).map(reword);
  const leftOut: Verdict[] =
    reasons.length > 0 ? [{ property: "what was left out", verdict: "incomplete", reasons }] : [];
  post({ type: "ready", verdicts: [...verdicts, ...leftOut] });
}

async function main(): Promise<void> {
  const project = trial.project === undefined ? undefined : await readProject(trial.project);
  const setup = revive(trial.setup, project);
  await (trial.feed ? run(setup, project, trial.feed) : verify(setup, project));
}

main().catch((error) => post({ type: "failed", message: reword(messageOf(error)) }));
