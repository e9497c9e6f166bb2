// How long TypeScript takes to check a tree in code of 500 nodes, with declared keys and without.
import { fileURLToPath } from "node:url";
import ts from "typescript";

const [TYPES, KEYS, BRANCHES] = [30, 100, 100];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each branch has five nodes. `spell` gives the prop for a key's name. */
function program(branches, spell, isDeclared) {
  const leaf = (n) =>
    `Act${n % TYPES}({ a${n % TYPES}: ${spell(`k${n % KEYS}`)}, to: ${spell(`k${(n * 7) % KEYS}`)}, n: ${n} })`;
  const branch = (n) => `Fallback(${leaf(n)}, Timeout({ msec: ${n} }, Inverter(${leaf(n + BRANCHES)})))`;
  const ports = (n) => `{ a${n}: input(t.number), n: input(t.number), to: output(t.number) }`;
  return [
    `import { build, createTree, ${isDeclared ? "declareKeys, " : ""}Fallback, input, Inverter, output, Sequence, syncAction, t, Timeout } from "tickwood";`,
    isDeclared ? `const keys = declareKeys({ ${times(KEYS, (n) => `k${n}: t.number`)} });` : "",
    ...times(TYPES, (n) => `const Act${n} = syncAction("Act${n}", { ports: ${ports(n)}, tick() {} });`),
    `createTree(build(Sequence(${times(branches, branch)})${isDeclared ? ", { keys }" : ""}));`,
  ].join("\n");
}

function check(text) {
  const file = fileURLToPath(new URL("virtual.ts", import.meta.url));
  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [], skipLibCheck: true };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? text : readFile(name));
  const compiler = ts.createProgram([file], options, host);
  compiler.getTypeChecker();
  const start = performance.now();
  const [problem] = compiler.getSemanticDiagnostics(compiler.getSourceFile(file));
  if (problem) throw new Error(ts.flattenDiagnosticMessageText(problem.messageText, "\n"));
  return { ms: Math.round(performance.now() - start), instantiations: compiler.getInstantiationCount() };
}

const inBraces = (name) => `"{${name}}"`;
const cases = [
  ["500 nodes, no declaration", program(BRANCHES, inBraces, false)],
  ['500 nodes, "{key}"', program(BRANCHES, inBraces, true)],
  ["500 nodes, keys.key", program(BRANCHES, (name) => `keys.${name}`, true)],
  ["2,000 nodes, keys.key", program(BRANCHES * 4, (name) => `keys.${name}`, true)],
];
for (const [name, text] of cases) {
  const [best] = times(3, () => check(text)).sort((a, b) => a.ms - b.ms);
  console.log(`${name.padEnd(28)}${`${best.ms} ms`.padStart(8)}  ${best.instantiations} instantiations`);
}
