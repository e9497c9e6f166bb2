// The floor, the obstacles on it, and the robot's body.

/** `#` is a wall and `D` the dock. A cell is half a metre wide; x runs right and y down from the top left cell. */
const OFFICE = [
  "#####################",
  "#.........#.........#",
  "#.D.................#",
  "#.........#.........#",
  "#...##....#....##...#",
  "#...##....#....##...#",
  "#.........#.........#",
  "#...................#",
  "#.........#.........#",
  "#####################",
];

const CELL = 0.5;
const SENSOR_RANGE = 2.6;
const CHARGE_PER_METRE = 0.015;

const cellOf = ({ x, y }) => `${Math.round(x / CELL)},${Math.round(y / CELL)}`;

function pointOf(cell) {
  const [x, y] = cell.split(",").map((index) => index * CELL);
  return { x, y };
}

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class World {
  obstacles = new Set();
  /** The obstacles that the robot has seen. Like a costmap, it keeps them until it is cleared or sees them gone. */
  costmap = new Set();
  battery = 1;
  /** Metres a second along a path. */
  speed = 1;
  isDocked = false;
  /** Whether the collision monitor is on. */
  isMonitored = true;
  /** How far to the left of its path the controller takes the robot to be. */
  drift = 0;
  #floor = new Set();

  constructor(map = OFFICE) {
    this.map = map;
    for (const [row, line] of map.entries()) {
      for (const [column, mark] of [...line].entries()) {
        if (mark !== "#") this.#floor.add(`${column},${row}`);
        if (mark === "D") this.dock = pointOf(`${column},${row}`);
      }
    }
    this.robot = { ...this.dock, yaw: 0 };
  }

  /** Puts an obstacle down, and returns the function that takes it away. */
  block(x, y) {
    const cell = cellOf({ x, y });
    this.obstacles.add(cell);
    return () => this.obstacles.delete(cell);
  }

  /** Closes one of the office's doors, then both, then neither, and so on. Returns the function that stops it. */
  closeDoorsNowAndThen() {
    const [north, south] = [cellOf({ x: 5, y: 1 }), cellOf({ x: 5, y: 3.5 })];
    const turns = [[north], [north], [north, south], [south], []];
    let turn = 0;
    const timer = setInterval(() => {
      this.obstacles = new Set(turns[turn++ % turns.length]);
    }, 3000);
    return () => clearInterval(timer);
  }

  sense() {
    for (const cell of [...this.obstacles, ...this.costmap]) {
      if (distance(pointOf(cell), this.robot) > SENSOR_RANGE) continue;
      if (this.obstacles.has(cell)) this.costmap.add(cell);
      else this.costmap.delete(cell);
    }
  }

  /** Clears a part of the costmap. What is still in sight comes back at once. */
  forget(isCleared) {
    for (const cell of this.costmap) if (isCleared(pointOf(cell))) this.costmap.delete(cell);
    this.sense();
  }

  /** Whether the robot, by what it knows, may go there. */
  looksFree(point) {
    return this.#floor.has(cellOf(point)) && !this.costmap.has(cellOf(point));
  }

  /** The shortest known way to `goal`, as points; nothing if there is none. */
  plan(goal, start = this.robot) {
    const cameFrom = new Map([[cellOf(start), undefined]]);
    // A Map's iterator reaches what is added on the way, which makes this a breadth-first search.
    for (const cell of cameFrom.keys()) {
      const { x, y } = pointOf(cell);
      for (const [dx, dy] of [
        [CELL, 0],
        [-CELL, 0],
        [0, CELL],
        [0, -CELL],
      ]) {
        const next = { x: x + dx, y: y + dy };
        if (this.looksFree(next) && !cameFrom.has(cellOf(next))) cameFrom.set(cellOf(next), cell);
      }
    }
    if (!cameFrom.has(cellOf(goal))) return undefined;
    const way = [{ x: goal.x, y: goal.y }];
    for (let cell = cameFrom.get(cellOf(goal)); cell !== undefined; cell = cameFrom.get(cell))
      way.unshift(pointOf(cell));
    return way;
  }

  /** Moves along the heading, or back if `metres` is negative. Returns whether it could. */
  advance(metres) {
    const { robot } = this;
    const next = { x: robot.x + metres * Math.cos(robot.yaw), y: robot.y + metres * Math.sin(robot.yaw) };
    const isBlocked = this.obstacles.has(cellOf(next)) && cellOf(next) !== cellOf(robot);
    if (isBlocked || !this.#floor.has(cellOf(next)) || this.battery === 0) return false;
    Object.assign(robot, next);
    this.isDocked = false;
    this.battery = Math.max(0, this.battery - Math.abs(metres) * CHARGE_PER_METRE);
    return true;
  }

  draw() {
    const markOf = (cell, mark) => (cell === cellOf(this.robot) ? "R" : this.obstacles.has(cell) ? "X" : mark);
    const rows = this.map.map((line, row) =>
      [...line].map((mark, column) => markOf(`${column},${row}`, mark)).join(" "),
    );
    return [...rows, `battery ${Math.round(this.battery * 100)}%${this.isDocked ? ", charging" : ""}`].join("\n");
  }
}
