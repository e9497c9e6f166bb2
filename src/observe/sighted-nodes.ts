import type { Outline, OutlineNode } from "./outline.ts";

/** What a line of a `.jsonl` tells of its node. */
export interface Sighting {
  readonly id: string;
  readonly name: string;
  readonly path: string;
}

const UNSEEN = "(not in the log)";

/** The path of a node's parent. A name may itself have a slash, and a namesake has a number after it. */
function parentPath({ name, path }: Sighting): string {
  const unnumbered = path.endsWith(`/${name}`) ? path : path.replace(/\[\d+\]$/, "");
  return path.slice(0, unnumbered.endsWith(`/${name}`) ? unnumbered.length - name.length - 1 : path.lastIndexOf("/"));
}

/**
 * The tree as far as JSON lines show it: they have no outline, but each transition names its node. Nodes that have
 * no line still take up their uids, so they are the ancestors that a path names, or else blanks.
 */
export function outlineOfSightings(sightings: ReadonlyMap<number, Sighting>, nodeCount: number): Outline {
  const nodes: Pick<OutlineNode, "uid" | "parent" | "id" | "name">[] = [];
  const [treeId = ""] = sightings.values().next().value?.path.split("/", 1) ?? [];
  /** The nodes from the root down to the latest. */
  const line: { readonly uid: number; readonly path: string }[] = [];

  function add(id: string, name: string, path?: string): void {
    const uid = nodes.push({ uid: nodes.length + 1, parent: line.at(-1)?.uid ?? 0, id, name });
    if (path !== undefined || uid === 1) line.push({ uid, path: path ?? treeId });
  }

  for (const [uid, sighting] of [...sightings].sort(([a], [b]) => a - b)) {
    const above = `${parentPath(sighting)}/`;
    while (line.length > 1 && !above.startsWith(`${line.at(-1)?.path}/`)) line.pop();
    let path = line.at(-1)?.path ?? treeId;
    for (const name of above.slice(path.length + 1).split("/", uid - 1 - nodes.length)) {
      path += `/${name}`;
      if (name !== "") add(name, name, path);
    }
    while (nodes.length < uid - 1) add(UNSEEN, UNSEEN);
    add(sighting.id, sighting.name, sighting.path);
  }
  line.length = Math.min(line.length, 1);
  while (nodes.length < nodeCount) add(UNSEEN, UNSEEN);

  const whole = nodes.map((node): OutlineNode => {
    const category = nodes[node.uid]?.parent === node.uid ? "Control" : "Action";
    return { ...node, category, attributes: [], scope: "" };
  });
  return { id: treeId, nodes: whole, models: [] };
}
