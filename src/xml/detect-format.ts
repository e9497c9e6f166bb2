import { referencedKey } from "../blackboard/scope.ts";
import { SCRIPT_ATTRIBUTES } from "../define/definition.ts";
import { refuse } from "../model/diagnostic.ts";
import { isPort, nodesOf, typeOf } from "./elements.ts";
import { findAttribute, type XmlAttribute, type XmlElement } from "./parse.ts";

/** The major version of BehaviorTree.CPP that a file was written for. */
export type Format = 3 | 4;

/** The format that alone has a type of node, or an attribute of a type. Users are unlikely to have these names too. */
const ONLY_IN = new Map<string, Format>([
  ...["SequenceStar", "FallbackStar", "RetryUntilSuccesful", "SubTreePlus", "SubTree __shared_blackboard"]
    .concat(["Int", "Double", "String", "Bool"].map((kind) => `BlackboardCheck${kind}`))
    .concat(["success_threshold", "failure_threshold", "threshold"].map((port) => `Parallel ${port}`))
    .map((sign) => [sign, 3] as const),
  ...["SequenceWithMemory", "ParallelAll", "AsyncSequence", "AsyncFallback", "Script code", "ScriptCondition code"]
    .concat("Precondition if", "Parallel success_count", "Parallel failure_count", "RoundRobin wrap_around")
    .concat("SubTree _autoremap", ...SCRIPT_ATTRIBUTES)
    .map((sign) => [sign, 4] as const),
]);
const TYPES_WITH_SIGNS = new Set([...ONLY_IN.keys()].map((sign) => sign.split(" ")[0]));
const KEY_LIKE = /^(?!true$|false$)[_\p{L}][\p{L}\d_./-]*$/iu;
const DECLARE = 'Say which it is: add BTCPP_format="3" or BTCPP_format="4" to <root>.';

/** Something that one format alone has, and where it first stands. */
interface Sign {
  readonly element: XmlElement;
  readonly text: string;
}

function signsIn(nodes: readonly XmlElement[]): Partial<Record<Format, Sign>> {
  const signs: Partial<Record<Format, Sign>> = {};
  const note = (format: Format | undefined, element: XmlElement, text: string) => {
    if (format) signs[format] ??= { element, text };
  };
  for (const element of nodes) {
    const type = typeOf(element);
    note(ONLY_IN.get(type), element, type);
    for (const { name, value } of element.attributes) {
      if (name[0] === "_") note(ONLY_IN.get(name), element, name);
      if (TYPES_WITH_SIGNS.has(type)) note(ONLY_IN.get(`${type} ${name}`), element, name);
      if (value === "{=}" || value.startsWith("{@")) note(4, element, value);
    }
  }
  return signs;
}

/** Legal in both formats, but only of use in 3. */
function isUsualIn3(element: XmlElement): boolean {
  const isOld = ({ name, value }: XmlAttribute) =>
    value[0] === "$"
      ? /^\$\{[^{}]+\}$/.test(value)
      : name === "output_key" && value[0] === "{" && typeOf(element) === "SetBlackboard";
  return element.attributes.some(isOld);
}

/** `<SubTree target="goal">` passes the entry `goal` in format 3, and the text "goal" in format 4. */
function formatOfRemapping(nodes: readonly XmlElement[], presumed?: Format): Format | undefined {
  const subtrees = nodes.filter(({ tag }) => tag === "SubTree");
  const passed = subtrees.flatMap(({ attributes }) => attributes.filter((port) => isPort(port) && port.value !== ""));
  if (passed.length === 0) return undefined;
  if (passed.some(({ value }) => !KEY_LIKE.test(value))) return 4;
  const keyOf = ({ name, value }: XmlAttribute) => (name === "output_key" ? value : referencedKey(value, name));
  const keys = new Set(nodes.flatMap(({ attributes }) => attributes.map(keyOf)));
  if (passed.some(({ value }) => keys.has(value))) return 3;
  if (presumed !== undefined) return presumed;
  const [{ name, value, offset }] = passed;
  refuse(
    "ambiguous-format",
    { file: subtrees[0].file, offset },
    `The file declares no format, and ${name}="${value}" passes the entry {${value}} in format 3 but the text "${value}" in format 4. ${DECLARE}`,
  );
}

/**
 * The format that a file declares, or else that its contents show. Where they leave it open, `presumed` is
 * taken: the format of the file that includes this one.
 */
export function detectFormat(root: XmlElement, presumed?: Format): Format {
  const declared = findAttribute(root, "BTCPP_format");
  if (declared !== undefined) {
    const major = Number.parseInt(declared.value, 10);
    if (major === 3 || major === 4) return major;
    const at = { file: root.file, offset: declared.offset };
    refuse("unknown-format", at, `BTCPP_format is "${declared.value}", but the known formats are 3 and 4.`);
  }
  const nodes = nodesOf(root);
  const { 3: old, 4: modern } = signsIn(nodes);
  if (old && modern) {
    const { line } = root.file.position(modern.element.offset);
    const mix = `${old.text} is format 3, while ${modern.text} on line ${line} is format 4.`;
    refuse("ambiguous-format", old.element, `The file declares no format, and ${mix} ${DECLARE}`);
  }
  if (old || modern) return old ? 3 : 4;
  // BehaviorTree.CPP 4 and its editor ask every file to declare the format, so one with no sign at all is older.
  return nodes.some(isUsualIn3) ? 3 : (formatOfRemapping(nodes, presumed) ?? presumed ?? 3);
}
