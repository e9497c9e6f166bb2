// `npm run tickwood`: the command line of this checkout.
import "./ready.js";

// npm runs scripts in the package's folder, but the caller's paths are from where they stood.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../dist/cli.js");
