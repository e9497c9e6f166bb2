import type { DebugControls } from "../observe/debugger.ts";
import type { Command } from "./protocol.ts";

/** The commands that any {@link DebugControls} can carry out. */
export const DEBUG_COMMANDS = ["break", "clear", "resume", "step"] as const;

/** Carries out a command if it is one of {@link DEBUG_COMMANDS}. */
export function debug(controls: DebugControls, command: Command): void {
  if (command.type === "break") controls.setBreakpoint(command.breakpoint);
  else if (command.type === "clear") controls.clearBreakpoint(command.uid, command.position);
  else if (command.type === "resume") controls.resume(command.result);
  else if (command.type === "step") controls.step(command.until, command.result);
}
