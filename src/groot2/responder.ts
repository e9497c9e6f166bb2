import { randomUUID } from "node:crypto";
import { encode } from "@msgpack/msgpack";
import { codeOf } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { loggedStatus, packTransition, refuseOversized, TRANSITION_BYTES } from "../observe/btcpp-transitions.ts";
import { blackboardName, instancesOf, toBtcppXml } from "../observe/btcpp-xml.ts";
import { outlineOf } from "../observe/outline.ts";
import { type Preview, preview } from "../observe/preview.ts";
import type { Transition } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";
import type { Hooks } from "./hooks.ts";
import * as protocol from "./protocol.ts";
import type { Frames } from "./publisher-worker.ts";

const { MOST_TRANSITIONS, STATUS_BYTES } = protocol;
/** Under this name, the main tree's blackboard goes along with any subtree's. */
const ROOT = "ROOT";
/** A request may name so many blackboards that the tree lacks. Reading millions would hold up its thread. */
const SPARE_NAMES = 1000;

/** Answers Groot2's requests about one tree. */
export class Responder {
  private readonly tree: Tree;
  private readonly hooks: Hooks;
  private readonly uuid = Buffer.from(randomUUID().replaceAll("-", ""), "hex");
  private readonly xml: string;
  /** Scopes by the names of their blackboards. */
  private readonly scopes: Map<string, string>;
  /** These are listed even while they are unset. */
  private readonly portEntries: readonly { readonly scope: string; readonly key: string }[];
  /** The reply to STATUS, and where in it each node's status is. */
  private readonly statuses: Buffer;
  private readonly statusOffsets: Uint32Array;
  /** A ring of the latest transitions. */
  private readonly transitions = new DataView(new ArrayBuffer(MOST_TRANSITIONS * TRANSITION_BYTES));
  private transitionCount = 0;
  private recordingFrom: number | undefined;

  constructor(tree: Tree, hooks: Hooks) {
    const outline = outlineOf(tree.blueprint);
    refuseOversized(outline, "The Groot2 protocol");
    const instances = instancesOf(outline);
    this.tree = tree;
    this.hooks = hooks;
    this.xml = toBtcppXml(outline);
    this.scopes = new Map(instances.toReversed().map((instance) => [blackboardName(instance), instance.scope]));
    this.portEntries = outline.nodes.flatMap(({ entries }) => entries ?? []);
    this.statuses = Buffer.alloc(outline.nodes.length * STATUS_BYTES);
    this.statusOffsets = new Uint32Array(outline.nodes.length + 1);
    for (const [index, { uid }] of instances.flatMap(({ nodes }) => nodes).entries()) {
      this.statusOffsets[uid] = this.statuses.writeUint16LE(uid, index * STATUS_BYTES);
      this.statuses[this.statusOffsets[uid]] = codeOf(tree.status(tree.blueprint.nodes[uid - 1]));
    }
  }

  readonly observe = ({ node, from, to, time }: Transition): void => {
    const { uid } = node;
    const status = loggedStatus(codeOf(from), codeOf(to));
    if (status < 0 || this.tree.blueprint.nodes[uid - 1] !== node) return;
    const offset = this.statusOffsets[uid];
    this.statuses[offset] = protocol.shownCode(this.statuses[offset], status);
    if (this.recordingFrom === undefined) return;
    const slot = this.transitionCount++ % MOST_TRANSITIONS;
    const micros = Math.max(time - this.recordingFrom, 0) * 1000;
    packTransition(this.transitions, slot * TRANSITION_BYTES, micros, uid, status);
  };

  /** It never throws: whatever is wrong with a request is the reply. */
  answer(client: string, [header, ...bodies]: readonly Uint8Array[]): Frames {
    function body(): string {
      if (bodies.length !== 1) throw new Error("must be 2 parts message");
      return new TextDecoder().decode(bodies[0]);
    }
    try {
      if (header?.length !== protocol.HEADER_BYTES) throw new Error("wrong request header");
      const reply = this.perform(client, protocol.typeOf(header), body);
      const replyHeader = Uint8Array.of(protocol.PROTOCOL, ...header.subarray(1), ...this.uuid);
      return reply === undefined ? [replyHeader] : [replyHeader, reply];
    } catch (error) {
      return [protocol.ERROR, messageOf(error)];
    } finally {
      this.hooks.heard(client);
    }
  }

  private perform(client: string, type: string, body: () => string): Uint8Array | string | undefined {
    const { hooks } = this;
    // The tree's thread does the parsing, so a client that may only watch is refused before that.
    function json(): unknown {
      hooks.checkAllowed();
      return JSON.parse(body());
    }
    switch (type) {
      case protocol.FULL_TREE:
        return this.xml;
      case protocol.STATUS:
        return this.statuses;
      case protocol.BLACKBOARDS:
        return encode(this.blackboards(new Set(body().split(";", this.scopes.size + SPARE_NAMES))), { sortKeys: true });
      case protocol.TOGGLE_RECORDING:
        return this.toggleRecording(body());
      case protocol.TRANSITIONS:
        return this.takeTransitions();
      case protocol.LIST_HOOKS:
        return JSON.stringify(hooks.list());
      case protocol.INSERT_HOOKS:
        return void hooks.insert(client, json());
      case protocol.UNLOCK:
        return void hooks.unlock(json());
      case protocol.REMOVE_HOOK:
        return void hooks.remove(json());
      case protocol.REMOVE_ALL_HOOKS:
        return void hooks.removeAll();
      case protocol.DISABLE_ALL_HOOKS:
        return void hooks.disableAll();
      default:
        throw new Error("Request not recognized");
    }
  }

  /** Whatever is empty is null, as in BehaviorTree.CPP's JSON library. */
  private blackboards(names: Set<string>): object | null {
    const asked = new Map([...this.scopes].filter(([name]) => names.has(name)));
    if (!asked.has(ROOT) && [...asked.values()].some((scope) => scope !== "")) asked.set(ROOT, "");
    const entries = new Map(Array.from(asked.values(), (scope): [string, [string, Preview][]] => [scope, []]));
    for (const { scope, key } of this.portEntries) entries.get(scope)?.push([key, null]);
    for (const { scope, key, value } of this.tree.entries()) entries.get(scope)?.push([key, preview(value)]);
    const orNull = (pairs: (readonly [string, unknown])[] = []) =>
      pairs.length > 0 ? Object.fromEntries(pairs) : null;
    return orNull(Array.from(asked, ([name, scope]) => [name, orNull(entries.get(scope))]));
  }

  private toggleRecording(command: string): string | undefined {
    if (command === "stop") this.recordingFrom = undefined;
    if (command !== "start") return undefined;
    this.recordingFrom = this.tree.now;
    this.transitionCount = 0;
    return String(Date.now() * 1000);
  }

  private takeTransitions(): Uint8Array {
    const ring = new Uint8Array(this.transitions.buffer);
    const split = (this.transitionCount % MOST_TRANSITIONS) * TRANSITION_BYTES;
    const older = this.transitionCount < MOST_TRANSITIONS ? [] : [ring.subarray(split)];
    this.transitionCount = 0;
    return Buffer.concat([...older, ring.subarray(0, split)]);
  }
}
