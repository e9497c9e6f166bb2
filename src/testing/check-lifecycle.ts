import type { Ports } from "../blackboard/ports.ts";
import type { Definition } from "../define/definition.ts";
import { NodeError } from "../define/errors.ts";
import { messageOf } from "../model/text.ts";
import { type Halt, Life, type Point } from "./life.ts";
import type { GivenInputs, Typed } from "./test-node.ts";
import type { VirtualClock } from "./virtual-clock.ts";

/** What `checkLifecycle` takes. */
export interface LifecycleOptions<P extends Ports, Env> {
  readonly inputs?: GivenInputs<P>;
  /** Makes a fresh `env` for each point. Whatever takes time in it waits on this clock. */
  readonly env?: (clock: VirtualClock) => Env;
  /** What the action holds in `env`, such as a count of listeners. After each ending it must be as before the start. */
  readonly probe?: (env: Env) => unknown;
  /** Puts back, before a restart, what the action rightly changes for good, such as the robot's position. */
  readonly reset?: (env: Env) => void;
  /** The time between ticks; 10 unless given. */
  readonly periodMs?: number;
  /** An action that runs longer is followed only for so many ticks; 100 unless given. */
  readonly maxTicks?: number;
  /** How long a halt may take, with the work that it leaves behind; 100 unless given. */
  readonly slowMs?: number;
  /** For an action that waits on real timers or sockets: the check then takes real time. */
  readonly realTime?: boolean;
}

/** One fault of an action, at the first point that shows it. */
export interface LifecycleProblem {
  readonly kind: "restart-differs" | "slow-halt" | "ignored-signal" | "leak" | "error" | "never-runs";
  readonly message: string;
}

/** What `checkLifecycle` found. */
export interface LifecycleReport {
  /** At how many points the action was halted. */
  readonly points: number;
  readonly problems: readonly LifecycleProblem[];
}

function describePoint({ ticks, waited }: Point): string {
  return waited ? `halted just before tick ${ticks + 1}` : `halted just after tick ${ticks}`;
}

class LifecycleCheck {
  private readonly problems = new Map<LifecycleProblem["kind"], string>();
  private readonly definition: Definition;
  private readonly options: LifecycleOptions<never, unknown>;
  private readonly periodMs: number;
  private readonly whole: Point;
  /** The first run, which nothing disturbed. */
  private first: readonly string[] = [];
  /** The times of the halts after which the action ended just when it would have anyway. */
  private readonly unheeded = new Set<number>();

  constructor(definition: Definition, options: LifecycleOptions<never, unknown>) {
    const { periodMs = 10, maxTicks = 100 } = options;
    if (!(periodMs > 0 && Number.isInteger(maxTicks) && maxTicks > 0)) {
      throw new RangeError("periodMs must be above 0, and maxTicks a whole number above 0.");
    }
    this.definition = definition;
    this.options = options;
    this.periodMs = periodMs;
    this.whole = { ticks: maxTicks, waited: false };
  }

  async run(): Promise<LifecycleReport> {
    await this.withLife("left alone", async (life, leaks) => {
      this.first = await life.live(this.whole);
      if ((await life.halt()).windDownMs < Infinity) leaks();
    });
    const running = this.first.filter((text) => text.startsWith("RUNNING")).length;
    if (running === 0 && this.problems.size === 0) {
      this.report("never-runs", `left alone, ends in its first tick (${this.first[0]}), so it cannot be halted.`);
    }
    for (let ticks = 1; ticks <= running; ticks++) {
      for (const waited of [false, true]) await this.haltAt({ ticks, waited });
    }
    // The time that it takes is then that of the work which should have stopped.
    if (this.problems.has("ignored-signal")) this.problems.delete("slow-halt");
    return { points: 2 * running, problems: [...this.problems].map(([kind, message]) => ({ kind, message })) };
  }

  private report(kind: LifecycleProblem["kind"], message: string): void {
    if (!this.problems.has(kind)) this.problems.set(kind, `${this.definition.id}, ${message}`);
  }

