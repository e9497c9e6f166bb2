import type { Description, NodeDescription, NodeModel } from "../model/description.ts";
import { isPort } from "../model/ports.ts";

/** A file's models of nodes, by ID. Of two for one ID, the first counts. */
export function nodeModelsOf({ models }: Description): Map<string, NodeModel> {
  const ofNodes = models.filter(({ category }) => category !== "SubTree");
  return new Map(ofNodes.reverse().map((model) => [model.id, model]));
}

/** The attributes of a node that can only be ports. */
export function givenPorts({ attributes }: NodeDescription): string[] {
  return attributes.filter(isPort).map(({ name }) => name);
}
