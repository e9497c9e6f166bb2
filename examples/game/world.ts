// The garden, and what moves in it. It knows nothing of trees. Lengths are in tiles, and times in seconds.

export interface Point {
  x: number;
  y: number;
}

export interface Body extends Point {
  angle: number;
}

export interface Guard extends Body {
  mood: "calm" | "curious" | "angry";
}

/** All of it is plain data, so a save is `JSON.stringify`. */
export interface World {
  time: number;
  /** How long this frame is. */
  step: number;
  thief: Body;
  guards: Guard[];
  gems: Point[];
  caught: number;
  whistle?: Point & { time: number };
}

/** `#` is a hedge, and `*` a gem. */
export const MAP = [
  "####################",
  "#*.......#........*#",
  "#..................#",
  "#..###.......###...#",
  "#..#*..........#...#",
  "#.......####...#...#",
  "#.......#*.........#",
  "#..##...#.......##.#",
  "#...#.......#....*.#",
  "#...#.......#......#",
  "#.......##.........#",
  "#........#.....#..*#",
  "####################",
];
export const SIGHT = { range: 4, angle: 0.55 };
export const EARSHOT = 6;

const centre = (x: number, y: number): Point => ({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 });
const GATE = centre(1, 11);
export const ROUTES = [
  [centre(1, 2), centre(7, 2), centre(6, 8), centre(1, 5)],
  [centre(17, 2), centre(11, 2), centre(13, 6), centre(17, 5)],
  [centre(14, 9), centre(10, 8), centre(12, 11), centre(18, 9)],
];

export function newWorld(): World {
  return {
    time: 0,
    step: 0,
    thief: { ...GATE, angle: 0 },
    guards: ROUTES.map(([first]) => ({ ...first, angle: 0, mood: "calm" })),
    gems: MAP.flatMap((row, y) => [...row.matchAll(/\*/g)].map(({ index }) => centre(index, y))),
    caught: 0,
  };
}

export const isHedge = (x: number, y: number) => (MAP[Math.floor(y)]?.[Math.floor(x)] ?? "#") === "#";
export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const bearing = (from: Point, to: Point) => Math.atan2(to.y - from.y, to.x - from.x);
const turnBetween = (from: number, to: number) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** How far a lantern shines in one direction. */
export function reach({ x, y }: Point, angle: number): number {
  let far = 0;
  while (far < SIGHT.range && !isHedge(x + far * Math.cos(angle), y + far * Math.sin(angle))) far += 0.04;
  return far;
}

export function sees(guard: Body, point: Point): boolean {
  const angle = bearing(guard, point);
  return Math.abs(turnBetween(guard.angle, angle)) < SIGHT.angle && distance(guard, point) < reach(guard, angle);
}

/** Where to head next on the shortest way round the hedges. It searches outwards from the goal. */
function nextStop(from: Point, goal: Point): Point {
  const here = centre(from.x, from.y);
  const tiles = [centre(goal.x, goal.y)];
  for (const tile of tiles) {
    if (distance(tile, here) <= 1) return tile === tiles[0] ? goal : tile;
    const around = [-1, 1].flatMap((side) => [centre(tile.x + side, tile.y), centre(tile.x, tile.y + side)]);
    tiles.push(...around.filter((next) => !isHedge(next.x, next.y) && tiles.every((old) => distance(old, next) > 0)));
  }
  return from;
}

/** Moves a body by `length`, and lets it slide along a hedge. */
export function move(body: Body, angle: number, length: number): void {
  const [dx, dy] = [Math.cos(angle) * length, Math.sin(angle) * length];
  if (!isHedge(body.x + dx + Math.sign(dx) * 0.25, body.y)) body.x += dx;
  if (!isHedge(body.x, body.y + dy + Math.sign(dy) * 0.25)) body.y += dy;
  body.angle += turnBetween(body.angle, angle) * Math.min(1, length * 4);
}

/** Takes a step towards a goal. Says whether the body is there. */
export function walk(body: Body, goal: Point, length: number): boolean {
  if (distance(body, goal) < 0.4) return true;
  move(body, bearing(body, nextStop(body, goal)), length);
  return false;
}

/** The thief takes the gems that it touches. A guard that touches it sends it back to the gate. */
export function applyRules(world: World): void {
  world.gems = world.gems.filter((gem) => distance(gem, world.thief) > 0.6);
  if (world.guards.every((guard) => distance(guard, world.thief) > 0.55) || distance(world.thief, GATE) < 1) return;
  Object.assign(world.thief, GATE);
  world.caught++;
}
