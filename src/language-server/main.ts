import { Socket } from "node:net";
import { createConnection } from "vscode-languageserver/node";

import { serve } from "./server.ts";

// A project's module may fail long after it was loaded, as when it finds no robot to connect to.
process.on("uncaughtException", console.error);

const pipe = new Socket({ fd: 3 });
serve(createConnection(pipe, pipe));
