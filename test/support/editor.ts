import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { serveEditor } from "../../src/node/editor/serve-editor.ts";
import { connectProject } from "../../src/viewer-link/editing/connect.ts";
import { folderWith, inProject, launch } from "./cli.ts";

/** A folder of files, and a state folder of its own for the editors that are started in it. */
export function editedFolder(files) {
  const [folder, state] = [folderWith(files), folderWith({})];
  const launchEditor = (words, env = {}) =>
    launch(process.execPath, [inProject("dist/cli.js"), "edit", ...words], {
      cwd: folder,
      env: { ...process.env, XDG_STATE_HOME: state, ...env },
    });

  /** Starts `tickwood edit` on any port. After `kill`, `restart` starts it on the same one. */
  async function start(words = [], { port = "0", env = {} } = {}) {
    const running = launchEditor([...words, "--port", port], env);
    const ended = running.then(({ stderr }) => Promise.reject(new Error(stderr)));
    const url = (await Promise.race([once(running.child.stdout, "data"), ended]))[0].trim();
    function kill(signal: NodeJS.Signals = "SIGKILL") {
      running.child.kill(signal);
      return running.then((end) => end);
    }
    onTestFinished(async () => void (await kill()));
    return { url, running, kill, restart: () => start(words, { port: new URL(url).port, env }) };
  }

  /** Serves the editor in this process, which is far quicker. Its end leaves the drafts as a killed one does. */
  async function serve(path = undefined, options = {}) {
    const home = process.cwd();
    process.chdir(folder);
    vi.stubEnv("XDG_STATE_HOME", state);
    onTestFinished(() => {
      process.chdir(home);
      vi.unstubAllEnvs();
    });
    const served = await serveEditor(path, { port: 0, ...options });
    onTestFinished(served.close);
    const restart = () => serve(path, { ...options, port: Number(new URL(served.url).port) });
    return { ...served, kill: served.close, restart };
  }

  return {
    folder,
    state,
    serve,
    start,
    launchEditor,
    read: (path) => readFileSync(join(folder, path), "utf8"),
    write: (path, content) => writeFileSync(join(folder, path), content),
  };
}

const sockets = [];

/** The page's real link, once it is open. `cut` breaks its connection. */
export async function openPage(url) {
  const own = `${url}&page=${sockets.length}`;
  vi.stubGlobal(
    "WebSocket",
    class extends WebSocket {
      constructor(address) {
        super(address, { origin: address.origin.replace("ws", "http") });
        sockets.push(this);
      }
    },
  );
  const changes = new EventEmitter();
  const outside = [];
  const link = connectProject(own, {
    onChange: () => changes.emit("change"),
    onOutsideEdit: (change, before) => outside.push({ ...change, before, after: link.files.get(change.path).text }),
  });
  onTestFinished(() => link.close());
  const socket = () => sockets.findLast((each) => each.url.endsWith(new URL(own).search));
  const page = {
    link,
    outside,
    file: (path) => link.files.get(path),
    text: (path) => link.files.get(path)?.text,
    nextChange: () => once(changes, "change"),
    async until(isSo) {
      while (!isSo()) await once(changes, "change");
    },
    /** Replaces the first `old` in a file. */
    replace(path, old, text) {
      const start = page.text(path).indexOf(old);
      link.change([{ path, edits: [{ start, end: start + old.length, text }] }]);
    },
    /** Resolves once the server has all that the page has done, and the page all that the server knew by then. */
    async settled() {
      for (;;) {
        await page.until(() => link.state === "open");
        const error = await link.create("", "").catch((thrown) => thrown);
        if (/ends in \.xml/.test(error.message)) return;
        await new Promise(setImmediate);
      }
    },
    cut: () => socket().terminate(),
    /** Loses all that the server sends on this connection from now on. */
    deafen: () => socket().removeAllListeners("message"),
  };
  await page.until(() => link.state === "open");
  return page;
}
