import { messageOf } from "../../model/text.ts";
import { nav2Controls } from "../../nav2/controls/list.ts";
import { parseRecording } from "../../observe/recording-format.ts";
import type { Feed } from "../../viewer-link/feed.ts";
import { modelOf } from "../../xml/write-models.ts";
import type { OpenProject } from "../language/open-project.ts";
import { readingOptions, type Setup } from "../setup/reading-options.ts";
import type { ViewerServer } from "../viewer/server.ts";
import { mailEnds, postMail } from "../workers/mailbox.ts";
import { startWorker } from "../workers/start-worker.ts";
import type { FromTrial, Texts, ToTrial, Trial, Verdict } from "./trial-messages.ts";

/** A run begins again when the typing pauses for so long. */
const PAUSE_MS = 150;
const NO_CODE = {
  models: [],
  diagnostics: [],
  enums: {},
  writtenKeys: [],
  likelyKeys: [],
  setsAnyKey: false,
  files: 0,
};

/** The project's own nodes as mere models, so that the thread which runs the tree has none of their code. */
async function withoutOwnCode(setup: Setup): Promise<Setup> {
  const { ownNodes, enums } = await readingOptions(setup);
  const models = ownNodes.filter(({ id }) => !nav2Controls.some((control) => control.id === id)).map(modelOf);
  const { code = NO_CODE } = setup;
  const known = { ...code, enums: enums as typeof code.enums, models: [...models.reverse(), ...code.models] };
  return { ...setup, nodes: undefined, code: known };
}

/** The thread of a trial, and the feeds that it made. A breakpoint or a search blocks only that thread. */
class TrialThread {
  readonly feeds: Feed[] = [];
  private readonly server: ViewerServer;
  private readonly ends = mailEnds();
  private readonly stopping = new AbortController();
  /** The viewer's pages that wait for the answer to a command. */
  private readonly asking = new Set<number>();

  constructor(server: ViewerServer) {
    this.server = server;
  }

  readonly post = (message: ToTrial): void => {
    if (message.type === "command") this.asking.add(message.page);
    postMail(this.ends[0], message);
  };

  /** Resolves when the trial is ready. */
  start(trial: Omit<Trial, "end">): Promise<readonly Verdict[]> {
    const { signal } = this.stopping;
    signal.throwIfAborted();
    const [own, end] = this.ends;
    // What loading says on stderr is in the page already.
    const worker = startWorker("#trial-worker", { ...trial, end }, [end.port], { stderr: true });
    worker.stderr.resume();
    return new Promise((resolve, reject) => {
      const fail = (message: string) => {
        for (const feed of this.feeds) feed.update({ stopped: true, allowed: [], trouble: { message } });
        reject(new Error(message));
      };
      signal.addEventListener("abort", () => {
        reject(signal.reason);
        void worker.terminate();
      });
      let crash: unknown = "A module of the project ended the thread.";
      worker.on("error", (error) => {
        crash = error;
      });
      worker.on("exit", (code) => code !== 0 && fail(messageOf(crash)));
      own.port.on("message", (message: FromTrial) => {
        if (signal.aborted) return;
        if (message.type === "answer") this.asking.delete(message.page);
        if (message.type === "ready") resolve(message.verdicts);
        else if (message.type === "failed") fail(message.message);
        else this.server.post(message);
      });
    });
  }

  stop(): void {
    this.stopping.abort(new DOMException("It was stopped.", "AbortError"));
    this.ends[0].port.close();
    for (const page of this.asking) this.server.post({ type: "answer", page, refusal: undefined });
    for (const feed of this.feeds.splice(0)) this.server.removeFeed(feed);
  }
}

/** One page's run and its search. Each takes the place of the one before. */
export class Trials {
  private readonly server: ViewerServer;
  private readonly project: OpenProject;
  private readonly threads = new Map<"run" | "verify", TrialThread>();
  private readonly changed = new Map<string, string | undefined>();
  private pause: NodeJS.Timeout | undefined;

  constructor(server: ViewerServer, project: OpenProject) {
    this.server = server;
    this.project = project;
  }

  /** Gives the name of the feed. */
  async run(file: string, tree: string, texts: Texts): Promise<string> {
    const thread = this.replace("run");
    const lent = this.server.lendFeed(tree, { kind: "file", allowed: [] }, thread.post);
    const feed = { name: lent.name, revision: lent.revision };
    thread.feeds.push(lent);
    try {
      await thread.start({ file, tree, texts, feed, ...this.settings(await withoutOwnCode(this.project.setup)) });
      return feed.name;
    } catch (error) {
      thread.stop();
      throw error;
    }
  }

  /** Gives each counterexample as the name of its feed. */
  async verify(file: string, tree: string, texts: Texts): Promise<(Verdict & { feed?: string })[]> {
    const thread = this.replace("verify");
    const verdicts = await thread.start({ file, tree, texts, ...this.settings(this.project.setup) });
    return verdicts.map(({ recording, ...verdict }) => {
      if (recording === undefined) return verdict;
      const feed = this.server.addFeed(`${tree}: ${verdict.property}`, { kind: "recording", allowed: [] });
      thread.feeds.push(feed);
      feed.replay(parseRecording(recording));
      return { ...verdict, feed: feed.name };
    });
  }

  noteText(file: string, text: string | undefined): void {
    const thread = this.threads.get("run");
    if (thread === undefined) return;
    this.changed.set(file, text);
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      thread.post({ type: "texts", texts: this.changed });
      this.changed.clear();
    }, PAUSE_MS);
  }

  stop(): void {
    for (const thread of this.threads.values()) thread.stop();
    this.threads.clear();
  }

  private replace(kind: "run" | "verify"): TrialThread {
    const thread = new TrialThread(this.server);
    this.threads.get(kind)?.stop();
    this.threads.set(kind, thread);
    return thread;
  }

  private settings({ isExcluded: _function, ...setup }: Setup): Pick<Trial, "folder" | "project" | "setup"> {
    return { folder: this.project.folder, project: this.project.project?.path, setup };
  }
}
