import type { Inputs, LeafDefinition, Ports } from "../../index.ts";
import type { RosEnv } from "../../ros/needs.ts";
import { type RosServiceSpec, rosService } from "../../ros/ros-service.ts";
import { serverTimeout } from "../ports.ts";
import { byRelease, type Release } from "../releases.ts";
import { ownerOf } from "./owners.ts";
import { noteParameters, patienceMs } from "./patience.ts";

const commonPorts = { server_timeout: serverTimeout };

type Common = typeof commonPorts;

interface Nav2ServiceSpec<P extends Ports> extends Omit<RosServiceSpec<P>, "ports" | "server" | "canStart"> {
  readonly ports: P;
  readonly server: (inputs: Inputs<P>) => string;
}

/** Defines a node that has a service do something. For one that only asks, see `nav2Query`. */
export function nav2Service<P extends Ports>(
  id: string,
  specFor: (release: Release) => Nav2ServiceSpec<P>,
): LeafDefinition<P & Common, RosEnv> {
  const definition = byRelease((release) => {
    // This function and the spec each use only their own ports, so the casts are safe.
    const spec = specFor(release) as unknown as Nav2ServiceSpec<Common>;
    return rosService<Common>(id, {
      ...spec,
      ports: { ...spec.ports, ...commonPorts },
      node: (inputs) => ownerOf(spec.server(inputs)),
      timeoutMs: patienceMs,
      canStart({ inputs }, env) {
        noteParameters(inputs, env);
        return true;
      },
    });
  });
  return definition as unknown as LeafDefinition<P & Common, RosEnv>;
}
