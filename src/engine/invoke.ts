import type { Callback } from "../define/definition.ts";

/**
 * Calls the callback of a single node. This one call serves so many callbacks that V8 inlines none of them here, and
 * so compiles each alone, with room to inline its ports.
 */
export const invoke = (callback: Callback, context: unknown, env: unknown): unknown => callback(context, env);
