import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * The world outside the workers. A call takes effect when it arrives, unless its key is known. `judge(call)` may
 * answer in its place, with "refused" or "stuck", and `beforeAnswer(call)` may delay the answer.
 */
export async function startLedger({ judge, beforeAnswer }) {
  const changes = new EventEmitter();
  let limit = 0;
  const ledger = {
    url: "",
    /** How often each key has come. */
    attempts: new Map(),
    /** By mission, the steps and undoings that have taken effect, in order. */
    effects: new Map(),
    count: 0,
    /** The calls past the limit. They have taken effect, but their workers do not know that yet. */
    held: [],
    async until(isThere) {
      while (!isThere()) await once(changes, "held");
    },
    /** Answers the held calls, and all others until there have been so many more effects. */
    allow(more) {
      limit = ledger.count + more;
      for (const { release } of ledger.held.splice(0)) release();
    },
  };

  async function take(call) {
    const { mission, step, key } = call;
    const verdict = judge(call);
    if (!ledger.effects.has(mission)) ledger.effects.set(mission, []);
    if (verdict === undefined) {
      const attempt = (ledger.attempts.get(key) ?? 0) + 1;
      ledger.attempts.set(key, attempt);
      if (attempt === 1) {
        ledger.effects.get(mission).push(step);
        if (++ledger.count > limit) {
          await new Promise((release) => changes.emit("held", ledger.held.push({ ...call, release })));
        }
      }
    }
    await beforeAnswer(call);
    return verdict ?? "done";
  }

  const server = createServer(async (request, response) => {
    // A worker may be killed in the middle of a request.
    const call = await json(request).catch(() => undefined);
    response.end(call && (await take(call)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  ledger.url = `http://127.0.0.1:${server.address().port}`;
  return ledger;
}
