// How long reading C++ takes, with loading the parser: on 1,000 made-up files that are all about nodes, or on folders.
// Usage: npm run bench:models -- [FOLDER…]

import { readCppModels } from "tickwood/node";
import { scratchFolder, writeCode } from "./support/made-up-code.js";
import { figure, printTable } from "./support/timing.js";

const folders = process.argv.length > 2 ? process.argv.slice(2) : [writeCode(scratchFolder(), 500)];
const [cpuBefore, before] = [process.cpuUsage(), performance.now()];
const { files, models, diagnostics } = await readCppModels(folders);
const { user, system } = process.cpuUsage(cpuBefore);
printTable([
  {
    Files: figure(files),
    Nodes: figure(models.length),
    Warnings: figure(diagnostics.length),
    ms: figure(performance.now() - before),
    "CPU ms": figure((user + system) / 1000),
    "Peak MB": figure(process.resourceUsage().maxRSS / 1024),
  },
]);
