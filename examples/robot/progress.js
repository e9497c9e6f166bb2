// What the patrol shows in the terminal.

const MOST_LINES = 8;
const CLEAR_SCREEN = "\x1b[H\x1b[J";

/** Prints what the actions do and, on a terminal, the map above that. Returns the function that stops it. */
export function showProgress(tree, world, title) {
  const { isTTY } = process.stdout;
  const lines = [];
  console.log(title);
  const stopObserving = tree.observe(({ node, to, halt, reason }) => {
    if (node.kind !== "action" || (to === "IDLE" && halt === undefined)) return;
    const line = `${(halt ? "HALTED" : to).padEnd(8)} ${node.path.split("/").slice(2).join("/")}`;
    const why = halt?.message ?? reason;
    lines.splice(0, lines.push(why === undefined ? line : `${line}: ${why}`) - MOST_LINES);
    if (!isTTY) console.log(lines.at(-1));
  });
  const redraw = () => process.stdout.write(`${CLEAR_SCREEN}${title}\n\n${world.draw()}\n\n${lines.join("\n")}\n`);
  const timer = isTTY ? setInterval(redraw, 100) : undefined;
  return () => {
    stopObserving();
    clearInterval(timer);
  };
}
