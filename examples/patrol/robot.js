import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const STEP_MS = 100;
const STEPS_PER_TRIP = 4;
const BRAKING_MS = 200;

/** A pretend robot. It has one pair of motors, so a `stop` that came after the next `driveTo` would strand it. */
export class Robot extends EventEmitter {
  battery = 100;
  heartbeats = 0;
  /** Where it is driving to, if it is. */
  goal;
  #motors;

  driveTo(goal) {
    console.log(`robot: driving to the ${goal}, battery ${this.battery}%`);
    this.goal = goal;
    let steps = 0;
    this.#motors = setInterval(() => {
      this.battery -= 4;
      if (++steps < STEPS_PER_TRIP) return;
      this.#cutMotors();
      this.emit("arrived");
    }, STEP_MS);
  }

  /** Resolves when the robot stands still. */
  async stop() {
    console.log(`robot: braking on the way to the ${this.goal}`);
    this.#cutMotors();
    await sleep(BRAKING_MS);
    console.log("robot: standing still");
  }

  #cutMotors() {
    clearInterval(this.#motors);
    this.goal = undefined;
  }
}
