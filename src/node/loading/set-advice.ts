import { type NeededEntry, neededEntries } from "../../check/needed-entries.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { shellWord } from "../terminal/shell-word.ts";
import { settingName } from "./first-entries.ts";

const MOST_LISTED = 12;

function option({ address }: NeededEntry): string {
  return `--set ${shellWord(`${settingName(address)}=VALUE`)}`;
}

/** What to give `--set`, if the `problem` of the node at `path` is that an entry is not set. */
export function setAdvice(
  blueprint: Blueprint<never>,
  path: string,
  problem: string,
  given: Readonly<Record<string, unknown>>,
): string | undefined {
  const entries = neededEntries(blueprint);
  const isMissed = (key: string) => problem.includes(`"${key}" is not set`) || problem.includes(`{${key}} is not set`);
  const missed = entries.find(({ readers }) => readers.some(({ node, key }) => node.path === path && isMissed(key)));
  if (missed === undefined) return undefined;
  const others = entries.filter(
    (entry) => entry !== missed && !entry.isWritten && !Object.hasOwn(given, settingName(entry.address)),
  );
  const cause = missed.writer ? `<${missed.writer.id}> is a stand-in, and writes nothing. ` : "";
  const more =
    others.length > 0 ? `\nNothing writes these either: ${others.slice(0, MOST_LISTED).map(option).join(" ")}` : "";
  return `${cause}Give the entry a value with ${option(missed)}${more}`;
}
