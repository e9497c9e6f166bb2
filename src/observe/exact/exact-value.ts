import { decode, Encoder, type Json, type Obstacle } from "../../blackboard/value-codec.ts";
import { type Preview, preview } from "../preview.ts";

/** A whole value as JSON data. What JSON cannot hold is an object whose `$` says what it is. */
export type Exact = Json;

/** With the levels of the line around it, this is below what a reader takes. */
const DEEPEST = 24;
const MOST_OBJECTS = 2 ** 20;

/** Stands for a value that is not data, such as a function or a socket. It can only be passed on. */
class Opaque {
  readonly preview: Preview;

  constructor(shown: Preview) {
    this.preview = shown;
  }
}

class Watcher extends Encoder {
  protected blocked(value: unknown, obstacle: Obstacle): Json {
    if (obstacle === "size") return { $: "opaque", value: "…" };
    return { $: "opaque", value: preview(value) };
  }

  /** Watching runs none of the program's code, so a getter is not called. */
  protected field(object: object, key: string): unknown {
    return Object.getOwnPropertyDescriptor(object, key)?.value;
  }

  protected override object(value: object): Json {
    try {
      return value instanceof Opaque ? { $: "opaque", value: value.preview } : super.object(value);
    } catch {
      return this.blocked(value, "kind");
    }
  }
}

/** Keeps numbers, text, lists and plain objects whole. Any other object is kept as its preview. It never throws. */
export function toExact(value: unknown): Exact {
  return new Watcher(DEEPEST, MOST_OBJECTS).encode(value);
}

export function fromExact(exact: Exact): unknown {
  return decode(exact, (_, shown) => new Opaque(shown));
}
