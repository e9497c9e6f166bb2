import { referencedKey } from "../blackboard/scope.ts";
import { SCRIPT_ATTRIBUTES } from "../define/definition.ts";
import { refuse } from "../model/diagnostic.ts";
import { isPort } from "../model/ports.ts";
import { nodesOf, typeOf } from "./elements.ts";
import { attributeOf, findAttribute, type XmlAttribute, type XmlElement } from "./parse.ts";

/** The major version of BehaviorTree.CPP that a file was written for. */
export type Format = 3 | 4;

/** The format that alone has a type of node, or an attribute of a type. Users are unlikely to have these names too. */
const ONLY_IN = new Map<string, Format>([
  ...[
    "SequenceStar",
    "FallbackStar",
    "RetryUntilSuccesful",
    "SubTreePlus",
    "SubTree __shared_blackboard",
    "remap internal",
  ]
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
export const DECLARE = 'Say which it is: add BTCPP_format="3" or BTCPP_format="4" to <root>.';

/** Whether a SubTree's value could be either the name of an entry or a text. */
export const isBareWord = (value: string) => KEY_LIKE.test(value);

/** What a file's contents say of its format. */
export interface Detection {
  readonly format: Format;
  /** Nothing shows what the bare words of its SubTrees mean. */
  readonly isUnsure?: boolean;
}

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

const hasDollar = ({ value }: XmlAttribute) => value[0] === "$" && /^\$\{[^{}]+\}$/.test(value);

/** `output_key="{k}"` is the entry `k` in format 3, and the one whose name `k` holds in format 4, which is rare. */
function formatOfTargets(nodes: readonly XmlElement[], includer?: Format): Detection | undefined {
  const writer = nodes.find((node) => typeOf(node) === "SetBlackboard" && attributeOf(node, "output_key")?.[0] === "{");
  if (writer === undefined) return undefined;
  if (includer !== 4) return { format: 3 };
  const problem = "this output_key is an entry in format 3, but holds the name of one in format 4";
  refuse("ambiguous-format", writer, `The file declares no format, and ${problem}. ${DECLARE}`);
}

/** `<SubTree target="goal">` passes the entry `goal` in format 3, and the text "goal" in format 4. */
function formatOfRemapping(nodes: readonly XmlElement[], includer?: Format): Detection | undefined {
  const subtrees = nodes.filter(({ tag }) => tag === "SubTree");
  const passed = subtrees.flatMap(({ attributes }) => attributes.filter((port) => isPort(port) && port.value !== ""));
  if (subtrees.some((subtree) => findAttribute(subtree, "__autoremap"))) return { format: 4 };
  if (passed.length === 0) return undefined;
  if (passed.some(({ value }) => !isBareWord(value))) return { format: 4 };
  const keyOf = ({ name, value }: XmlAttribute) => (name === "output_key" ? value : referencedKey(value, name));
  const keys = new Set(nodes.flatMap(({ attributes }) => attributes.map(keyOf)));
  const passesKey = passed.some(({ value }) => keys.has(value));
  return { format: includer ?? 3, isUnsure: passesKey ? includer === 4 : includer === undefined };
}

/** The format that a file declares, or else that its contents show. Where they leave it open, its `includer`'s is taken. */
export function detectFormat(root: XmlElement, includer?: Format): Detection {
  const declared = findAttribute(root, "BTCPP_format");
  if (declared !== undefined) {
    const major = Number.parseInt(declared.value, 10);
    if (major === 3 || major === 4) return { format: major };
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
  if (old || modern) return { format: old ? 3 : 4 };
  if (nodes.some(({ attributes }) => attributes.some(hasDollar))) return { format: 3 };
  // BehaviorTree.CPP 4 and its editor ask every file to declare the format, so one with no sign at all is older.
  return formatOfTargets(nodes, includer) ?? formatOfRemapping(nodes, includer) ?? { format: includer ?? 3 };
}
