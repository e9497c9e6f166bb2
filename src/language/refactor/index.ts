// Changes across a project that leave its behaviour as it is. Each gives edits of the text, or throws `EditRefused`.
export { extract } from "./extract.ts";
export { inline } from "./inline.ts";
export { rename } from "./rename.ts";
