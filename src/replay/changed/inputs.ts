import { referencedKey } from "../../blackboard/scope.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { countLeading } from "../../model/collections.ts";
import { previewText } from "../../observe/preview.ts";
import type { Write } from "../reading/writers.ts";
import type { Stage } from "./stage.ts";

/** One input of a replayed node, beside that of a recorded one. Each has a literal, an entry, or neither. */
interface InputPair {
  readonly name: string;
  readonly text: string | undefined;
  readonly slot: number | undefined;
  readonly oldText: string | undefined;
  readonly history: readonly Write[] | undefined;
  readonly isSameEntry: boolean;
}

const asText = (value: unknown): string => (typeof value === "string" ? value : previewText(value));

/** A literal is text, so it equals the number that it spells. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b || a === undefined || b === undefined) return a === b;
  const [these, those] = [asText(a), asText(b)];
  return (
    these === those || (/^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(these) && those !== "" && Number(these) === Number(those))
  );
}

const show = (value: unknown, text: string | undefined): string =>
  value === undefined ? (text ?? "nothing") : previewText(value, 60);

/** Compares what the nodes of the two runs are given. */
export class Inputs {
  private readonly stage: Stage;
  private readonly known: Map<number, InputPair[]>[];

  constructor(stage: Stage) {
    this.stage = stage;
    this.known = stage.records.map(() => new Map());
  }

  /** How the present inputs of `node` differ from those that `old` had at a mark, if they do. */
  difference(node: NodeRecord, old: number, mark: number, ignored?: RegExp): string | undefined {
    for (const pair of this.pairsOf(node, old)) {
      const { history = [], name } = pair;
      let index = countLeading(history, ({ at }) => at <= mark) - 1;
      while (history[index]?.at === mark && history[index].owner === old) index--;
      const words = this.compare(pair, history[index]);
      if (words !== undefined && !ignored?.test(name)) return words;
    }
    return undefined;
  }

  /** For a running action, whose place in a tick is not recorded: any value of the step will do. */
  differenceInStep(node: NodeRecord, old: number, step: number): string | undefined {
    for (const pair of this.pairsOf(node, old)) {
      const { history = [] } = pair;
      let index = countLeading(history, (write) => write.step < step) - 1;
      let words = this.compare(pair, history[index]);
      while (words !== undefined && history[++index]?.step === step) words = this.compare(pair, history[index]);
      if (words !== undefined) return words;
    }
    return undefined;
  }

  private compare({ name, text, slot, oldText, history, isSameEntry }: InputPair, write?: Write): string | undefined {
    const now = slot === undefined ? text : this.stage.probe.store.read(slot);
    const then = history === undefined ? oldText : write?.value;
    const isUnknown = this.stage.isBlind && (now === undefined || then === undefined);
    if (isUnknown ? isSameEntry : isSame(now, then)) return undefined;
    return `${name}=${show(now, text && `${text}, which is not known,`)} in place of ${show(then, oldText)}`;
  }

  private pairsOf(node: NodeRecord, old: number): InputPair[] {
    let pairs = this.known[node.index].get(old);
    if (pairs === undefined) {
      pairs = this.pair(node, old);
      this.known[node.index].set(old, pairs);
    }
    return pairs;
  }

  private pair(node: NodeRecord, old: number): InputPair[] {
    const { stage } = this;
    if (stage.entries.isLenient) return [];
    const recorded = stage.tape.outline.nodes[old - 1];
    const given = [...recorded.attributes, ...stage.pairs.replayed.nodes[node.index].attributes];
    const names = new Set([...given.map(([name]) => name), ...(recorded.entries ?? []).map(({ port }) => port)]);
    return [...names].flatMap((name) => {
      const port = stage.roles.portOf(node.id, name);
      if (name.startsWith("_") || (port ?? node.definition.ports[name])?.direction === "output") return [];
      const text = stage.textOf(node, name);
      const oldText = recorded.attributes.find(([key]) => key === name)?.[1] || stage.defaultOf(node, name);
      const key = referencedKey(text ?? "", name);
      const slot = key === undefined ? undefined : stage.probe.store.slot(node.scope, key);
      const entry = recorded.entries?.find((each) => each.port === name);
      if (entry === undefined && (text === oldText || (slot === undefined && isSame(text, oldText)))) return [];
      const isSameEntry = entry !== undefined && slot === stage.entries.slotOf(entry);
      return { name, text, slot, oldText, history: entry && stage.entries.historyOf(entry), isSameEntry };
    });
  }
}
