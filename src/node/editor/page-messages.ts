import type { Language } from "../../language/language.ts";
import type { Call, FromPage } from "../../viewer-link/editing/messages.ts";
import { type Check, isFlag, isText, listOf, oneOf, optional, readChecked, shaped, tagged } from "../viewer/shapes.ts";

const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

export const isEdits = listOf(shaped({ start: isCount, end: isCount, text: isText }));
export const isStep = shaped({ serial: isCount, edits: isEdits });

const FINDING = { start: isCount, end: isCount, severity: oneOf("error", "warning"), code: isText, message: isText };
/** A page may have added fields of its own. */
const isFinding: Check = (value) => Object.entries(FINDING).every(([name, check]) => check(Object(value)[name]));

/** What each question is about, after its path. */
const QUESTIONS: Readonly<Record<keyof Language, readonly Check[]>> = {
  findings: [],
  fixes: [isFinding],
  format: [],
  nodeTypes: [],
  completions: [isCount],
  hover: [isCount],
  outline: [],
  mentionAt: [isCount],
  mentionsIn: [isCount, isCount],
  definitions: [isCount],
  references: [isCount],
  rename: [isCount, isText],
  extract: [isCount, isText],
  inline: [isCount],
};

export function isWellAsked(question: keyof Language, about: readonly unknown[]): boolean {
  const checks = [isText, ...QUESTIONS[question]];
  return about.length === checks.length && checks.every((check, index) => check(about[index]));
}

const isCall = tagged<Call["type"]>({
  ask: { question: oneOf(...Object.keys(QUESTIONS)), about: Array.isArray },
  create: { path: isText, text: isText },
  save: {},
  run: { path: isText, tree: isText },
  verify: { path: isText, tree: isText },
});

const isWork = shaped({ path: isText, base: optional(isText), confirmed: isStep, pending: listOf(isStep) });

const isMessage = tagged<FromPage["type"]>({
  hello: { version: isCount, page: isText, server: optional(isText), hadDrafts: isFlag, work: listOf(isWork) },
  edit: { epoch: isCount, path: isText, step: isStep },
  overrule: { epoch: isCount, path: isText, id: isText },
  call: { epoch: isCount, id: isCount, call: isCall },
  stop: {},
});

/** What an editor's page sent, or nothing if it is malformed in any way. */
export function readEditorMessage(text: string): FromPage | undefined {
  return readChecked(text, isMessage);
}
