import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { addTo } from "../../model/collections.ts";
import { refuse } from "../../model/diagnostic.ts";
import { systemReason } from "../files/read-text.ts";
import { replaceFile } from "../files/replace-file.ts";
import type { Finding } from "./finding.ts";
import { readJsonFile } from "./json-file.ts";
import type { Fitting, Schema } from "./json-schema.ts";
import { portablePath } from "./paths.ts";

/** By file, and then by key: how many such findings there are. */
const COUNTS = {
  type: "object",
  additionalProperties: { type: "object", additionalProperties: { type: "integer", exclusiveMinimum: 0 } },
} as const;

const SCHEMA = {
  type: "object",
  required: ["version"],
  additionalProperties: false,
  properties: { version: { type: "integer", enum: [1] }, check: COUNTS, verify: COUNTS },
} as const satisfies Schema;

/** The commands that have a part of the file each. */
export type Section = "check" | "verify";

/** Whether a run has looked for the findings of this file and key. */
export type Coverage = (file: string, key: string) => boolean;

/** The findings of one file that have one key. */
export interface Entry {
  /** From the baseline's folder. */
  readonly file: string;
  readonly key: string;
  readonly count: number;
}

/** A run's findings, compared with a baseline. */
export interface Sifted {
  /** Where there are more of a key than the baseline has, nothing tells which are new, so all are here. */
  readonly fresh: readonly Finding[];
  /** The entries that allow more findings than the run had. Each `count` is the difference. */
  readonly needless: readonly Entry[];
}

const idOf = ({ file, key }: Omit<Entry, "count">): string => JSON.stringify([file, key]);
const inOrder = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The findings that a team has accepted for now. */
export class Baseline {
  readonly path: string;
  private readonly section: Section;
  private sections: Fitting<typeof SCHEMA>;

  private constructor(path: string, section: Section, sections: Fitting<typeof SCHEMA>) {
    this.path = path;
    this.section = section;
    this.sections = sections;
  }

  /** One that is not there yet is empty. Throws a `LoadError` for one that cannot be read. */
  static async read(path: string, section: Section): Promise<Baseline> {
    const file = existsSync(path) ? await readJsonFile(path, SCHEMA, "bad-baseline") : undefined;
    return new Baseline(path, section, file?.value ?? { version: 1 });
  }

  sift(findings: readonly Finding[], covers: Coverage): Sifted {
    const known = this.entries();
    if (known.size === 0) return { fresh: findings, needless: [] };
    const found = this.count(findings);
    const fresh = findings.flatMap((finding) => {
      const entry = this.entryOf(finding);
      const [allowed, count = 0] = [known, found].map((entries) => entry && entries.get(idOf(entry))?.count);
      if (allowed === undefined) return finding;
      const details = [...finding.details, `The baseline has only ${allowed} of the ${count} findings like this one.`];
      return count > allowed ? { ...finding, details } : [];
    });
    const needless = [...known]
      .map(([id, entry]) => ({ ...entry, count: entry.count - (found.get(id)?.count ?? 0) }))
      .filter((entry) => entry.count > 0 && this.isSettled(entry, covers));
    return { fresh, needless };
  }

  /** Makes these findings the known ones, and keeps the entries of which the run says nothing. */
  update(findings: readonly Finding[], covers: Coverage): void {
    const entries = this.count(findings);
    for (const [id, old] of this.entries()) {
      if (!this.isSettled(old, covers) && old.count > (entries.get(id)?.count ?? 0)) entries.set(id, old);
    }
    const files = new Map<string, [string, number][]>();
    const sorted = [...entries.values()].sort((a, b) => inOrder(a.file, b.file) || inOrder(a.key, b.key));
    for (const { file, key, count } of sorted) addTo(files, file, [key, count]);
    const counts = Object.fromEntries([...files].map(([file, keys]) => [file, Object.fromEntries(keys)]));
    const { check, verify } = Object.assign({}, this.sections, { [this.section]: counts });
    this.sections = { version: 1, check, verify };
    this.write(`${JSON.stringify(this.sections, undefined, 2)}\n`);
  }

  private write(text: string): void {
    if (existsSync(this.path)) {
      replaceFile(this.path, text);
      return;
    }
    try {
      writeFileSync(this.path, text);
    } catch (error) {
      refuse("unwritable-file", {}, `Cannot write ${this.path}: ${systemReason(error)}.`);
    }
  }

  private isSettled({ file, key }: Entry, covers: Coverage): boolean {
    const path = join(dirname(this.path), file);
    return !existsSync(path) || covers(path, key);
  }

  private entries(): Map<string, Entry> {
    const entries = Object.entries(this.sections[this.section] ?? {}).flatMap(([file, keys]) =>
      Object.entries(keys).map(([key, count]) => ({ file, key, count })),
    );
    return new Map(entries.map((entry) => [idOf(entry), entry]));
  }

  private entryOf({ owner, key }: Finding): Omit<Entry, "count"> | undefined {
    return key === undefined ? undefined : { file: portablePath(dirname(this.path), owner), key };
  }

  private count(findings: readonly Finding[]): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    for (const entry of findings.flatMap((finding) => this.entryOf(finding) ?? [])) {
      entries.set(idOf(entry), { ...entry, count: (entries.get(idOf(entry))?.count ?? 0) + 1 });
    }
    return entries;
  }
}
