// `npm start` runs the patrol, and `npm start -- FILE` is `tickwood run FILE --mock`.
import "./ready.js";

const words = process.argv.slice(2);
if (words.length === 0) {
  await import("../examples/patrol/stateful.js");
} else {
  process.argv.splice(2, Infinity, "run", ...words, "--mock");
  await import("./tickwood.js");
}
