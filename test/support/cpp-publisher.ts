import { randomBytes } from "node:crypto";
import { connect, createServer } from "node:net";
import { encode } from "@msgpack/msgpack";
import { onTestFinished } from "vitest";
import { zmq } from "./native.ts";

const UNSEEDED_UUID = Buffer.from("5cbb91d0f69e4e22aefae1e7791fc3d5", "hex");

async function bindPair(port) {
  const requests = new zmq.Reply({ linger: 0 });
  const notices = new zmq.Publisher({ linger: 0, sendTimeout: 0 });
  try {
    await requests.bind(`tcp://127.0.0.1:${port ?? "*"}`);
    const bound = Number(requests.lastEndpoint.split(":").at(-1));
    await notices.bind(`tcp://127.0.0.1:${bound + 1}`);
    return { requests, notices, port: bound };
  } catch (error) {
    for (const socket of [requests, notices]) socket.close();
    if (error.code !== "EADDRINUSE") throw error;
    return bindPair(port);
  }
}

/**
 * Stands in for a program of BehaviorTree.CPP `release` ("4.6", "4.9" or "4.10") whose tree is a Sequence of `leaves`.
 * It ticks when told to. Before 4.10 every hook is filed and run as "before", and before 4.8.3 the UUID is constant.
 */
export async function cppPublisher(release, { leaves = ["Drive", "Brake"], port: wanted, heartbeatMs = 60_000 } = {}) {
  const { requests, notices, port } = await bindPair(wanted);
  const uuid = release === "4.6" ? UNSEEDED_UUID : randomBytes(16);
  const children = leaves.map((name, index) => `<${name} name="${name}" _uid="${index + 2}"/>`).join("");
  const xml = `<root BTCPP_format="4"><BehaviorTree ID="Main" _fullpath=""><Sequence name="Sequence" _uid="1">${children}</Sequence></BehaviorTree></root>`;
  const hooks = new Map();
  const keyOf = ({ uid, position }) => `${uid} ${position}`;
  let transitions = [];
  /** By uid. A node that is IDLE after SUCCESS has 12. */
  const codes = [];
  let isRecording = false;
  let wake = () => {};
  let lapse;

  function enableAll(enabled) {
    for (const hook of hooks.values()) hook.enabled = enabled;
    wake();
  }
  function remove(key) {
    hooks.get(key).enabled = false;
    hooks.delete(key);
    wake();
  }
  function find(json) {
    if (!hooks.has(keyOf(json))) throw new Error("Node ID not found");
    return hooks.get(keyOf(json));
  }
  function insert(json) {
    const old = hooks.get(keyOf(json));
    if (old === undefined) hooks.set(keyOf(release === "4.10" ? json : { ...json, position: 0 }), json);
    else Object.assign(old, json, { ready: old.ready || old.mode < json.mode });
  }
  const replies = {
    T: () => xml,
    S: () => Buffer.from(["Sequence", ...leaves].flatMap((_, index) => [index + 1, 0, codes[index + 1] ?? 0])),
    B: () => encode({ Main: null }),
    D: () => JSON.stringify([...hooks.values()]),
    I: (body) => [JSON.parse(body)].flat().forEach(insert),
    R: (body) => void (find(JSON.parse(body)) && remove(keyOf(JSON.parse(body)))),
    A: () => [...hooks.keys()].forEach(remove),
    U(body) {
      const json = JSON.parse(body);
      Object.assign(find(json), { ready: true, desired_status: json.desired_status, once: json.remove_when_done });
      wake();
    },
    r(body) {
      isRecording = body === "start";
      if (isRecording) transitions = [];
    },
    t() {
      const overflows = peer.isBusy && isRecording && release !== "4.10";
      if (overflows) peer.overflows++;
      return Buffer.concat([...transitions.splice(0), Buffer.alloc(overflows ? 9 : 0)]);
    },
  };

  async function serve() {
    for await (const [header, body] of requests) {
      const type = String.fromCharCode(header[1]);
      let reply;
      try {
        reply = [Buffer.concat([header, uuid]), replies[type](String(body)) ?? []].flat();
      } catch (error) {
        reply = ["error", error.message];
      }
      if (lapse === null) enableAll(true);
      clearTimeout(lapse);
      lapse = setTimeout(() => {
        lapse = null;
        enableAll(false);
      }, heartbeatMs);
      peer.onRequest(type, String(body));
      await requests.send(reply);
    }
  }

  async function runHook(uid, position) {
    const key = keyOf({ uid, position });
    const hook = hooks.get(key);
    if (!hook?.enabled) return undefined;
    if (!peer.dropsNotices) void notices.send([Buffer.from([2, 78, 0, 0, 0, 0]), String(uid)]);
    while (hook.mode === 0 && !hook.ready && hook.enabled) {
      peer.isHeld = true;
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
    peer.isHeld = false;
    if (hook.mode === 0) hook.ready = false;
    if (!hook.enabled) return undefined;
    if (hook.once) hooks.delete(key);
    return hook.desired_status === "SKIPPED" ? undefined : hook.desired_status;
  }

  const peer = {
    port,
    hooks,
    isHeld: false,
    dropsNotices: false,
    /** Before 4.10, a transition that is recorded while a reply is made overflows that, and is sent as zeros. */
    isBusy: false,
    overflows: 0,
    onRequest(_type, _body) {},
    /** Resolves to the names of the leaves that ran. A guarded one is passed over, and only its "after" hook runs. */
    async tick(guarded) {
      const ran = [];
      await runHook(1, 0);
      for (const [index, name] of leaves.entries()) {
        if (name !== guarded && (await runHook(index + 2, 0)) === undefined) ran.push(name);
        await runHook(index + 2, 1);
        codes[index + 2] = 12;
        if (isRecording) transitions.push(...[2, 0].map((to) => Buffer.from([1, 0, 0, 0, 0, 0, index + 2, 0, to])));
      }
      return ran;
    },
    close() {
      clearTimeout(lapse);
      for (const socket of [requests, notices]) socket.close();
    },
  };
  serve().catch(() => {});
  onTestFinished(peer.close);
  return peer;
}

/** Forwards a publisher's two ports, as ssh does. `cut` breaks the connections, and takes no new ones until `mend`. */
export async function tunnelTo(target) {
  const sockets = new Set();
  let isCut = false;
  const servers = [0, 1].map((offset) =>
    createServer((near) => {
      if (isCut) return void near.destroy();
      const far = connect(target + offset, "127.0.0.1");
      for (const socket of [near, far]) sockets.add(socket.setNoDelay().on("error", () => {}));
      near.pipe(far).pipe(near);
    }),
  );
  const listen = (server, port) =>
    new Promise((resolve) => server.once("error", () => resolve(false)).listen(port, "127.0.0.1", () => resolve(true)));
  await listen(servers[0], 0);
  const { port } = servers[0].address();
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    cut();
    for (const server of servers) server.close();
  });
  if (!(await listen(servers[1], port + 1))) return tunnelTo(target);
  return {
    port,
    cut,
    mend() {
      isCut = false;
    },
  };
}
