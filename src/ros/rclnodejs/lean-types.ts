import { type Codec, canCode, codecOf, type Field } from "../cdr.ts";
import type { Message } from "../transport.ts";

// rclnodejs makes a dozen objects for each number of a message, so that a long path takes it most of a second. These
// classes stand in for its generated ones. They go through the serialized form, which its native part makes quickly.

// biome-ignore lint/suspicious/noExplicitAny: rclnodejs generates these classes for each installation.
export type Generated = any;

/** The parts of the rclnodejs module that this needs. */
export interface Serializer {
  require(type: Generated): Generated;
  serializeMessage(message: Generated, type: Generated): Uint8Array;
  deserializeMessage(bytes: Generated, type: Generated): unknown;
}

/** The module, if it is of a release that takes a class in place of a type's name, as 2.2 does and 1.9 does not. */
export function serializerOf(rclnodejs: Partial<Serializer>): Serializer | undefined {
  try {
    return rclnodejs.require?.(rclnodejs.require("action_msgs/msg/GoalInfo")) && (rclnodejs as Serializer);
  } catch {
    return undefined;
  }
}

/** A client needs the list of goals only to let go of its own that have just ended. */
const LAST_LISTED = 32;

function fieldsOf(Stock: Generated): Field[] {
  const sample = new Stock();
  return Stock.ROSMessageDef.fields.map(({ name, type, default_value }: Generated): Field => {
    const length = type.isArray ? (type.isFixedSizeArray ? type.arraySize : "any") : undefined;
    if (type.isPrimitiveType) return { name, type: type.type, length, fallback: default_value ?? undefined };
    return {
      name,
      type: fieldsOf(type.isArray ? sample[name].classType.elementType : sample[name].constructor),
      length,
    };
  });
}

/** A middleware frees the old items of a list of messages when it fills one again, but not those of other lists. */
function isReusable(fields: readonly Field[]): boolean {
  return fields.every(({ type, length }) =>
    typeof type === "string" ? length !== "any" : length === "any" || isReusable(type),
  );
}

/** The codec for a generated message class, if there can be one. */
export function codecFor(Stock: Generated): Codec | undefined {
  const fields = fieldsOf(Stock);
  return canCode(fields) ? codecOf(fields) : undefined;
}

/** One C struct serves all the messages of a class, since rclnodejs is done with each before it begins the next. */
function leanMessage(rclnodejs: Serializer, Stock: Generated, adapt = (message: Message) => message): Generated {
  const fields = fieldsOf(Stock);
  if (!canCode(fields) || !isReusable(fields)) return Stock;
  const codec = codecOf(fields);
  const struct = new Stock.refObjectType().ref();
  class Struct {
    static readonly type = () => Stock.type();
    toRawROS = () => struct;
    serialize = () => struct;
  }
  return class {
    static readonly type = Struct.type;
    static destroyRawROS(): void {}
    #message: Message | undefined;

    constructor(message?: object) {
      Object.assign(this, message);
    }

    toRawROS(): unknown {
      return struct;
    }

    serialize(): unknown {
      const { buffer, byteLength } = codec.write(this);
      rclnodejs.deserializeMessage(Buffer.from(buffer, 0, byteLength), Struct);
      return struct;
    }

    deserialize(): void {
      this.#message = codec.read(rclnodejs.serializeMessage(new Struct(), Struct));
      Object.assign(this, adapt(this.#message));
    }

    toPlainObject(): unknown {
      return this.#message;
    }
  };
}

/** rclnodejs knows an interface by its being a function that has `type`. */
const standIn = (Stock: Generated, parts: object): Generated => Object.assign(() => {}, { type: Stock.type }, parts);

export function leanService(rclnodejs: Serializer, Stock: Generated): Generated {
  const [Request, Response] = [Stock.Request, Stock.Response].map((part) => leanMessage(rclnodejs, part));
  return standIn(Stock, { Request, Response });
}

export function leanAction(rclnodejs: Serializer, Stock: Generated): Generated {
  const { SendGoalService, GetResultService, FeedbackMessage, CancelGoal, GoalStatusArray } = Stock.impl;
  const lastListed = ({ status_list }: Message) => ({ status_list: { data: status_list.slice(-LAST_LISTED) } });
  return standIn(Stock, {
    impl: {
      SendGoalService: leanService(rclnodejs, SendGoalService),
      GetResultService: leanService(rclnodejs, GetResultService),
      FeedbackMessage: leanMessage(rclnodejs, FeedbackMessage),
      GoalStatusArray: leanMessage(rclnodejs, GoalStatusArray, lastListed),
      CancelGoal,
    },
  });
}
