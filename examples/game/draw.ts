// Paints the world. One unit of the canvas is one tile.

import { type Body, EARSHOT, type Guard, isHedge, MAP, reach, SIGHT, type World } from "./world.ts";

const COATS = ["#e8685a", "#5b9df0", "#b183ef"];
const LIGHTS = { calm: "#ffd98a", curious: "#ffab4d", angry: "#ff5d52" };
const SIGNS = { calm: "", curious: "?", angry: "!" };
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
pen.scale(canvas.width / MAP[0].length, canvas.height / MAP.length);

function fill(colour: string | CanvasGradient, outline: () => void): void {
  pen.fillStyle = colour;
  pen.beginPath();
  outline();
  pen.fill();
}

const disc = (colour: string | CanvasGradient, x: number, y: number, radius: number) =>
  fill(colour, () => pen.arc(x, y, radius, 0, 2 * Math.PI));

function glow(colour: string, x: number, y: number, radius: number): CanvasGradient {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  gradient.addColorStop(0, `${colour}a0`);
  gradient.addColorStop(1, `${colour}08`);
  return gradient;
}

/** `chance` is a number from 0 to 1 that is always the same for a tile. */
function eachTile(paint: (x: number, y: number, chance: number) => void): void {
  for (const [y, row] of MAP.entries())
    for (let x = 0; x < row.length; x++) paint(x, y, Math.abs(Math.sin(x * 12.9 + y * 78.2) * 437.5) % 1);
}

function drawGrass(x: number, y: number, chance: number): void {
  fill((x + y) % 2 ? "#15262e" : "#172a32", () => pen.rect(x, y, 1, 1));
  if (chance > 0.8) disc(chance > 0.92 ? "#6b6a9c" : "#2b5350", x + ((chance * 37) % 0.8) + 0.1, y + 0.5, 0.05);
}

function drawHedge(x: number, y: number, chance: number): void {
  if (!isHedge(x, y)) return;
  fill("#0c181c", () => pen.roundRect(x - 0.03, y + 0.1, 1.06, 1.04, 0.3));
  fill("#1f4d40", () => pen.roundRect(x - 0.05, y - 0.05, 1.1, 1.06, 0.3));
  disc("#286050", x + 0.3 + chance * 0.15, y + 0.33, 0.24);
  disc("#245848", x + 0.7, y + 0.5 + chance * 0.2, 0.2);
}

function drawLight(guard: Guard): void {
  fill(glow(LIGHTS[guard.mood], guard.x, guard.y, SIGHT.range), () => {
    pen.moveTo(guard.x, guard.y);
    for (let angle = guard.angle - SIGHT.angle; angle < guard.angle + SIGHT.angle; angle += 0.015) {
      const far = reach(guard, angle);
      pen.lineTo(guard.x + far * Math.cos(angle), guard.y + far * Math.sin(angle));
    }
  });
}

function drawGem(x: number, y: number): void {
  disc(glow("#3fd8d0", x, y, 0.45), x, y, 0.45);
  for (const side of [-0.17, 0.17]) {
    fill(side < 0 ? "#d3fffb" : "#52e0dc", () => {
      pen.moveTo(x, y - 0.22);
      pen.lineTo(x + side, y - 0.04);
      pen.lineTo(x, y + 0.24);
    });
  }
}

function drawBody({ x, y, angle }: Body, colour: string, sign = ""): void {
  disc("#0006", x, y + 0.1, 0.33);
  disc(colour, x, y, 0.32);
  for (const eye of [angle - 0.65, angle + 0.65]) {
    const [eyeX, eyeY] = [x + 0.19 * Math.cos(eye), y + 0.19 * Math.sin(eye)];
    disc("#fff", eyeX, eyeY, 0.105);
    disc("#14202a", eyeX + 0.035 * Math.cos(angle), eyeY + 0.035 * Math.sin(angle), 0.055);
  }
  Object.assign(pen, { font: "bold 0.7px system-ui", textAlign: "center", fillStyle: "#fff" });
  pen.fillText(sign, x, y - 0.45);
}

export function draw({ time, thief, guards, gems, whistle }: World): void {
  eachTile(drawGrass);
  for (const guard of guards) drawLight(guard);
  eachTile(drawHedge);
  for (const { x, y } of gems) drawGem(x, y + Math.sin(time * 3 + x) * 0.06);
  const spread = whistle ? (time - whistle.time) * 2 : 1;
  if (whistle && spread < 1) disc(`rgb(255 255 255 / ${(1 - spread) / 4})`, whistle.x, whistle.y, spread * EARSHOT);
  drawBody(thief, "#7fdc8c");
  for (const [index, guard] of guards.entries()) drawBody(guard, COATS[index], SIGNS[guard.mood]);
}
