import { type Context, type Inputs, inout, input, type Ports, t } from "../index.ts";
import type { Release } from "./releases.ts";

export const optionalText = input(t.string, { optional: true });

/** Empty for the server's only or default plugin. */
export const pluginId = input(t.string, { default: "" });

/** Nav2's own limit is some milliseconds, which no bridge meets, so this one can only lengthen ours. */
export const serverTimeout = input(t.unsigned, { optional: true, description: "Milliseconds to wait, if over 4,000" });

/** A port that names a frame. Humble has a fixed default, and later releases take the navigator's parameter. */
export function frameInput(release: Release, inHumble: string): typeof optionalText {
  return release.since("jazzy")
    ? optionalText
    : (input(t.string, { default: inHumble }) as unknown as typeof optionalText);
}

export function framePorts(release: Release) {
  return { global_frame: frameInput(release, "map"), robot_base_frame: frameInput(release, "base_link") };
}

/** Nav2's recoveries count themselves in this entry. */
export const recoveryPorts = {
  number_recoveries: inout(t.integer, { default: "{number_recoveries}", optional: true }),
};

export function countRecovery({ inputs, outputs }: Context<typeof recoveryPorts>): void {
  outputs.number_recoveries = (inputs.number_recoveries ?? 0) + 1;
}

/**
 * The fields whose value is not the default of their port. A bridge refuses a field that the robot's version of Nav2
 * lacks, so one that came after Humble is sent only when the tree asks for it.
 */
export function changedFields<P extends Ports>(ports: P, inputs: Inputs<P>): object {
  const values: Readonly<Record<string, unknown>> = inputs;
  const changed = Object.keys(ports).filter(
    (name) => values[name] !== undefined && values[name] !== ports[name].default,
  );
  return Object.fromEntries(changed.map((name) => [name, values[name]]));
}
