import { referencedKey } from "../blackboard/scope.ts";
import { refuse } from "../core/diagnostic.ts";
import { isPort, nodesOf, typeOf } from "./elements.ts";
import { findAttribute, type XmlAttribute, type XmlElement } from "./parse.ts";

/** The major version of BehaviorTree.CPP that a file was written for. */
export type Format = 3 | 4;

// Each is tried on `Type` and on `Type attribute="value"`.
const ONLY_IN_3 =
  /^(SequenceStar|FallbackStar|RetryUntilSuccesful|SubTreePlus|BlackboardCheck(Int|Double|String|Bool))$|^Parallel (success_|failure_)?threshold=|^SubTree __shared_blackboard=/;
const ONLY_IN_4 =
  /^(SequenceWithMemory|ParallelAll|AsyncSequence|AsyncFallback)$|^(Script(Condition)? code|Precondition if|Parallel (success|failure)_count|RoundRobin wrap_around|\S+ _(skipIf|failureIf|successIf|while|onSuccess|onFailure|onHalted|post|autoremap))=|^\S+ \S+="\{[=@]/;
/** Legal in both formats, but at home in 3. */
const USUAL_IN_3 = /^\S+ \S+="\$\{.+\}"$|^SetBlackboard output_key="\{/;
const KEY_LIKE = /^(?!true$|false$)[_\p{L}][\p{L}\d_./-]*$/iu;
const DECLARE = 'Say which it is: add BTCPP_format="3" or BTCPP_format="4" to <root>.';

interface Sign {
  readonly element: XmlElement;
  readonly text: string;
}

function signsOf(element: XmlElement): Sign[] {
  const type = typeOf(element);
  const texts = [type, ...element.attributes.map(({ name, value }) => `${type} ${name}="${value}"`)];
  return texts.map((text) => ({ element, text }));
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
  const signs = nodes.flatMap(signsOf);
  const [old, modern, usual] = [ONLY_IN_3, ONLY_IN_4, USUAL_IN_3].map((kind) =>
    signs.find(({ text }) => kind.test(text)),
  );
  if (old && modern) {
    const { line } = root.file.position(modern.element.offset);
    const mix = `<${old.text}> is format 3, while <${modern.text}> on line ${line} is format 4.`;
    refuse("ambiguous-format", old.element, `The file declares no format, and ${mix} ${DECLARE}`);
  }
  if (old || modern) return old ? 3 : 4;
  // BehaviorTree.CPP 4 and its editor ask every file to declare the format, so one with no sign at all is older.
  return usual ? 3 : (formatOfRemapping(nodes, presumed) ?? presumed ?? 3);
}
