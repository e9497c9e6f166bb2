// The route server's graph: a ring through both doors of the office.
import { distance } from "./world.js";

const NODES = [
  { x: 3.5, y: 1 },
  { x: 6.5, y: 1 },
  { x: 6.5, y: 3.5 },
  { x: 3.5, y: 3.5 },
].map((point, nodeid) => ({ nodeid, position: { ...point, z: 0 } }));

const SPACING = 0.25;

export function nearestNode(point) {
  const gaps = NODES.map(({ position }) => distance(position, point));
  return gaps.indexOf(Math.min(...gaps));
}

function pointsAlong(nodes) {
  return nodes.flatMap(({ position: to }, index) => {
    const from = nodes[index - 1]?.position ?? to;
    const count = Math.max(1, Math.round(distance(from, to) / SPACING));
    const at = (share) => ({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
    return Array.from({ length: count }, (_, step) => at((step + 1) / count));
  });
}

/** The shorter way round the ring that looks free, as its nodes and as points; nothing if there is none. */
export function findRoute(world, startId, goalId) {
  if (NODES[startId] === undefined || NODES[goalId] === undefined) return undefined;
  const routes = [1, NODES.length - 1].map((step) => {
    const nodes = [NODES[startId]];
    while (nodes.at(-1).nodeid !== goalId) nodes.push(NODES[(nodes.at(-1).nodeid + step) % NODES.length]);
    return { nodes, points: pointsAlong(nodes) };
  });
  routes.sort((a, b) => a.points.length - b.points.length);
  return routes.find(({ points }) => points.every((point) => world.looksFree(point)));
}
