import {
  type Context,
  condition,
  type Inputs,
  input,
  type LeafDefinition,
  type Port,
  type Ports,
  type Result,
  type TreeNode,
  type TreeView,
  t,
} from "../../index.ts";
import { type RosEnv, rosOf, withNeed } from "../../ros/needs.ts";
import type { Ros } from "../../ros/ros.ts";
import { call } from "../../ros/ros-service.ts";
import { sameValue } from "../../ros/same-value.ts";
import type { Message, Reply } from "../../ros/transport.ts";
import { samePath } from "../geometry.ts";
import { serverTimeout } from "../ports.ts";
import { byRelease, portsIf, type Release } from "../releases.ts";
import { ownerOf } from "./owners.ts";
import { noteParameters, patienceMs } from "./patience.ts";

/** From one reply to the next question, while the node guards something. */
const INTERVAL_MS = 100;
/** How long a reply counts once the inputs have changed. A wait that is longer than this is reported. */
const GRACE_MS = 1000;

type Common = { server_timeout: typeof serverTimeout; service_name: Port<string, "input", "default"> };

export interface Nav2QuerySpec<P extends Ports> {
  readonly description: string;
  readonly type: string;
  readonly server: string;
  /** It has no port `service_name`. */
  readonly hasFixedServer?: boolean;
  readonly ports: P;
  /** Makes the request, on every tick. Without one there is nothing to ask, and `judge` gets no response. */
  readonly request: (inputs: Inputs<P>) => Message | undefined;
  /** `request` is the one that was answered, which may be older than the inputs. */
  readonly judge: (context: Context<P>, answer?: { request: Message; response: Message }) => Result | boolean;
}

interface Question {
  request: Message;
  readonly askedAt: number;
  /** When the inputs came to differ from it. */
  outdatedAt?: number;
  reply?: Reply;
  repliedAt?: number;
}

/** A node's questions. They are kept beside its memory, so that no old answer outlasts a reset or enters a snapshot. */
interface Inquiry {
  readonly node: TreeNode;
  tick: number;
  isWaiting?: boolean;
  open?: Question;
  answered?: Question;
}

const inquiries = new WeakMap<object, Inquiry>();

function inquiryOf({ memory, tree, path }: Context<Common, unknown, object>): Inquiry {
  const inquiry = inquiries.get(memory) ?? {
    node: tree.blueprint.nodes.find((node) => node.path === path) as TreeNode,
    tick: -Infinity,
  };
  inquiries.set(memory, inquiry);
  return inquiry;
}

/** Whether to be RUNNING would halt a later branch of some reactive control above the node. */
function isGuarding(node: TreeNode, tree: TreeView): boolean {
  const { parent } = node;
  if (parent === undefined) return false;
  const later = /Reactive|WhileDoElse/.test(parent.id) ? parent.children.slice(parent.children.indexOf(node) + 1) : [];
  return later.some((sibling) => tree.status(sibling) === "RUNNING") || isGuarding(parent, tree);
}

function compare(question: Question | undefined, request: Message, now: number): void {
  if (question === undefined || question.outdatedAt !== undefined) return;
  const { path, ...rest } = request;
  const { path: askedPath, ...asked } = question.request;
  // To keep the newer of two equal paths saves comparing them again.
  if (samePath(path, askedPath) && sameValue(rest, asked)) question.request = request;
  else question.outdatedAt = now;
}

