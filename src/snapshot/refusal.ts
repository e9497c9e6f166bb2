import { SnapshotError } from "../define/errors.ts";
import { messageOf } from "../model/text.ts";

export function refuse(problem: string, options?: ErrorOptions): never {
  throw Object.assign(new SnapshotError(`Cannot restore the snapshot: ${problem}`), options);
}

export function damaged(sign: string, options?: ErrorOptions): never {
  refuse(`it is damaged, since ${sign}.`, options);
}

/** Does work that fails only if `part` of the snapshot is nonsense. */
export function reading<T>(part: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof SnapshotError) throw cause;
    damaged(`${part} cannot be read (${messageOf(cause)})`, { cause });
  }
}
