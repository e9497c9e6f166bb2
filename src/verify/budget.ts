import type { SearchProgress, VerifyOptions } from "./options.ts";

/** The graph's offsets have 31 bits. */
const MOST_MEGABYTES = 2000;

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

  /** Gives the next of so many searches its share of the time that is left. */
  shareAmong(searches: number): void {
    const { seconds } = this;
    this.deadline = seconds + (this.maxSeconds - seconds) / searches;
  }

  /** Why a search that holds so many bytes must stop, if it must. */
  check(bytes: number, progress?: () => Omit<SearchProgress, "seconds">): string | undefined {
    const { seconds } = this;
    if (progress !== undefined && seconds >= this.reportedSeconds + 1) {
      this.reportedSeconds = seconds;
      this.onProgress?.({ ...progress(), seconds });
    }
    if (seconds > this.deadline) return `The search reached its cap of ${this.maxSeconds} s.`;
    return bytes > this.bytes ? `The search reached its cap of ${this.megabytes} MB.` : undefined;
  }
}
