// Times the real shapes and then the synthetic workloads, all in one process, through the built package.
// Usage: npm run -s bench -- [--peer PATH] [--json]
// PATH is the folder that holds the peer's two drivers, peer_robots and peer_bench, or is one of them.
import { existsSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { measureRealShapes, printRealShapes } from "./real-shapes.js";
import { measureSynthetic, printSynthetic } from "./synthetic.js";

const { values: options } = parseArgs({
  options: { peer: { type: "string", multiple: true, default: [] }, json: { type: "boolean" } },
});

function findDriver(name) {
  const folders = options.peer.map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  const driver = folders.map((folder) => join(folder, name)).find(existsSync);
  if (driver === undefined && folders.length > 0) console.error(`There is no ${name} in ${folders.join(" or ")}.`);
  return driver;
}

const [robotsDriver, benchDriver] = ["peer_robots", "peer_bench"].map(findDriver);
const real = await measureRealShapes(robotsDriver);
const synthetic = measureSynthetic(benchDriver);
if (options.json) for (const result of [...real, ...synthetic]) console.log(JSON.stringify(result));
else {
  console.log(
    `Node.js ${process.version} on ${cpus()[0].model}. The time of a tick, and BT.CPP's as a multiple of it.\n`,
  );
  printRealShapes(real);
  console.log();
  printSynthetic(synthetic);
}
