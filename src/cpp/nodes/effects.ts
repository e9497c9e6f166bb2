import { addTo } from "../../model/collections.ts";
import { Evaluator } from "../evaluate/evaluator.ts";
import type { Place } from "../evaluate/values.ts";
import type { Code, Declaration } from "../symbols/declarations.ts";
import type { Symbols } from "../symbols/symbols.ts";
import { wordsOf } from "../text/lexical.ts";
import { codeOf } from "../text/units.ts";
import { type Effect, Factory } from "./factory.ts";
import { isNodeClass } from "./kinds.ts";
import { EXPORT_CLASS } from "./library.ts";
import { flatten } from "./ports.ts";

const REGISTERS = /\bregister(NodeType|Builder|Simple|Scripting)/;
/** Other code has an effect only through a wrapper. */
const MAY_HAVE_EFFECT = new RegExp(
  String.raw`${REGISTERS.source}|[rR]egister\w*\s*<|REGISTER\w*\s*\(|\b${EXPORT_CLASS}\b|(\.|->)\s*(template\s+)?set\s*[<(]`,
);
/** A function this short may give a name or a default. */
const SHORT_FUNCTION = 400;
const MAY_GIVE_PART = /Port|Manifest|NodeBuilder|^[^(]*\bstring\b/;
/** How many wrappers may stand around one another. */
const MOST_WRAPPERS = 6;

const siteOf = ({ calls }: Effect) => (calls.at(-1) as Place).node.id;

function isPartlyUnknown({ is, result }: Effect): boolean {
  return result === undefined || (is === "node" && flatten(result.ports, result.at).gaps.length > 0);
}

/** Whether a function's callers may supply what one of its effects lacks. */
function waitsForArguments({ is, template, parent, parameters }: Declaration, effect: Effect): boolean {
  if (is !== "function" || !isPartlyUnknown(effect)) return false;
  if (template.length + (parent?.template.length ?? 0) > 0) return true;
  const { given, result } = effect;
  if (result) return Boolean(parameters?.namedChildCount);
  return given?.is === "unknown" && given.at.node.parent?.id === parameters?.id;
}

/** Whether a key's name comes from data. A plain variable mostly has its name in the file, and a node gets its keys from its tree. */
function takesKeyFromData({ is, given }: Effect, { parent }: Declaration, symbols: Symbols): boolean {
  if (is !== "key" || given?.is !== "unknown" || given.at.node.type === "identifier") return false;
  return parent?.is !== "class" || !isNodeClass(symbols.meaningOf(parent), symbols);
}

/**
 * Runs each piece of code that has an effect, since nothing says which of them a program calls. A function whose effect
 * is not known without its arguments is a wrapper, and then its callers are run too.
 * `unfinished` is the code that was too long to run to its end.
 */
export function effectsOf(symbols: Symbols): { effects: Effect[]; unfinished: Code[]; setsKeysFromData: boolean } {
  const { code } = symbols.declared;
  const users = new Map<string, Code[]>();
  for (const it of code) for (const word of wordsOf(codeOf(it))) addTo(users, word, it);
  const wrappers = new Set<Declaration>();
  const evaluator = new Evaluator(symbols, {
    answer: (call, follow) => factory.answer(call, follow),
    hasEffect: (it) => wrappers.has(it),
    isWorthFollowing: (it) => codeOf(it).length < SHORT_FUNCTION || MAY_GIVE_PART.test(codeOf(it)),
  });
  const factory: Factory = new Factory(evaluator);

  const runs = new Map<Code, Effect[]>();
  const unfinished = new Set<Code>();
  let due = code.filter((it) => MAY_HAVE_EFFECT.test(codeOf(it)));
  for (let level = 0; level <= MOST_WRAPPERS; level++) {
    const callers = new Set<Code>();
    for (const it of due) {
      const isFinished = evaluator.start(it);
      const effects = factory.effects.splice(0);
      const hasNodes = effects.some(({ is, result }) => is === "node" && result !== undefined);
      if (!isFinished && (hasNodes || REGISTERS.test(codeOf(it)))) unfinished.add(it);
      runs.set(it, effects);
      if (wrappers.has(it.within) || !effects.some((effect) => waitsForArguments(it.within, effect))) continue;
      wrappers.add(it.within);
      for (const user of users.get(it.within.name) ?? []) if (user !== it) callers.add(user);
    }
    due = [...callers];
  }

  const all = code.flatMap((it) => (runs.get(it) ?? []).map((effect) => ({ effect, within: it.within })));
  const resolved = new Set(all.filter(({ effect }) => effect.result).map(({ effect }) => siteOf(effect)));
  const reached = new Set(all.filter(({ effect }) => effect.calls.length > 1).map(({ effect }) => siteOf(effect)));
  let setsKeysFromData = false;
  const effects = all.flatMap(({ effect, within }) => {
    const site = siteOf(effect);
    // What a wrapper does with unknown arguments says nothing, where its callers gave it real ones.
    if (
      isPartlyUnknown(effect) &&
      evaluator.called.has(within) &&
      wrappers.has(within) &&
      reached.has(site) &&
      resolved.has(site)
    )
      return [];
    setsKeysFromData ||= takesKeyFromData(effect, within, symbols);
    // The fault is the caller's if the call works for others.
    return effect.result ? effect : { ...effect, calls: resolved.has(site) ? effect.calls : effect.calls.slice(-1) };
  });
  return { effects, unfinished: [...unfinished], setsKeysFromData };
}
