import { BUNDLES, measure } from "./support/bundles.js";
import { figure, printTable } from "./support/timing.js";

const rows = [];
for (const [name, source] of Object.entries(BUNDLES)) {
  const { minified, gzipped } = await measure(source);
  rows.push({ Bundle: name, "Minified, bytes": figure(minified), "Gzipped, bytes": figure(gzipped) });
}
printTable(rows);
