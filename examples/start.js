// `npm start` runs the patrol, and `npm start -- FILE` is `tickwood run FILE --mock`.
const words = process.argv.slice(2);
if (words.length === 0) {
  await import("./patrol/stateful.js");
} else {
  // npm runs scripts in the package's folder, but the caller's paths are from where they stood.
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv.splice(2, Infinity, "run", ...words, "--mock");
  await import("../dist/cli.js");
}
