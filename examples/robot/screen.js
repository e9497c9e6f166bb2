// What the robot's programs show in the terminal.

const MOST_LINES = 8;
const CLEAR_SCREEN = "\x1b[H\x1b[J";

/** On a terminal, it shows the map and the last few lines. Elsewhere, it prints each line. */
export class Screen {
  #lines = [];
  #timer;

  constructor(world, title) {
    const redraw = () =>
      process.stdout.write(`${CLEAR_SCREEN}${title}\n\n${world.draw()}\n\n${this.#lines.join("\n")}\n`);
    console.log(title);
    if (process.stdout.isTTY) this.#timer = setInterval(redraw, 100);
  }

  say(line) {
    this.#lines = [...this.#lines, line].slice(-MOST_LINES);
    if (!process.stdout.isTTY) console.log(line);
  }

  close() {
    clearInterval(this.#timer);
  }
}
