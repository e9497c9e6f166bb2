import type { Located } from "../../model/description.ts";
import { diagnostic, LoadError, refuse } from "../../model/diagnostic.ts";
import { SourceFile } from "../../model/source.ts";
import { readText } from "../files/read-text.ts";
import { type Fitting, type JsonPath, misfitsOf, type Schema } from "./json-schema.ts";

/** A JSON file that fits its schema. */
export interface JsonFile<Value> {
  readonly value: Value;
  /** Where a field's name or a list's item stands. */
  locate(path: JsonPath): Located;
}

/** What people write that JSON does not allow, by the text at the fault. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^(\/[/*]|#)/, "JSON has no comments. Remove this one."],
  [/^(<{7}|={7}|>{7})/, "This is the mark of a merge conflict. Resolve it."],
  [/^['“”‘’]/, 'Use plain double quotes: ".'],
  [/^,\s*[\]}]/, "Remove this comma. JSON allows no comma after the last item."],
  [/^\\/, "Write / in a path, or \\\\ for a backslash."],
  [/^\s*$/, "The file ends too early. A } or a ] may be missing."],
];

function refuseSyntax(code: string, file: SourceFile, { message }: Error, otherGuess: number | undefined): never {
  const { text } = file;
  // Node.js does not always give a place, and the one that it gives may be just past the slip.
  const told = Number(/ at position (\d+)/.exec(message)?.[1] ?? otherGuess ?? text.search(/,\s*\]|'|$/));
  const slip = /,\s*$/.exec(text.slice(0, told));
  const isPast = slip !== null && /^[\]}]/.test(text.slice(told));
  const offset = isPast ? slip.index : message.startsWith("Bad escaped") ? told - 1 : told;
  const fix = SLIPS.find(([pattern]) => pattern.test(text.slice(offset)))?.[1];
  refuse(code, { file, offset }, `This is not valid JSON. ${fix ?? "Look for a missing comma, quote or bracket."}`);
}

/** Reads a versioned JSON file. Throws a `LoadError` with every problem, each under `code`. */
export async function readJsonFile<S extends Schema>(
  path: string,
  schema: S,
  code: string,
): Promise<JsonFile<Fitting<S>>> {
  const file = new SourceFile(path, readText(path));
  // JSON is YAML, whose parser gives places, and sees a field that stands twice.
  const { isMap, isNode, isScalar, parseDocument } = await import("yaml");
  const document = parseDocument(file.text.replace(/\r(?!\n)/g, "\n"), { schema: "json", prettyErrors: false });
  let value: unknown;
  try {
    value = JSON.parse(file.text);
  } catch (error) {
    refuseSyntax(code, file, error as Error, document.errors[0]?.pos[0]);
  }

  function locate(to: JsonPath): Located {
    const parent = document.getIn(to.slice(0, -1), true);
    const name = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === to.at(-1))?.key;
    const node = name || document.getIn(to, true);
    return { file, offset: isNode(node) ? node.range?.[0] : 0 };
  }

  const misfits = [...misfitsOf(value, schema)];
  // The other fields of an unknown version mean nothing.
  if (misfits.some((misfit) => misfit.path[0] === "version")) {
    const [{ message }] = misfits.filter((misfit) => misfit.path[0] === "version");
    refuse(code, locate(["version"]), `${message} If a newer Tickwood wrote this file, use that one.`);
  }
  const twice = "This field is here twice, so the first would be lost. Join the two.";
  const problems = [
    ...document.errors
      .filter((error) => error.code === "DUPLICATE_KEY")
      .map(({ pos }) => diagnostic("error", code, { file, offset: pos[0] }, twice)),
    ...misfits.map((misfit) => diagnostic("error", code, locate(misfit.path), misfit.message)),
  ];
  if (problems.length > 0) throw new LoadError(problems);
  return { value: value as Fitting<S>, locate };
}
