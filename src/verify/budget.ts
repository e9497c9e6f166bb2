import type { SearchProgress, VerifyOptions } from "./options.ts";

/** The graph's offsets have 31 bits. */
const MOST_MEGABYTES = 2000;

/** What a node costs before any state is met. */
const BYTES_A_NODE = 2000;
const FEW_NODES = 1000;
/** How long counterexamples may take to tell, past the cap. */
const GRACE_SECONDS = 0.5;

/** A cap was reached before the search could begin. */
export class OverBudget extends Error {}

/** The time and the memory that the searches of one call may take. */
export class Budget {
  readonly bytes: number;
  private readonly startedAt = performance.now();
  private readonly maxSeconds: number;
  private readonly megabytes: number;
  private readonly onProgress: VerifyOptions["onProgress"];
  private deadline: number;
  private reportedSeconds = 0;

  constructor({ maxSeconds = 30, maxMegabytes = 512, onProgress }: VerifyOptions) {
    this.maxSeconds = this.deadline = maxSeconds;
    this.megabytes = Math.min(maxMegabytes, MOST_MEGABYTES);
    this.bytes = this.megabytes * 2 ** 20;
    this.onProgress = onProgress;
  }

  get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  get isOverrun(): boolean {
    return this.seconds > this.deadline + GRACE_SECONDS;
  }

  /** Gives the next of so many searches its share of the time that is left. */
  shareAmong(searches: number): void {
    const { seconds } = this;
    this.deadline = seconds + (this.maxSeconds - seconds) / searches;
  }

  /** To be called now and then while a search of so many nodes is prepared. A small tree is always begun. */
  require(nodes: number): void {
    const reason = nodes < FEW_NODES ? undefined : this.check(nodes * BYTES_A_NODE);
    if (reason !== undefined) throw new OverBudget(reason);
  }

  /** Why a search that holds so many bytes must stop, if it must. */
  check(bytes: number, progress?: () => Omit<SearchProgress, "seconds">): string | undefined {
    const { seconds } = this;
    if (progress !== undefined && seconds >= this.reportedSeconds + 1) {
      this.reportedSeconds = seconds;
      this.onProgress?.({ ...progress(), seconds });
    }
    if (seconds > this.deadline) return `The search reached its limit of ${+this.maxSeconds.toPrecision(3)} s.`;
    return bytes > this.bytes ? `The search reached its limit of ${this.megabytes} MB.` : undefined;
  }
}
