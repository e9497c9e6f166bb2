// Structural edits of one tree file. Each takes the root from `parseXml`, leaves its elements as they are, and gives the
// smallest edits of the text, or throws `EditRefused`.

export {
  applyEdits,
  EditRefused,
  editsBetween,
  type FileEdit,
  invertEdits,
  offsetAfter,
  type TextEdit,
} from "../../model/text-edit.ts";
export { setAttributeText } from "./attributes.ts";
export { changeType, deleteNodes, duplicateNodes, insertXml, moveNodes, replaceNode } from "./branches.ts";
export type { Edited } from "./changes.ts";
export { copyNodes } from "./clipboard.ts";
export { declareNode } from "./models.ts";
export { type NodeKind, nodeXml } from "./new-elements.ts";
export type { Slot } from "./places.ts";
export { switchedOffBranch } from "./switches.ts";
export { switchNodes } from "./switching.ts";
export { addTree, deleteTree, newFileText, setMainTree } from "./trees.ts";
export { unwrapNode, wrapNodes } from "./wrapping.ts";