  private async withLife(when: string, use: (life: Life, leaks: () => boolean) => Promise<void>): Promise<void> {
    const life = new Life(this.definition, this.options, this.periodMs);
    const before = life.look();
    const leaks = (): boolean => {
      const { probe, timers } = life.look();
      if (probe !== before.probe) this.report("leak", `${when}, leaves the probe at ${probe}, not ${before.probe}.`);
      else if (timers > before.timers) this.report("leak", `${when}, leaves a timer set on the clock.`);
      return probe !== before.probe || timers > before.timers;
    };
    try {
      await use(life, leaks);
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
      this.report("error", `${when}, throws: ${messageOf(error.cause ?? error)}`);
    }
    const failure = life.reports.find(({ error }) => error !== undefined);
    if (failure !== undefined) this.report("error", `${when}, fails to wind down: ${messageOf(failure.error)}`);
  }

  /** Starts and halts it twice over, and then lets it run to its end. */
  private haltAt(point: Point): Promise<void> {
    const when = describePoint(point);
    return this.withLife(when, async (life, leaks) => {
      const halts: Halt[] = [];
      for (const until of [point, point, this.whole]) {
        this.compare(await life.live(until), until, when);
        const halt = await life.halt();
        if (until === point) {
          halts.push(halt);
          this.judge(halt, point);
        }
        // What is left over would show again as a start that differs.
        if (halt.windDownMs === Infinity || leaks()) return;
        life.rewind();
      }
      // The shorter of the two, since the machine may have been busy with something else.
      const blockedMs = Math.min(...halts.map((halt) => halt.blockedMs));
      if (blockedMs > this.slowMs)
        this.report("slow-halt", `${when}, blocks the thread for ${Math.round(blockedMs)} ms.`);
    });
  }

  private get slowMs(): number {
    return this.options.slowMs ?? 100;
  }

  private compare(seen: readonly string[], until: Point, when: string): void {
    const { realTime } = this.options;
    // In real time no two runs take the same number of ticks, so only the ends of whole runs are compared.
    if (realTime && (until !== this.whole || this.first.at(-1)?.startsWith("RUNNING"))) return;
    const [ours, first] = [seen, this.first].map((run) => (realTime ? run.slice(-1) : run));
    const index = ours.findIndex((text, at) => text !== first[at]);
    if (index < 0) return;
    const where = realTime ? "in the end" : `in tick ${index + 1}`;
    this.report(
      "restart-differs",
      `${when} and started again, gives "${ours[index]}" ${where}, not "${first[index]}".`,
    );
  }

  private judge({ windDownMs, wasAwaiting, hadSignal }: Halt, point: Point): void {
    const when = describePoint(point);
    const haltedAt = (point.ticks - (point.waited ? 0 : 1)) * this.periodMs;
    const naturalEnd = (this.first.length - 1) * this.periodMs;
    const goesOn = wasAwaiting && windDownMs >= this.periodMs;
    if (goesOn && Math.abs(haltedAt + windDownMs - naturalEnd) < this.periodMs) this.unheeded.add(haltedAt);
    const howLong = windDownMs === Infinity ? "and does not stop" : `for ${Math.round(windDownMs)} ms`;
    if (goesOn && (!hadSignal || windDownMs === Infinity || this.unheeded.size > 1)) {
      this.report("ignored-signal", `${when}, goes on ${howLong}. Pass its signal to all that it awaits.`);
    } else if (windDownMs > this.slowMs) {
      this.report("slow-halt", `${when}, winds down ${howLong}, while the next action waits.`);
    }
  }
}

/** Halts an action at every point of its life, twice over, starts it again, and reports what it does wrong. */
export async function checkLifecycle<P extends Ports, Env>(
  definition: Typed<P, Env>,
  options: LifecycleOptions<P, NoInfer<Env>> = {},
): Promise<LifecycleReport> {
  if (definition?.kind !== "action") {
    throw new TypeError(
      "checkLifecycle() takes the definition of an action that can be RUNNING. Use testNode for others.",
    );
  }
  return new LifecycleCheck(definition, options as LifecycleOptions<never, unknown>).run();
}
