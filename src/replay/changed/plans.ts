import type { Blueprint } from "../../compile/blueprint.ts";
import type { TickResult } from "../../model/status.ts";
import { select } from "../../stand-ins/select.ts";
import { readPlan } from "../../stand-ins/stand-ins.ts";

const ANSWERS: Readonly<Record<string, TickResult>> = { R: "RUNNING", S: "SUCCESS", F: "FAILURE" };

/** What a leaf answers where the recording does not. */
export class Plan {
  /** As the user wrote it. */
  readonly words: string;
  private readonly delayMs: number;
  private readonly letters: string;
  private next = 0;

  constructor(selector: string, text: string) {
    const [, amount = 0, unit, letters] = /^(?:(\d+(?:\.\d+)?)(ms|s):)?(.*)$/s.exec(text) as string[];
    this.words = `${selector}=${text}`;
    this.delayMs = Number(amount) * (unit === "s" ? 1000 : 1);
    this.letters = readPlan(selector, letters);
  }

  get mayRun(): boolean {
    return this.delayMs > 0 || this.letters.includes("R");
  }

  /** `elapsedMs` counts from when the plan took this run over. */
  answer(elapsedMs: number): TickResult {
    if (elapsedMs < this.delayMs) return "RUNNING";
    return ANSWERS[this.letters[Math.min(this.next++, this.letters.length - 1)]];
  }
}

/** By the index of each leaf: its plan. One for its path comes first, then for its name, then for its type. */
export function plansOf(blueprint: Blueprint<never>, mocks: Readonly<Record<string, string>>): (Plan | undefined)[] {
  for (const selector of Object.keys(mocks)) {
    if (select(blueprint, selector).some(({ children }) => children.length === 0)) continue;
    throw new RangeError(`"${selector}" is not a leaf, so it cannot follow a plan. Mock the leaves below it.`);
  }
  return blueprint.nodes.map(({ path, name, id, children }) => {
    const selector = [path, name, id].find((each) => Object.hasOwn(mocks, each));
    return selector === undefined || children.length > 0 ? undefined : new Plan(selector, mocks[selector]);
  });
}
