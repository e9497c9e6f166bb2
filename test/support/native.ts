import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** An optional native package, or `undefined` where it cannot load. In CI it must. */
function optional(name, probe = (_) => {}) {
  try {
    const loaded = require(name);
    probe(loaded);
    return loaded;
  } catch (error) {
    if (process.env.CI) throw error;
  }
}

export const zmq = optional("zeromq");
export const Database = optional("better-sqlite3", (Sqlite) => new Sqlite().close());
