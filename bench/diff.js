// Times `diffXml` on large and awkward trees.
// Usage: npm run -s bench:diff
import { diffXml } from "tickwood/analysis";

const file = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const inSequence = (count, make) => `<Sequence>${times(count, make)}</Sequence>`;
const group = (n, speed) =>
  `<Sequence><Fallback><Ready id="${n}"/><Wait/></Fallback><Inverter><Blocked/></Inverter>` +
  `<Drive goal="g${n}" speed="${speed}"/><Wait/><Wait/><Say text="done"/></Sequence>`;
const nested = (width, last) =>
  `${times(498, (level) => `<Sequence>${times(width, (n) => `<Do id="${level} ${n}"/>`)}`)}${last}${"</Sequence>".repeat(498)}`;

/** Each makes the old version for 0, and the new one for 1. */
const CASES = {
  "1,000 nodes, 10 changed": (v) => inSequence(100, (n) => group(n, n % 10 ? 0 : v)),
  "10,000 nodes, 100 changed": (v) => inSequence(1000, (n) => group(n, n % 10 ? 0 : v)),
  "100,000 nodes, 1,000 changed": (v) => inSequence(10_000, (n) => group(n, n % 10 ? 0 : v)),
  "100,000 nodes, shuffled": (v) => inSequence(10_000, (n) => group(v ? (n * 7919) % 10_000 : n, v)),
  "100,000 nodes, none alike": (v) => inSequence(100_000, (n) => `<Do${v}x${n % 50} id${v}="${n}"/>`),
  "10,000 twins, one removed": (v) => inSequence(10_000 - v, () => "<Wait/>"),
  "10,000 twins, each wrapped": (v) => inSequence(10_000, () => (v ? "<Inverter><Wait/></Inverter>" : "<Wait/>")),
  "10,000 of three kinds, shuffled": (v) => inSequence(10_000, (n) => `<Do${((n * n * (v + 3)) % 10_007) % 3}/>`),
  "depth 500": (v) => nested(0, `<Drive speed="${v}"/>`),
  "depth 500, 100,000 nodes": (v) => nested(200, `<Drive speed="${v}"/>`),
};

for (const [name, make] of Object.entries(CASES)) {
  const texts = [0, 1].map((version) => file(make(version)));
  const start = process.cpuUsage();
  const found = diffXml(...texts);
  found.toText();
  const { user, system } = process.cpuUsage(start);
  console.log(
    `${name.padEnd(34)}${((user + system) / 1000).toFixed(0).padStart(6)} ms of CPU, ${found.changes.length} changes`,
  );
}
