import { type CustomType, type PortType, t } from "../index.ts";

/** BehaviorTree.CPP's JSON names the type of each object in this field, which a bridge would refuse. */
const TYPE_NAME = "__type";

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function withoutTypeNames(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutTypeNames);
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([name]) => name !== TYPE_NAME);
  return Object.fromEntries(fields.map(([name, field]) => [name, withoutTypeNames(field)]));
}

/** A port type for a ROS message, which also takes the JSON that Nav2 writes. */
export function messageType<T>(name: string, options: CustomType<T> = {}): PortType<T> {
  const type = t.custom(name, { ...options, holdsText: false });
  // An entry is read on every tick, and a path may be long.
  const cleaned = new WeakMap<object, unknown>();
  function clean(value: unknown): unknown {
    const outermost = Array.isArray(value) ? value[0] : value;
    if (!isObject(value) || !isObject(outermost) || !(TYPE_NAME in outermost)) return value;
    if (!cleaned.has(value)) cleaned.set(value, withoutTypeNames(value));
    return cleaned.get(value);
  }
  return {
    ...type,
    parse: (text, enums) => withoutTypeNames(type.parse(text, enums)) as T,
    accept: (value) => type.accept(clean(value)),
  };
}
