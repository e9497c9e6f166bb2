// The thief follows the keys, or walks to a click.

import { isHedge, MAP, move, type Point, type World, walk } from "./world.ts";

const SPEED = 3.8;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const held = new Set<string>();
let goal: Point | undefined;

addEventListener("keydown", (event) => {
  if (event.code.startsWith("Arrow")) event.preventDefault();
  held.add(event.code);
});
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
canvas.onpointerdown = ({ offsetX, offsetY }) => {
  const tile = canvas.clientWidth / MAP[0].length;
  if (!isHedge(offsetX / tile, offsetY / tile)) goal = { x: offsetX / tile, y: offsetY / tile };
};

export function steer({ thief, step }: World): void {
  const down = (...codes: string[]) => Number(codes.some((code) => held.has(code)));
  const x = down("ArrowRight", "KeyD") - down("ArrowLeft", "KeyA");
  const y = down("ArrowDown", "KeyS") - down("ArrowUp", "KeyW");
  if (x || y) move(thief, Math.atan2(y, x), SPEED * step);
  if (x || y || (goal && walk(thief, goal, SPEED * step))) goal = undefined;
}

export function onWhistle(whistle: () => void): void {
  addEventListener("keydown", ({ code }) => code === "KeyE" && whistle());
}
