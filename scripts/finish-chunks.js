// Many source files share a chunk, since each module costs Node.js a millisecond. This step undoes what that costs.

/** Whatever holds a call, a `new`, a spread or an index may have an effect, for all that a bundler knows. */
const MAY_ACT = /[([]|\.\.\./;
const IS_INERT = /^(Literal|ArrowFunctionExpression|FunctionExpression|ClassExpression)$/;

/** Lets a user's bundler drop each top-level value that is not used, which `sideEffects: false` cannot. */
function markPure(statement, textOf) {
  return (statement.declarations ?? []).flatMap(({ init }) => {
    const text = init ? textOf(init) : "";
    if (!MAY_ACT.test(text) || IS_INERT.test(init.type) || /\bawait\b/.test(text)) return [];
    return [[init, `/* @__PURE__ */ (() => (${text}))()`]];
  });
}

/** V8 loads and checks an imported or exported name at each use, but takes a private `const` for granted. */
function bindPrivately(statement, textOf) {
  const { type, source, specifiers = [] } = statement;
  const isImport = type === "ImportDeclaration" && source.value.startsWith("./engine-");
  if (specifiers.length === 0 || (!isImport && (type !== "ExportNamedDeclaration" || source))) return [];
  const names = specifiers.map(({ local }) => local.name);
  if (isImport) {
    const imported = specifiers.map(({ imported: { name } }, index) => `${name} as $${names[index]}`);
    const bound = names.map((name) => `const ${name} = $${name};`);
    return [[statement, `import { ${imported.join(", ")} } from ${textOf(source)};\n${bound.join("\n")}`]];
  }
  const exported = specifiers.map(({ exported: { name } }, index) => `$$${names[index]} as ${name}`);
  const bound = names.map((name) => `const $$${name} = ${name};`);
  return [[statement, `${bound.join("\n")}\nexport { ${exported.join(", ")} };`]];
}

export const finishChunks = {
  name: "finish-chunks",
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle).filter(({ fileName }) => fileName.endsWith(".js"))) {
      let { code } = chunk;
      const textOf = ({ start, end }) => chunk.code.slice(start, end);
      const edits = this.parse(code).body.flatMap((statement) => [
        ...markPure(statement, textOf),
        ...(chunk.isEntry && statement.type !== "ImportDeclaration" ? [] : bindPrivately(statement, textOf)),
      ]);
      for (const [{ start, end }, text] of edits.reverse()) code = code.slice(0, start) + text + code.slice(end);
      chunk.code = code;
    }
  },
};
