// What a guard can ask and do. Each guard's tree has an `env` of its own.

import { condition, input, output, statefulAction, syncAction, t } from "tickwood";
import { type Guard, type Point, sees, type World, walk } from "./world.ts";

export interface Env {
  world: World;
  guard: Guard;
}

export const point = t.custom<Point>("Point");

export const SeesThief = condition("SeesThief", {
  ports: { where: output(point) },
  tick({ outputs }, { guard, world: { thief } }: Env) {
    if (!sees(guard, thief)) return false;
    outputs.where = { x: thief.x, y: thief.y };
    return true;
  },
});

export const Knows = condition("Knows", {
  ports: { place: input(point, { optional: true }) },
  tick: ({ inputs }) => inputs.place !== undefined,
});

export const Feel = syncAction("Feel", {
  ports: { mood: input(t.oneOf(["calm", "curious", "angry"])) },
  tick({ inputs }, { guard }: Env) {
    guard.mood = inputs.mood;
  },
});

/** `memory` outlasts a chase, a save and an edit, so a guard never begins its route anew. */
export const NextPost = syncAction("NextPost", {
  ports: { route: input(t.array(point)), post: output(point) },
  memory: () => ({ done: 0 }),
  tick({ inputs: { route }, outputs, memory }) {
    outputs.post = route[++memory.done % route.length];
  },
});

export const Walk = statefulAction("Walk", {
  ports: { to: input(point), speed: input(t.number) },
  restorable: true,
  onStart: () => "RUNNING",
  onRunning: ({ inputs }, { guard, world }: Env) =>
    walk(guard, inputs.to, inputs.speed * world.step) ? "SUCCESS" : "RUNNING",
});

/** It is `restorable`, so a loaded game goes on in the middle of the turn. */
export const LookAround = statefulAction("LookAround", {
  ports: { seconds: input(t.number) },
  restorable: true,
  state: () => ({ done: 0 }),
  onStart: () => "RUNNING",
  onRunning({ inputs, state }, { guard, world }: Env) {
    state.done += world.step / inputs.seconds;
    guard.angle += (Math.cos(state.done * 2 * Math.PI) * 8 * world.step) / inputs.seconds;
    return state.done < 1 ? "RUNNING" : "SUCCESS";
  },
});
