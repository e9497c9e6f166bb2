// Groot2's protocol 2. A request is a header frame and perhaps a body, on a REQ socket. The reply repeats the header
// with the tree's UUID, or is the frames "error" and a message. A PUB socket, one port up, tells of breakpoints.

import { randomInt } from "node:crypto";
import { type Code, IDLE, type Result } from "../model/status.ts";
import type { Position } from "../observe/debugger.ts";

export const DEFAULT_PORT = 1667;
/** How long a publisher lets its hooks act after the last request. */
export const DEFAULT_HEARTBEAT_MS = 5000;
export const PROTOCOL = 2;
export const HEADER_BYTES = 6;
export const UUID_BYTES = 16;
/** Up to 4.8.2, BehaviorTree.CPP does not seed its generator, so every tree has this UUID. */
export const UNSEEDED_UUID = "5cbb91d0f69e4e22aefae1e7791fc3d5";
export const ERROR = "error";

export const FULL_TREE = "T";
export const STATUS = "S";
export const BLACKBOARDS = "B";
export const INSERT_HOOKS = "I";
export const REMOVE_HOOK = "R";
export const HOOK_REACHED = "N";
export const UNLOCK = "U";
export const LIST_HOOKS = "D";
export const REMOVE_ALL_HOOKS = "A";
export const DISABLE_ALL_HOOKS = "X";
export const TOGGLE_RECORDING = "r";
export const TRANSITIONS = "t";

/** A publisher keeps only this many transitions between two requests for them. */
export const MOST_TRANSITIONS = 1000;
/** In a reply to STATUS, a node is two bytes of uid and one of status. */
export const STATUS_BYTES = 3;
/** There, an idle node has this plus the status that it had before. */
export const IDLE_AFTER = 10;

export function shownCode(before: Code, status: Code): number {
  return status === IDLE ? IDLE_AFTER + before : status;
}

/** By their number in a hook. */
export const POSITIONS: readonly Position[] = ["before", "after"];
export const MODE_BREAKPOINT = 0;
export const MODE_REPLACE = 1;

/** A breakpoint or a replaced result, as JSON on the wire. SKIPPED stands for the node's own result. */
export interface Hook {
  desired_status: Result;
  enabled: boolean;
  mode: number;
  once: boolean;
  position: number;
  uid: number;
}

/** A node has at most one hook at each position. */
export function hookKey({ uid, position }: Pick<Hook, "uid" | "position">): number {
  return uid * POSITIONS.length + position;
}

export function header(type: string): Buffer {
  const bytes = Buffer.from([PROTOCOL, type.charCodeAt(0), 0, 0, 0, 0]);
  bytes.writeUint32LE(randomInt(2 ** 32), 2);
  return bytes;
}

export function typeOf(frame: Uint8Array): string {
  return String.fromCharCode(frame[1]);
}
