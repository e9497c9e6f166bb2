import { showValue } from "../../blackboard/literals.ts";
import { type Misfit, SnapshotError } from "../../define/errors.ts";
import { matches, type Selector } from "../../define/tree-node.ts";
import type { NodeRecord } from "../../engine/node-record.ts";

export type { Misfit };

/**
 * What to do about a misfit: start it afresh, or what stands in its place; take it as having ended so; go on at another
 * node; or go on with this state and memory in place of the stored ones.
 */
export type Remedy = "restart" | "SUCCESS" | "FAILURE" | { readonly goTo: Selector } | Mended;

export interface Mended {
  readonly state?: unknown;
  readonly memory?: unknown;
}

/** Says what to do about a misfit. With no answer, nothing is restored or swapped. */
export type OnMisfit = (misfit: Misfit) => Remedy | undefined;

/** A remedy, as it bears on the misfit itself. */
export type Answer = Exclude<Remedy, { goTo: Selector }>;

const MOST_LISTED = 10;
const CHOICES = 'It may return "restart", "SUCCESS", "FAILURE", { goTo: "name" } or { state, memory }.';

/** A mistake here would otherwise show only at the first misfit, which may be many deploys later. */
export function checkOnMisfit(onMisfit: OnMisfit | undefined): void {
  if (onMisfit === undefined || typeof onMisfit === "function") return;
  throw new TypeError(`onMisfit takes a function, such as () => "restart", not ${showValue(onMisfit)}.`);
}

/** Asks the caller once about each misfit, and keeps those that have no remedy. */
export class Misfits {
  /** The nodes at which remedies say to go on. */
  readonly targets: NodeRecord[] = [];
  private readonly answers = new Map<string, Answer>();
  private readonly open: Misfit[] = [];
  private readonly records: readonly NodeRecord[];
  private readonly onMisfit: OnMisfit | undefined;

  constructor(records: readonly NodeRecord[], onMisfit: OnMisfit | undefined) {
    this.records = records;
    this.onMisfit = onMisfit;
  }

  /** With no remedy it gives one under which the search for more misfits finds none that only follow from this. */
  ask(misfit: Misfit): Answer {
    const answer = this.answers.get(misfit.message) ?? this.read(this.onMisfit?.(misfit), misfit);
    this.answers.set(misfit.message, answer);
    return answer;
  }

  private read(remedy: Remedy | undefined, misfit: Misfit): Answer {
    function refuse(problem: string): never {
      throw new SnapshotError(`For ${misfit.path}, onMisfit returned ${problem}`, { misfits: [misfit] });
    }
    if (remedy === undefined) this.open.push(misfit);
    if (remedy === undefined) return misfit.cause === "order" ? "SUCCESS" : {};
    if (remedy === "restart" || remedy === "SUCCESS" || remedy === "FAILURE") return remedy;
    const isPlain = typeof remedy === "object" && remedy?.constructor === Object;
    if (!isPlain || Object.keys(remedy).some((key) => !["goTo", "state", "memory"].includes(key))) {
      refuse(`${showValue(remedy)}. ${CHOICES}`);
    }
    if (!("goTo" in remedy)) return remedy;
    const found = this.records.filter((node) => matches(remedy.goTo, node));
    if (found.length !== 1) refuse(`a goTo that picks ${found.length} nodes. Give the name or the path of one.`);
    if (!this.targets.includes(found[0])) this.targets.push(found[0]);
    return "restart";
  }

  throwIfAny(): void {
    const { open } = this;
    if (open.length === 0) return;
    const lines = open.slice(0, MOST_LISTED).map(({ message }) => `- ${message}`);
    if (open.length > MOST_LISTED) lines.push(`- And ${open.length - MOST_LISTED} more, in the error's misfits.`);
    const advice = `Go on with the old tree, or say what to do with the option onMisfit. ${CHOICES}`;
    throw new SnapshotError(["The run cannot go on in this tree:", ...lines, advice].join("\n"), { misfits: open });
  }
}