function define(id: string, spec: Nav2QuerySpec<Common>): LeafDefinition<Common, RosEnv> {
  function serviceOf(ros: Ros, { service_name: name = spec.server }: Inputs<Common>) {
    return ros.service(name, spec.type, ownerOf(name));
  }

  function ask({ inputs, tree }: Context<Common>, env: RosEnv, request: Message): Question {
    const { ros } = env;
    const service = serviceOf(ros, inputs);

    const question: Question = { request, askedAt: ros.session.now() };
    noteParameters(inputs, env);
    const timeoutMs = patienceMs(inputs);
    function hear(reply: Reply): void {
      question.reply = reply;
      question.repliedAt = ros.session.now();
      tree.wake();
    }
    // To encode a long path takes more time than a tick has.
    ros.session.clock.schedule(() => call(ros, service, request, timeoutMs, hear), 0);
    return question;
  }

  /** Brings the inquiry up to date, and says why there is no answer to give, if so. */
  function lackOf(context: Context<Common>, env: RosEnv, inquiry: Inquiry): string | undefined {
    const ros = rosOf(context, env);
    const service = serviceOf(ros, context.inputs);
    const request = spec.request(context.inputs);
    const now = ros.session.now();
    const error = ros.fault ?? service.fault;
    if (request === undefined || error !== undefined) {
      inquiry.open = undefined;
      inquiry.answered = request && { request, askedAt: now, outdatedAt: -Infinity, reply: { error: error as string } };
      return undefined;
    }
    if (inquiry.open?.reply !== undefined) [inquiry.answered, inquiry.open] = [inquiry.open, undefined];
    const { answered } = inquiry;
    compare(answered, request, now);
    compare(inquiry.open, request, now);
    const dueAt = (answered?.repliedAt ?? -Infinity) + INTERVAL_MS;
    // A request that is sent before its server has been found is lost.
    if (inquiry.open === undefined && now >= dueAt && service.isSettled) inquiry.open = ask(context, env, request);
    const staleAt = answered === undefined ? -Infinity : (answered.outdatedAt ?? Infinity) + GRACE_MS;
    const lookAgainMs = inquiry.open === undefined ? (dueAt > now ? dueAt - now : INTERVAL_MS) : staleAt - now;
    if (lookAgainMs > 0 && lookAgainMs < Infinity) context.wakeAt(context.now + lookAgainMs);
    if (now < staleAt) return undefined;
    return now - (inquiry.open?.askedAt ?? now) < GRACE_MS ? "" : `${service.server.name} is slow to answer`;
  }

  const definition = condition<Common, RosEnv, undefined, object>(id, {
    description: spec.description,
    ports: {
      ...spec.ports,
      ...portsIf(!spec.hasFixedServer, {
        service_name: input(t.string, { default: spec.server }) as Common["service_name"],
      }),
      server_timeout: serverTimeout,
    },
    memory: () => ({}),
    waitsFor(context, env) {
      const { tree } = context;
      const inquiry = inquiryOf(context);
      const goesOn = inquiry.tick === tree.ticks - 1 && (inquiry.isWaiting || isGuarding(inquiry.node, tree));
      if (!goesOn) inquiry.open = inquiry.answered = undefined;
      inquiry.tick = tree.ticks;
      const lack = lackOf(context, env, inquiry);
      inquiry.isWaiting = lack !== undefined;
      return lack;
    },
    tick(context) {
      const { answered } = inquiryOf(context);
      if (answered?.reply === undefined) return spec.judge(context);
      const { request, reply } = answered;
      if ("error" in reply) return context.fail(reply.error);
      if (reply.response.success === false) return context.fail("the server gave success: false");
      return spec.judge(context, { request, response: reply.response });
    },
  });
  return withNeed(definition, (ros, inputs: Inputs<Common>) => {
    const service = serviceOf(ros, inputs);
    return () => service.isSettled;
  });
}

/**
 * Defines a node that asks a service a question. Nav2's blocks its tick for the reply, and this one is RUNNING until
 * then. Where that would halt what it guards, it gives the latest reply instead, and asks again meanwhile.
 */
export function nav2Query<P extends Ports>(
  id: string,
  specFor: (release: Release) => Nav2QuerySpec<P>,
): LeafDefinition<P & Common, RosEnv> {
  // `define` and the spec each use only their own ports, so the casts are safe.
  const definition = byRelease((release) => define(id, specFor(release) as unknown as Nav2QuerySpec<Common>));
  return definition as unknown as LeafDefinition<P & Common, RosEnv>;
}
